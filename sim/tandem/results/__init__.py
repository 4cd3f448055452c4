"""The result object, which is also the result file's format, and the ways of showing it.

The object may gain keys but never loses one. A value that does not apply is None.
"""

import json
import re
from typing import Any

from tandem.lib.errors import DesignError, TandemError

SCHEMA = 1
SECONDS_A_YEAR = 365.25 * 24 * 3600
REALISTIC_BYTES = 16 << 30  # of an NVM, whose lifetime is given beside the simulated one's
Result = dict[str, Any]


def to_json(result: Result) -> str:
    """The result as text, with each list of numbers on one line."""
    # A string holds no line break, so this cannot match inside one.
    numbers = r"\[\n((?: +(?:[-+.e0-9]+|null),?\n)+) +\]"
    return re.sub(numbers, lambda m: f"[{' '.join(m[1].split())}]", json.dumps(result, indent=2))


def failures(result: Result) -> list[str]:
    """Where the design failed."""
    return [f"{run['policy']}: {run['failure']}" for run in result["runs"] if run["failure"]]


def check(result: Result, policy_faults: list[str]) -> None:
    """Raise whatever went wrong."""
    if failures(result):
        raise DesignError("\n".join(["the design failed", *failures(result)]))
    if policy_faults:
        heading = "a policy failed, and the run went on without it"
        raise TandemError("\n".join([heading, *policy_faults]))
