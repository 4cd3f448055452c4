"""`make linux-sim`: boot Linux on the simulated SoC, with this terminal as its console."""

import argparse
import os
import sys
import termios
import tty
from pathlib import Path

from tandem.lib import paths, processes
from tandem.lib.errors import TandemError
from tandem.lib.progress import Progress
from tandem_fpga.linux import image, machine, packages
from tandem_fpga.linux.console import HALTED, PROMPT, Console, echo

USUAL_NVM = paths.ROOT / "build" / "linux.nvm"
POWER_SWITCH = b"\x1d"  # Ctrl-]


def _relay(console: Console) -> None:
    """Until the system halts, or its power is cut."""
    settings, said = termios.tcgetattr(sys.stdin), ""
    tty.setraw(sys.stdin)
    try:
        while HALTED not in said:
            ready = console.readable(sys.stdin)
            if console.line in ready:
                said = said[-len(HALTED) :] + console.receive()
            if sys.stdin in ready:
                typed = os.read(sys.stdin.fileno(), 64)
                if not typed or POWER_SWITCH in typed:
                    return
                console.line.write(typed)
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, settings)


def _session(arguments: argparse.Namespace) -> None:
    say = Progress().say
    USUAL_NVM.parent.mkdir(exist_ok=True)
    with machine.cells(arguments.nvm) as nvm:
        packages.fetched(say)
        built = machine.simulator(say)
        linux = image.for_soc(built.folder, say)
        say("Booting, which takes some minutes. The NVM is " + str(arguments.nvm))
        with machine.powered(built, linux, nvm, echo, patience=0) as console:
            console.expect(PROMPT)
            if not sys.stdin.isatty():
                for command in filter(None, map(str.strip, sys.stdin)):
                    console.run(command)
                return
            echo(f"\rCtrl-] cuts the power. An answer takes some seconds.\n{PROMPT}")
            _relay(console)


def main() -> None:
    """Exit with 1 and the reason if the build, the boot or a piped command fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--nvm",
        type=Path,
        default=USUAL_NVM,
        metavar="FILE",
        help="the NVM's cells, which outlast the power; a new file is blank",
    )
    processes.unwind_on_termination()
    try:
        _session(parser.parse_args())
        print()
    except TandemError as error:
        sys.exit(f"\nlinux-sim: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
