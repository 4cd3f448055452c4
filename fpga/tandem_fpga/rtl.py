"""Instantiates the project's SystemVerilog in a LiteX design."""

import hashlib
from collections.abc import Mapping
from typing import Any

from migen import Constant, Instance

from tandem.export.flatten import flatten
from tandem.lib.progress import Progress


def instance(platform: Any, top: str, parameters: Mapping[str, int], name: str, **pins: Any) -> Any:
    """LiteX's Yosys scripts cannot read the sources, so a platform gets plain Verilog, unless its
    `has_tandem_sources` says that it reads them itself."""
    if getattr(platform, "has_tandem_sources", False):
        for key, value in parameters.items():
            pins[f"p_{key}"] = Constant(value, 64 if key.endswith(("Bytes", "Base")) else 32)
        return Instance(top, name=name, **pins)
    module = f"{top}_{hashlib.sha256(repr(sorted(parameters.items())).encode()).hexdigest()[:8]}"
    source = flatten(top, parameters, module, Progress().say).file
    platform.add_source(str(source), copy=True)
    return Instance(module, name=name, **pins)
