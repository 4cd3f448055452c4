"""When the core is reset, when it may use the DRAM, and when others may use its part of it."""

from typing import Any

from litex.gen import LiteXModule
from migen import If, ResetSignal, Signal

RESET_CYCLES = 1023  # more than LiteDRAM needs to finish the commands that it has taken


class Control(LiteXModule):  # type: ignore[misc]
    """The tiers are never in others' reach while the core runs. Software that takes the DRAM over
    through LiteDRAM's DFI injector restarts the core, which then waits to get it back. A restart
    with `hold` high leaves the core stopped and the tiers `open`, until the next restart."""

    def __init__(self, dfii: Any) -> None:
        self.restart, self.hold = Signal(), Signal()
        self.resetting, self.open = Signal(reset=1), Signal()
        self.dram_ready, self.media_ready = Signal(), Signal()

        in_hardware = dfii._control.fields.sel
        countdown = Signal(max=RESET_CYCLES + 1)
        restart, held, taken = Signal(), Signal(), Signal()
        self.comb += restart.eq(self.restart | (self.dram_ready & ~in_hardware))
        self.sync += [
            If(countdown != 0, countdown.eq(countdown - 1)),
            If(restart, countdown.eq(RESET_CYCLES)),
            self.resetting.eq(restart | (countdown != 0) | ResetSignal()),
            If(self.resetting, held.eq(self.hold)),
            self.open.eq(held & (countdown == 0)),
            # The DRAM is usable once software has taken it over, initialised it and handed it back.
            taken.eq(taken | ~in_hardware),
            self.dram_ready.eq(taken & in_hardware),
            self.media_ready.eq(self.dram_ready & ~held),
        ]
