"""The `tandem` command: how it starts and how it ends. Its subcommands only call and print.

Loading the rest takes half a second, so that waits until Ctrl-C is taken care of.
"""

import gc
import os
import signal
import sys

_INTERRUPTED = 128 + signal.SIGINT


def _run_subcommand() -> None:
    """Only while it runs is there anything to clean up, and so a KeyboardInterrupt."""
    gc.disable()  # what is loaded stays, and searching it for garbage takes a fifth of the time
    from tandem.cli.app import app
    from tandem.lib import processes

    gc.freeze()
    gc.enable()
    processes.unwind_on_termination()
    try:
        _on_interrupt(signal.default_int_handler)
        app()
    finally:
        _on_interrupt(_leave_at_once)


def _leave_at_once(*_: object) -> None:
    os._exit(_INTERRUPTED)


def _on_interrupt(handler: "signal._HANDLER") -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as in a background job
        signal.signal(signal.SIGINT, handler)


def main() -> None:
    """Exit with 0, with 1 where the design failed, or with 2 for bad input or a lack of room."""
    _on_interrupt(_leave_at_once)
    from tandem.lib import errors, output

    output.guard()
    try:
        _run_subcommand()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except SystemExit as end:
        if end.code or not (lost := output.failure()):
            raise
        if isinstance(lost, BrokenPipeError):  # its reader has had enough, as `head` does
            sys.exit(128 + signal.SIGPIPE)
        print(f"tandem: standard output: {errors.in_words(lost)}", file=sys.stderr)
        sys.exit(errors.TandemError.exit_status)
    except Exception as error:
        if (words := errors.in_words(error)) is None:
            raise
        print(f"tandem: {words}", file=sys.stderr)
        sys.exit(getattr(error, "exit_status", errors.TandemError.exit_status))
