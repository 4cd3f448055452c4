"""The failures that end a command with a message instead of a traceback."""


class TandemError(Exception):
    """Bad input, or a missing tool."""

    exit_status = 2


class DesignError(TandemError):
    """The design did something wrong: wrong data, a hang, a failed assertion."""

    exit_status = 1
