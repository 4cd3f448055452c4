"""The search for cold candidates, in a table of millions of pages."""

import random

import cocotb

from block import cycle, drive, packed, reset, unpacked

OWNER = 2
IN_USE, EMPTY = 3, 2
PATIENCE, LARGEST = 8, (1 << 17) - 1


class Table:
    """Each frame has an owner somewhere, whose counts are drawn anew for each search."""

    def __init__(self, dut):
        self.dut, self.probes, self.counts = dut, [], {}
        self.vacant = set()  # frames

    async def start(self, frames, set_aside, pages, **search):
        sizes = [0, frames + set_aside, frames, 0, 0, pages]
        layout = packed(*((size, 28) for size in sizes), (0, len(self.dut.layout_i) - 6 * 28))
        modes = {"recent": 0, "in_nvm": 0, "vacant": 0, "write_shift": 0} | search
        await reset(self.dut, layout=layout, search=0, wanted=1, done=0, **modes)
        self.pages = pages

    def answer(self, space, page):
        state, index, last, now = IN_USE, random.randrange(self.pages), 0, 0
        if space == OWNER and page in self.vacant:
            state = EMPTY
        elif space != OWNER:
            last, now = self.counts.setdefault(page, self.draw())
        return packed((index, 28), (1, 1), (state, 3), (0, 1 + 4), (last, 32), (now, 32))

    @staticmethod
    def draw():
        """The last epoch's writes and reads, and this one's, as `counts_t`."""
        return [random.getrandbits(32) | 1 for _ in range(2)]

    async def search(self):
        """The page or frame that it offers and its count, or None."""
        dut, self.probes, self.counts = self.dut, [], {}
        for order in (0b10, 0b01, 0):
            await cycle(dut, search=order)
        while True:
            done, found, _, page, count, _ = unpacked(dut.found_o, 1, 1, 2, 28, 17, 17)
            if done:
                return (page, count) if found else None
            *key, valid = *unpacked(dut.probe_o, 2, 28), dut.probe_o.value[len(dut.probe_o) - 1]
            if valid:
                self.probes.append(key)
                drive(dut, result=self.answer(*key))
            await cycle(dut, done=int(valid))

    def frames_seen(self):
        return [page for space, page in self.probes if space == OWNER]


def total(counts):
    return (counts >> 16) + (counts & 0xFFFF)


@cocotb.test(timeout_time=20_000, timeout_unit="ns")
@cocotb.parametrize(in_nvm=[0, 1], recent=[0, 1])
async def the_least_used_of_eight_pages_is_offered(dut, in_nvm, recent):
    table = Table(dut)
    await table.start(1 << 20, 0, (1 << 24) + 100, in_nvm=in_nvm, recent=recent)
    for turn in range(40):
        page, count = await table.search()
        use = {
            page: min(total(last) + recent * total(now), LARGEST)
            for page, (last, now) in table.counts.items()
        }
        assert len(use) == PATIENCE and count == use[page] == min(use.values())
        hand = range(PATIENCE * turn, PATIENCE * (turn + 1))
        if in_nvm:
            assert list(use) == [table.pages - 1 - step for step in hand]
        else:
            assert table.frames_seen() == list(hand)


@cocotb.test(timeout_time=20_000, timeout_unit="ns")
async def a_search_for_a_vacant_frame_that_fails_returns_to_those_set_aside(dut):
    table, frames = Table(dut), 1 << 24
    await table.start(frames, 2, 1 << 20, vacant=1)
    table.vacant = {frames, frames + 1}
    for _ in range(2):
        assert await table.search() == (frames + 1, 0)
        assert await table.search() == (frames, 0)
        assert await table.search() is None
        assert table.frames_seen() == [frames - 1 - step for step in range(8 * PATIENCE)]
