"""The ways of choosing the pages that start in DRAM."""

from enum import StrEnum


class Placement(StrEnum):
    """The order in which pages are given DRAM."""

    RANDOM = "random"
    FIRST_TOUCH = "first-touch"
    NVM_FIRST = "nvm-first"
    ORACLE = "oracle"
