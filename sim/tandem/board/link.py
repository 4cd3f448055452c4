"""The serial line to the console, with a CRC on every command and reply. docs/console.md has the
protocol, and firmware/board/terminal.c is its other side."""

import errno
import os
import re
import secrets
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import serial

from tandem.lib.errors import TandemError
from tandem.lib.output import printable

STX, ETX, CTRL_C, ACK, NAK, SYN = (bytes([code]) for code in (2, 3, 3, 6, 21, 22))
_ENDING = re.compile(rb"\x03([+-])([0-9a-f]{8})\n")
_LONGEST_REPLY = 4 << 20
_LONGEST_GREETING = 1 << 10
_MOST_NOISE = 64  # bytes that are not text, between replies
_ATTEMPTS = 3
_BOOT_TIMEOUTS = 6  # how long a board may show that it lives without beginning to answer


@dataclass(frozen=True)
class Reply:
    """What a command printed, and whether it succeeded."""

    succeeded: bool
    text: str


class _RejectedError(Exception):
    """The command reached the board damaged, so it was not carried out."""


class Link:
    """An open serial port. No call waits for more than `timeout` seconds of silence."""

    def __init__(self, device: str, baud: int, timeout: float) -> None:
        self.device, self._baud, self._timeout = device, baud, timeout
        self._buffer, self._earlier = b"", list[int]()
        self.watch: Callable[[bytes], None] = lambda _: None  # sees a reply grow, unchecked
        try:
            self._port = serial.Serial(
                device, baud, timeout=0.05, write_timeout=timeout, exclusive=True
            )
        except (serial.SerialException, ValueError) as error:
            code = getattr(error, "errno", None)
            reason = os.strerror(code) if code else "it is not a serial port, or not at this --baud"
            hints = {
                errno.ENOENT: "; is the board plugged in, or `make soc-sim` running?",
                errno.EACCES: "; you may need to join the group that owns it, often dialout",
                errno.EAGAIN: "; another program has it open",
            }
            raise TandemError(f"cannot open {device}: {reason}{hints.get(code or 0, '')}") from None

    def close(self) -> None:
        """Stop whatever the board is doing for us, and let go of the port."""
        with suppress(OSError):
            self._port.write_timeout = 0
            self._port.write(CTRL_C)
        self._port.close()

    @contextmanager
    def _plugged_in(self) -> Iterator[None]:
        try:
            yield
        except serial.SerialTimeoutException:
            raise TandemError(f"{self.device} takes no data") from None
        except OSError:
            raise TandemError(f"{self.device} has gone: was the board unplugged?") from None

    def _garbled(self, how: str) -> TandemError:
        return TandemError(
            f"{self.device} is garbled: {how}. Check the cable, that --baud {self._baud} is the "
            "bitstream's, and that no other program reads the port"
        )

    def _send(self, command: str, before: bytes = b"") -> int:
        signed = f"{secrets.token_hex(2)} {command}".encode()
        crc = zlib.crc32(signed)
        self._port.write(before + b"!%08x %s\n" % (crc, signed))
        return crc

    def _listen(self) -> bytes:
        return bytes(self._port.read(max(self._port.in_waiting, 1)))

    def _await_start(self, patience: float) -> bool:
        """Skip to a reply. Only the board's pulse extends the wait, so chatter cannot."""
        begun = alive = time.monotonic()
        while STX not in self._buffer:
            if NAK in self._buffer:
                self._buffer = b""
                raise _RejectedError
            if len(re.findall(rb"[^\x03\t\n\r -~]", self._buffer)) > _MOST_NOISE:
                raise self._garbled("it sends bytes that are not text")
            now = time.monotonic()
            if now - alive > patience or now - begun > _BOOT_TIMEOUTS * self._timeout:
                return False
            heard = self._listen()
            alive = time.monotonic() if SYN in heard else alive
            self._buffer = self._buffer[-4096:] + heard.replace(SYN, b"")
        self._buffer = self._buffer.partition(STX)[2]
        return True

    def _await_end(self, command: str, block: bytes, longest: int) -> tuple[bytes, bytes, int]:
        alive, searched = time.monotonic(), 0
        while not (ending := _ENDING.search(self._buffer, searched)):
            searched = max(len(self._buffer) - 11, 0)
            if block and self._buffer.startswith(ACK):
                self._buffer, searched = self._buffer[1:], 0
                self._port.write(block)
                alive, block = time.monotonic() + 10 * len(block) / self._baud, b""
            damaged = ETX in self._buffer[-4096:-11] or len(self._buffer) > longest
            damaged = damaged or STX in self._buffer[-4096:]
            silent = time.monotonic() - alive > self._timeout
            if damaged or (silent and ETX in self._buffer):
                raise self._garbled(f"the reply to `{command}` has no proper end")
            if silent:
                last = printable(self._buffer[-200:].decode(errors="replace"))
                raise TandemError(
                    f"{self.device} fell silent for {self._timeout:g} s during `{command}`"
                    + (f", after:\n{last}" if last else "")
                )
            if heard := self._listen():
                alive = max(alive, time.monotonic())
                self._buffer += heard.replace(SYN, b"")
                self.watch(self._buffer)
        body, self._buffer = self._buffer[: ending.start()], self._buffer[ending.end() :]
        return body, ending[1], int(ending[2], 16)

    def _reply(
        self, command: str, crc: int, patience: float, block: bytes = b"", lenient: bool = False
    ) -> Reply | None:
        """None if no reply begins. Those to a greeting that was given up are passed over."""
        longest = _LONGEST_GREETING if lenient else _LONGEST_REPLY
        while self._await_start(patience):
            body, status, found = self._await_end(command, block, longest)
            if zlib.crc32(body + status, crc) == found:
                return Reply(status == b"+", body.decode(errors="replace"))
            if all(zlib.crc32(body + status, old) != found for old in self._earlier):
                if not lenient:
                    raise self._garbled(f"the reply to `{command}` has a wrong CRC")
                self._buffer = b"\0" + self._buffer
        return None

    def greet(self) -> Reply:
        """Get the console's attention, whatever it is doing, and return its `info`."""
        rejected = False
        with self._plugged_in():
            for _ in range(_ATTEMPTS):
                crc = self._send("info", before=CTRL_C)
                try:
                    if reply := self._reply("info", crc, self._timeout / _ATTEMPTS, lenient=True):
                        return reply
                except _RejectedError:
                    rejected = True
                self._earlier.append(crc)
        if rejected or re.search(rb"[^\x03\t\n\r -~]", self._buffer):
            raise self._garbled("commands or replies arrive damaged")
        if self._buffer:
            sample = self._buffer[-60:].decode()
            raise TandemError(f"{self.device} is not Tandem's console: it sent {sample!r}")
        raise TandemError(
            f"{self.device} is silent: no answer in {self._timeout:g} s. Check that this is the "
            "board's port, and that the bitstream is loaded"
        )

    def ask(self, command: str, block: bytes = b"") -> Reply:
        """Carry out a command, which may be one that takes a block of bytes."""
        with self._plugged_in():
            for _ in range(_ATTEMPTS):
                with suppress(_RejectedError):
                    reply = self._reply(command, self._send(command), self._timeout, block)
                    if reply is None:
                        raise TandemError(f"{self.device} does not answer `{command}`")
                    return reply
        raise self._garbled(f"`{command}` arrives damaged")
