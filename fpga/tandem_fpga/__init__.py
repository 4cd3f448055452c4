"""Tandem in LiteX: `add_tandem` for any SoC with LiteDRAM, and the bring-up SoC for boards."""

from tandem_fpga.core import add_tandem, spi_pads

__all__ = ["add_tandem", "spi_pads"]
