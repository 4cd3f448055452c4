"""Digilent Arty A7-100, with 256 MiB of DDR3. The SPI part goes on PMOD JA."""

from litex_boards.targets import digilent_arty

from tandem_fpga.soc import Board

BOARD = Board(
    target=digilent_arty.BaseSoC,
    options={"variant": "a7-100"},
    mhz=75,
    dram_bytes=32 << 20,
    nvm_bytes=64 << 20,
    spi=["pmoda:0", "pmoda:1", "pmoda:2", "pmoda:3"],
    loader="arty_a7_100t",
)
