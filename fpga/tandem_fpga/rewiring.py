"""Changes a LiteX SoC that is already wired, where LiteX has no interface for that."""

from collections.abc import Callable
from typing import Any

from litex.soc.cores.video import VideoFrameBuffer
from migen.fhdl.tools import list_targets

from tandem.lib.errors import TandemError


def before(module: Any, method: str, step: Callable[[], None]) -> None:
    """LiteX has no hooks, and masters and ports may still be added after add_tandem."""
    original = getattr(module, method)

    def both(*arguments: Any, **options: Any) -> None:
        step()
        original(*arguments, **options)

    setattr(module, method, both)


def _driven_by(module: Any) -> set[Any]:
    """The combinational outputs of a module and of those in it, before it is finalized."""
    states = getattr(module, "actions", {}).values()  # of an FSM
    statements = [*module._fragment.comb, *(each for state in states for each in state)]
    inner = (_driven_by(each) for _, each in module._submodules)
    return set(list_targets(statements)).union(*inner)


def main_rams_port(soc: Any) -> Any:
    """The port of LiteDRAM's crossbar that serves the bus, which LiteX does not name."""
    driven = _driven_by(soc.wishbone_bridge)
    return next((port for port in soc.sdram.crossbar.masters if port.cmd.addr in driven), None)


def disconnect_main_ram(soc: Any) -> int:
    """Take the bus's way to LiteDRAM out of the SoC. Returns the size of the L2 that was on it."""
    crossbar = soc.sdram.crossbar
    crossbar.masters.remove(main_rams_port(soc))
    del soc.bus.slaves["main_ram"]
    gone = ("l2_cache", "wishbone_bridge")
    soc._submodules[:] = [(name, module) for name, module in soc._submodules if name not in gone]

    def check() -> None:
        if any(isinstance(module, VideoFrameBuffer) for _, module in soc._submodules):
            raise TandemError(
                "a frame buffer reads the DRAM past Tandem, and would not see main_ram's data"
            )

    before(soc.bus, "do_finalize", check)
    return int(soc.constants.get("CONFIG_L2_SIZE", 0))
