"""The board's console, as Python calls."""

import re
import zlib
from collections.abc import Mapping
from functools import cache

from tandem.board.link import Link, Reply
from tandem.firmware.for_board import MAP
from tandem.lib.errors import TandemError
from tandem.lib.output import printable
from tandem.lib.progress import Progress

_BLOCK_BYTES = 4096
_ATTEMPTS = 3


def fields(text: str) -> dict[str, str]:
    """Lines of "NAME VALUE", by name."""
    return {name: value for name, _, value in (line.partition(" ") for line in text.splitlines())}


def reason(reply: Reply) -> str:
    """Why a command failed."""
    lines = [line for line in reply.text.splitlines() if "FAILED: " in line]
    return printable("; ".join(line.partition("FAILED: ")[2] for line in lines))


class Console:
    """Creating one greets the board."""

    def __init__(self, link: Link, progress: Progress) -> None:
        self.link, self._progress = link, progress
        self._erasing = cache(lambda: progress.task("Erasing"))
        link.watch = self._show_erasing
        self._greet()

    def _show_erasing(self, reply: bytes) -> None:
        if reply.startswith(b"erased ") and (shares := re.findall(rb"erased (\d+)%", reply)):
            self._erasing()(int(shares[-1]) / 100)

    def _greet(self) -> None:
        info = fields(self.link.greet().text)
        if info.get("version") != str(MAP["VERSION"]):
            raise TandemError(
                f"{self.link.device} has a SoC of version {info.get('version')}, and this tandem "
                f"knows version {MAP['VERSION']}"
            )
        self.name, self.mhz = printable(info["board"]), int(info["hertz"]) / 1e6
        self._in_rom = info["firmware"] == "rom"

    def do(self, command: str) -> str:
        """A command's output. It must succeed."""
        reply = self.link.ask(command)
        if not reply.succeeded:
            raise TandemError(f"the board refused `{command}`: {reason(reply)}")
        return reply.text

    def has(self, setting: str) -> bool:
        """Whether the running firmware knows a setting."""
        return self.link.ask(f"set {setting}").succeeded

    def set(self, values: Mapping[str, object]) -> None:
        """Change settings, in order."""
        for name, value in values.items():
            self.do(f"set {name} {value}")

    def load(self, address: int, image: bytes, what: str) -> str:
        """Put an image into the DRAM, and return the words that name it to `boot` or `run`."""
        advance = self._progress.task(f"Loading {what}")
        for offset in range(0, len(image), _BLOCK_BYTES):
            block = image[offset : offset + _BLOCK_BYTES]
            command = f"load {address + offset:#x} {len(block)} {zlib.crc32(block):#x}"
            replies = (self.link.ask(command, block) for _ in range(_ATTEMPTS))
            if not any(reply.succeeded for reply in replies):
                raise TandemError(
                    f"{what} does not arrive whole: {self.link.device} is garbled, or the board's "
                    "DRAM fails; try `--command selftest`"
                )
            advance((offset + len(block)) / len(image))
        return f"{len(image)} {zlib.crc32(image):#x}"

    def use_firmware(self, image: bytes | None) -> None:
        """Start this firmware, or else the ROM's."""
        if not self._in_rom:
            self.do("reboot")
            self._greet()
        if image is not None:
            self.do(f"boot {self.load(MAP['IMAGE'], image, 'the firmware')}")
            self._greet()
