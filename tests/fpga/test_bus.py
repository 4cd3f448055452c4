"""Tandem's path from the masters, on each kind of LiteX bus. A slow memory plays the core."""

import pytest
from litex.soc.integration.soc import SoCBusHandler, SoCRegion
from litex.soc.interconnect import wishbone
from migen import passive, run_simulation

from tandem_fpga.bus import Bypass
from tandem_fpga.layout import in_words, within

WINDOW, OTHER, TIMEOUT = 0x6000_0000, 0x1000_0000, 40


def interface():
    return wishbone.Interface(data_width=32, address_width=32, addressing="word")


@passive
def serve(memory, words):
    """Answers after more than the timeout, and fails an access to any but `words`."""
    while True:
        if (yield memory.cyc) and (yield memory.stb):
            for _ in range(TIMEOUT + 10):
                yield
            address = 4 * (yield memory.adr)
            if address in words and (yield memory.we) and (yield memory.sel):
                words[address] = yield memory.dat_w
            yield memory.dat_r.eq(words.get(address, 0))
            yield memory.err.eq(address not in words)
            yield memory.ack.eq(1)
            yield
            yield [memory.ack.eq(0), memory.err.eq(0)]
        yield


def access(master, address, word=None):
    yield [master.adr.eq(address // 4), master.dat_w.eq(word or 0), master.sel.eq(0b1111)]
    yield [master.we.eq(word is not None), master.cyc.eq(1), master.stb.eq(1)]
    for _ in range(20 * TIMEOUT):
        yield
        if (yield master.ack):
            answer = "failed" if (yield master.err) else word or (yield master.dat_r)
            yield [master.cyc.eq(0), master.stb.eq(0)]
            yield
            return answer
    return "no answer"


@pytest.mark.parametrize(
    ("standard", "width", "interconnect"),
    [
        ("wishbone", 32, "crossbar"),
        ("wishbone", 64, "shared"),
        ("axi-lite", 32, "shared"),
        ("axi-lite", 64, "crossbar"),
        ("axi", 32, "shared"),
    ],
)
def test_slow_answers_and_errors_reach_each_master(standard, width, interconnect):
    bus = SoCBusHandler(
        standard=standard, data_width=width, timeout=TIMEOUT, interconnect=interconnect
    )
    masters, memory, other = [interface(), interface()], interface(), interface()
    for master in masters:
        bus.add_master(master=master)
    bus.submodules += wishbone.SRAM(16, bus=other, init=[7] * 4)
    bus.add_slave("other", other, SoCRegion(OTHER, 16))
    bus.add_slave("hybrid", memory, SoCRegion(WINDOW, 1 << 12))
    span = in_words(range(WINDOW, WINDOW + (1 << 12)), width)
    bus.submodules += Bypass(bus, "hybrid", lambda word: within(word, span), memory)

    answers = {0: [], 1: []}

    def work(n):
        own, absent = WINDOW + 4 * n, WINDOW + 64
        for request in ((own, 10 + n), (absent,), (own,), (OTHER,), (absent, 1), (own, 20 + n)):
            answers[n].append((yield from access(masters[n], *request)))

    words = {WINDOW: 0, WINDOW + 4: 0}
    run_simulation(bus, [work(0), work(1), serve(memory, words)])
    assert answers == {n: [10 + n, "failed", 10 + n, 7, "failed", 20 + n] for n in answers}
    assert words == {WINDOW: 20, WINDOW + 4: 21}
