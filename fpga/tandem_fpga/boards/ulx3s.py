"""Radiona ULX3S 85F, with 32 MiB of SDR SDRAM. The SPI part goes on GN3 to GN0 of J1."""

from litex_boards.targets import radiona_ulx3s

from tandem_fpga.soc import Board

BOARD = Board(
    target=radiona_ulx3s.BaseSoC,
    options={"device": "LFE5U-85F"},
    mhz=50,
    dram_bytes=12 << 20,
    nvm_bytes=16 << 20,
    spi=["C10", "B10", "A11", "C11"],
    loader="ulx3s",
)
