"""LiteDRAM's controller for a part, with the two rules of DDR4 that LiteDRAM does not keep."""

from functools import partial
from typing import Any
from unittest.mock import patch

from litedram.common import tXXDController
from litedram.core import LiteDRAMCore, bankmachine, controller, multiplexer
from litedram.modules import SDRAMModule
from litex.soc.interconnect.stream import Endpoint
from migen import Array, Signal

from tandem.config.dram import Part


class BankGroupChooser(multiplexer._CommandChooser):  # type: ignore[misc]
    """Keeps tCCD_L between the reads and writes of a bank group, which is a bank's lowest bits.

    The chosen command waits for its group. Passing it over instead could starve its bank.
    """

    cmd: Any

    def __init__(self, requests: list[Any], groups: int, cycles: int) -> None:
        super().__init__(requests)
        chosen, self.cmd = self.cmd, Endpoint(self.cmd.description)
        group, is_column = chosen.ba & groups - 1, chosen.is_read | chosen.is_write
        timers = [tXXDController(cycles) for _ in range(groups)]
        allowed = Signal()
        self.submodules += timers
        self.comb += [
            allowed.eq(~is_column | Array(timer.ready for timer in timers)[group]),
            *chosen.connect(self.cmd, omit={"valid", "ready"}),
            self.cmd.valid.eq(chosen.valid & allowed),
            chosen.ready.eq(self.cmd.ready & allowed),
        ]
        for number, timer in enumerate(timers):
            self.comb += timer.valid.eq(self.accept() & is_column & (group == number))


class BankMachine(bankmachine.BankMachine):  # type: ignore[misc]
    """Keeps tRAS before a refresh too, which closes every row."""

    refresh_gnt: Any

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        willing, self.refresh_gnt = self.refresh_gnt, Signal()
        self.comb += self.refresh_gnt.eq(willing & self.trascon.ready)


def module(part: Part, rows: int, phases: int) -> Any:
    """The part as LiteDRAM describes one. Where it knows one timing for two, it gets the longer."""
    names = {name: name for name in ("tRP", "tRCD", "tWR", "tFAW", "tRAS", "tZQCS")}
    names |= {"tWTR": "tWTR_L", "tRRD": "tRRD_L", "tCCD": "tCCD_S"}
    least = {name: (timing.clocks, timing.ps / 1000) for name, timing in part.timings.items()}
    fields: dict[str, object] = {theirs: least[ours] for theirs, ours in names.items()}
    fields |= {"tRFC": {"1x": least["tRFC"]}, "tREFI": {"1x": part.refresh_interval_ps / 1000}}
    fields |= {"memtype": part.standard, "nbanks": part.banks, "ncols": part.columns, "nrows": rows}
    chips = type(part.name, (SDRAMModule,), fields)(part.mhz * 1e6 / phases, f"1:{phases}")
    chips.timing_settings.tREFI = part.clocks()["tREFI"] // phases  # LiteDRAM would round it up
    return chips


def core(part: Part, chips: Any, phy: Any) -> Any:
    """The controller and its crossbar."""
    cycles = chips.ck_to_cycles(part.clocks()["tCCD_L"])
    chooser = partial(BankGroupChooser, groups=part.bank_groups, cycles=cycles)
    # LiteDRAM names these classes where it uses them, and has no setting for either.
    with (
        patch.object(multiplexer, "_CommandChooser", chooser),
        patch.object(controller, "BankMachine", BankMachine),
    ):
        return LiteDRAMCore(phy, chips.geom_settings, chips.timing_settings, chips.clk_freq)
