"""The placement policies, and how each sets the policy register."""

import re
from dataclasses import dataclass

from tandem.errors import TandemError
from tandem.validation import suggestion

MAX_SWAPS = 512  # the simulated core's MaxSwaps

DESCRIPTIONS = {
    "none": "No swaps: the baseline of every speedup.",
    "top:N": f"Each epoch, swap up to N (1-{MAX_SWAPS}) hot NVM pages with colder DRAM pages.",
    "queue": "Each epoch, swap as many pairs as Jung's queuing model finds best.",
    "all-dram": "A reference with every page in DRAM.",
}


@dataclass(frozen=True)
class Policy:
    """One run of an experiment."""

    name: str
    kind: int = 0
    top: int = 0
    all_dram: bool = False


NONE = Policy("none")
QUEUE = Policy("queue", kind=2)
ALL_DRAM = Policy("all-dram", all_dram=True)


def parse(name: str) -> Policy:
    """The policy that a --policy option names."""
    for policy in (NONE, QUEUE, ALL_DRAM):
        if name == policy.name:
            return policy
    if name.partition(":")[0] == "top":
        top = int(name[4:]) if re.fullmatch(r"top:[0-9]{1,9}", name) else 0
        if not 1 <= top <= MAX_SWAPS:
            raise TandemError(f"policy {name!r}: top:N takes a whole number from 1 to {MAX_SWAPS}")
        return Policy(f"top:{top}", kind=1, top=top)
    raise TandemError(f"unknown policy {name!r}{suggestion(name, list(DESCRIPTIONS))}")
