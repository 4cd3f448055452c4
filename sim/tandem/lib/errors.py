"""The failures that end a command with a message instead of a traceback."""

import errno
import resource

_LIMITS = {
    resource.RLIMIT_FSIZE: "files of {:,} bytes",
    resource.RLIMIT_AS: "{:,} bytes of memory",
    resource.RLIMIT_DATA: "{:,} bytes of data",
    resource.RLIMIT_CPU: "{:,} s of CPU time",
}
# What Python says when there is no memory for a thread's stack or for a library.
_NO_MEMORY = ("can't start new thread", "failed to map segment from shared object")


class TandemError(Exception):
    """Bad input, or a missing tool."""

    exit_status = 2


class DesignError(TandemError):
    """The design did something wrong: wrong data, a hang, a failed assertion."""

    exit_status = 1


def limits() -> str:
    """The end of a message about a lack of room: the limits that are set on us and our children."""
    most = {words: resource.getrlimit(limit)[0] for limit, words in _LIMITS.items()}
    named = [words.format(n) for words, n in most.items() if n != resource.RLIM_INFINITY]
    return f"; ulimit allows {' and '.join(named)}" if named else ""


def in_words(error: Exception) -> str | None:
    """What to tell the user. None for a fault of Tandem's own, which needs its traceback."""
    if isinstance(error, TandemError):
        return str(error)
    if isinstance(error, MemoryError) or str(error).endswith(_NO_MEMORY):
        return f"out of memory{limits()}"
    if isinstance(error, OSError):
        words = (f"{error.filename}: " if error.filename else "") + (error.strerror or str(error))
        return words + (limits() if error.errno in (errno.EFBIG, errno.ENOMEM) else "")
    return None
