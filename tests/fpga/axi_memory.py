"""Plays a tenant's port of the core, for Migen's simulator."""

import random
from collections.abc import Iterator
from typing import Any

from litex.soc.interconnect.axi import RESP_OKAY, RESP_SLVERR
from migen import passive


class AxiMemory:
    """It stalls at random, and a write takes effect only with its late B, as AXI allows. Bursts
    that touch an address in `bad` fail. `bursts` has each one's kind, address and bytes."""

    def __init__(self, axi: Any) -> None:
        self.axi, self._word = axi, len(axi.w.strb)
        self.data = bytearray(1 << len(axi.ar.addr))
        self.bad: set[int] = set()
        self.bursts: list[tuple[str, int, int]] = []
        self._random = random.Random(1)

    def processes(self) -> list[Iterator[Any]]:
        """For run_simulation."""
        return [passive(self._reads)(), passive(self._writes)()]

    def _stall(self, most: int = 3) -> Any:
        for _ in range(self._random.randrange(most)):
            yield

    def _take(self, channel: Any, *fields: str) -> Any:
        yield from self._stall()
        yield channel.ready.eq(1)
        yield
        while not (yield channel.valid):
            yield
        yield channel.ready.eq(0)
        return (yield [getattr(channel, field) for field in fields])

    def _give(self, channel: Any, **fields: int) -> Any:
        yield [getattr(channel, name).eq(value) for name, value in {**fields, "valid": 1}.items()]
        yield
        while not (yield channel.ready):
            yield
        yield channel.valid.eq(0)

    def _burst(self, kind: str, channel: Any) -> Any:
        address, more, size = yield from self._take(channel, "addr", "len", "size")
        assert 1 << size == self._word
        self.bursts.append((kind, address, (more + 1) * self._word))
        return range(address, address + (more + 1) * self._word, self._word)

    def _fails(self, at: int) -> bool:
        return not self.bad.isdisjoint(range(at, at + self._word))

    def _reads(self) -> Any:
        while True:
            for at in (beats := (yield from self._burst("read", self.axi.ar))):
                yield from self._stall()
                data = int.from_bytes(self.data[at : at + self._word], "little")
                answer = {"data": 0, "resp": RESP_SLVERR} if self._fails(at) else {"data": data}
                answer = {"resp": RESP_OKAY, "last": at == beats[-1], **answer}
                yield from self._give(self.axi.r, **answer)

    def _writes(self) -> Any:
        while True:
            beats, written = (yield from self._burst("write", self.axi.aw)), b""
            for at in beats:
                data, strobes, last = yield from self._take(self.axi.w, "data", "strb", "last")
                assert strobes == (1 << self._word) - 1 and last == (at == beats[-1])
                written += data.to_bytes(self._word, "little")
            yield from self._stall(60)
            if not (failed := any(map(self._fails, beats))):
                self.data[beats.start : beats.stop] = written
            yield from self._give(self.axi.b, resp=RESP_SLVERR if failed else RESP_OKAY)
