"""Talks to the BIOS and the shell of the simulated Linux SoC."""

import codecs
import re
import select
from collections.abc import Callable
from typing import IO, Any, BinaryIO

from tandem.lib.errors import TandemError
from tandem_fpga.linux import soc

HALTED = "The system has halted."  # the SBI's last words
PROMPT = "tandem# "
_DEAD_ENDS = {
    "Memory initialization failed": "the BIOS finds no main RAM: if Tandem has refused the NVM, "
    "deleting its file gives a blank one",
    "Kernel panic.*\\n": "the kernel has panicked",
    HALTED: "the system has halted",
    "\\nmore> $": "the command is not complete in one line",
}


def echo(text: str) -> None:
    """Show a console's text at once."""
    print(text, end="", flush=True)


def named(output: str) -> dict[str, int]:
    """The numbers that `grep -H` has found in files, by the files' last names."""
    return {name: int(number) for name, number in re.findall(r"(?m)(\w+):(\d+)$", output)}


class Console:
    """The serial line of a running SoC. All that it says also goes to `show`."""

    def __init__(
        self, line: BinaryIO, show: Callable[[str], object], runs: Callable[[], bool]
    ) -> None:
        self.line, self._show, self._runs, self._unread = line, show, runs, ""
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")

    def readable(self, *others: IO[Any]) -> list[IO[Any]]:
        """Those of the line and the others that have something, after waiting for one."""
        while not (ready := select.select([self.line, *others], [], [], 1)[0]):
            if not self._runs():
                raise TandemError("the simulated SoC has fallen silent")
        return ready

    def receive(self) -> str:
        """What has come, after waiting for some."""
        self.readable()
        text = self._decoder.decode(self.line.read(4096))
        self._show(text)
        return text

    def expect(self, text: str) -> str:
        """What comes before `text`."""
        while text not in self._unread:
            for sign, meaning in _DEAD_ENDS.items():
                if re.search(sign, self._unread):
                    raise TandemError(meaning)
            self._unread += self.receive().replace("\r", "")
        before, _, self._unread = self._unread.partition(text)
        return before

    def _enter(self, line: str) -> str:
        self.line.write(f"{line}\n".encode())
        return self.expect(PROMPT).partition("\n")[2].removesuffix("\n")  # without the echo

    def run(self, command: str) -> str:
        """The output of a command, typed at the shell's prompt. It must succeed."""
        if len(command.encode()) >= soc.SERIAL_BYTES:
            raise TandemError(f"the serial port takes lines of under {soc.SERIAL_BYTES} bytes")
        output = self._enter(command)
        if "0" not in self._enter("echo $?").split():
            raise TandemError(f"`{command}` has failed")
        return output

    def numbers(self, *files: str) -> dict[str, int]:
        """What these files hold, by their last names."""
        return named(self.run(f"grep -H . {' '.join(files)}"))
