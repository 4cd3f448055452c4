"""An SPI memory, modelled at its pins."""

import random

from cocotb.triggers import FallingEdge

WRITE, READ, DISABLE, STATUS, ENABLE, WAKE = 2, 3, 4, 5, 6, 0xAB
SIZE = 512 << 10


class Part:
    """An MR25H40, or with `fram` an MB85RS4MT, which clears its latch after each write.

    The MRAM sleeps until it gets WAKE. The FRAM has no such command, and wakes on being selected.
    """

    def __init__(self, half_period, wake_cycles, fram=False, asleep=False):
        self.half_period, self.wake_cycles = half_period, wake_cycles
        self.fram, self.asleep = fram, asleep
        self.cells = bytearray(random.randbytes(SIZE))
        self.latch, self.protection = False, 0
        self.floats_at = None  # MISO's level while the part is unplugged
        self.busy = wake_cycles  # cycles until it may be selected

    def _reply(self, frame):
        """Act on a frame's newest byte, and return the next one to send."""
        if self.asleep or self.floats_at is not None:
            return 0xFF
        command, address = frame[0], int.from_bytes(frame[1:4]) + len(frame) - 4
        if command == WRITE and len(frame) > 4 and self.latch and not self.protection:
            self.cells[(address - 1) % SIZE] = frame[-1]
        if command == READ and len(frame) >= 4:
            return self.cells[address % SIZE]
        return self.protection << 2 | self.latch << 1 if command == STATUS else 0xFF

    def _deselect(self, frame):
        known = (WRITE, READ, DISABLE, STATUS, ENABLE) + (() if self.fram else (WAKE,))
        assert frame[0] in known, f"the part has no command {frame[0]:#x}"
        if self.asleep if self.fram else frame == [WAKE]:
            self.asleep, self.busy = False, self.wake_cycles
        elif frame in ([ENABLE], [DISABLE]) or (frame[0] == WRITE and self.fram):
            self.latch = frame == [ENABLE] and not self.asleep

    async def run(self, clk, cs_n, sck, mosi, miso):
        bits, frame, reply, clock, steady, out = [], [], 0xFF, 0, 0, 1
        while True:
            await FallingEdge(clk)
            self.busy, steady = self.busy - 1, steady + 1
            edge, clock = int(sck.value) - clock, int(sck.value)
            if cs_n.value:
                assert not clock and not bits, "deselected in the middle of a byte"
                if frame:
                    self.busy = 3 * self.half_period
                    self._deselect(frame)
                frame, reply = [], 0xFF
            else:
                assert self.busy <= 0, "selected too soon"
            if edge:
                assert steady >= self.half_period, "SCK is too fast"
                steady = 0
            if edge > 0:
                bits.append(int(mosi.value))
            if edge > 0 and len(bits) == 8:
                frame.append(int("".join(map(str, bits)), 2))
                bits, reply = [], self._reply(frame)
            if edge < 0:
                out = reply >> 7 - len(bits) & 1
            miso.value = out if self.floats_at is None else self.floats_at
