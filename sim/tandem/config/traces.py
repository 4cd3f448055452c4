"""What a core plays: a trace file, or a built-in workload."""

import difflib
from pathlib import Path

from tandem.config import workloads
from tandem.lib.errors import TandemError

Trace = Path | workloads.Workload


def named(text: str) -> Trace:
    """The trace that an argument names. A file goes before a workload of the same name."""
    if not text or "\0" in text:
        raise TandemError(f"{text!r} is not the name of a trace")
    path = Path(text)
    if text == "-" or (path.exists() and not path.is_dir()):
        return path
    if workload := workloads.parse(text):
        return workload
    close = difflib.get_close_matches(text.partition(":")[0].lower(), workloads.PATTERNS, 1, 0.65)
    if close and not path.exists():
        raise TandemError(f"{text}: No such file; did you mean the workload {close[0]!r}?")
    return path
