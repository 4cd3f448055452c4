"""The parts. Each file here is a group of them, and a new one needs no other change."""

import importlib
import pkgutil

from benchmarks.part import Part


def every() -> dict[str, Part]:
    """All parts, by name."""
    files = (
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    )
    found = (value for file in files for value in vars(file).values())
    return {value.name: value for value in found if isinstance(value, Part)}
