"""Hashes of what a measurement depends on: files, its own code, and its arguments."""

import ast
import hashlib
import inspect
import json
import textwrap
import threading
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tandem.lib import paths

# How the measuring is organized has no bearing on its results.
_NEUTRAL = ("benchmarks.lab", "benchmarks.part")
_PARSING = threading.Lock()  # Python 3.11's `ast` fails in two threads at once


def _plain(value: object) -> object:
    if isinstance(value, Path):
        return hashlib.sha256(value.read_bytes()).hexdigest()
    return value.__qualname__ if inspect.isfunction(value) else vars(value)


def of(*values: object) -> str:
    """Of JSON's types, dataclasses and paths. A path stands for its contents, wherever it lies."""
    return hashlib.sha256(json.dumps(values, default=_plain).encode()).hexdigest()[:16]


def of_source(source: str) -> str:
    """Of the files that match a pattern in the checkout, or with `pip:` of a package's version."""
    if source.startswith("pip:"):
        return version(source.removeprefix("pip:"))
    files = [file for file in sorted(paths.ROOT.glob(source)) if file.is_file()]
    return of([file for file in files if not file.name.startswith(".")])


@cache
def of_code(function: Callable[..., Any]) -> str:
    """Of a function, with the constants and the code of the benchmarks that it refers to.

    So a part is not measured again because its table, or another part in its file, has changed.
    """
    found: dict[str, object] = {}

    def visit(name: str, value: Any) -> None:
        if name in found:
            return
        if not callable(value):
            if isinstance(value, str | int | float | tuple | list | dict) or is_dataclass(value):
                found[name] = value
        elif value.__module__.startswith("benchmarks.") and value.__module__ not in _NEUTRAL:
            found[name] = source = textwrap.dedent(inspect.getsource(value))
            scope = vars(inspect.getmodule(value))
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Name) and node.id in scope:
                    visit(f"{value.__module__}.{node.id}", scope[node.id])

    with _PARSING:
        visit("", function)
    return of(function.__qualname__, found)
