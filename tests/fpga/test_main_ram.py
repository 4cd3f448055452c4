"""The volatile window as main RAM, with LiteX's BIOS and a program on it."""

import pytest

from benchmarks.parts.linux import kernels
from tandem.lib.errors import TandemError
from tandem_fpga.linux import machine

KIB = 32
WORDS = KIB * 256


@pytest.fixture(scope="module")
def on_tandem():
    return kernels(stock=False, kib=KIB, tuned=False)


@pytest.mark.slow
def test_the_bios_boots_a_program_that_computes_rightly(on_tandem):
    numbers = [1]
    while len(numbers) <= WORDS // 8:
        numbers.append((numbers[-1] * 1664525 + 1013904223) % 2**32)
    expected = {"read": sum(range(WORDS)), "sort": sorted(numbers[1:])[WORDS // 16]}
    expected["sieve"] = 1028  # the primes below 8,192
    assert {name: on_tandem[name]["checksum"] for name in expected} == expected
    assert on_tandem["read"]["cycles"] < 9 * WORDS  # as on the stock SoC


def test_a_soc_that_hangs_is_reported():
    built, spin = machine.simulator(print, tuned=False), b"\x6f\0\0\0"
    with (
        machine.powered(built, spin, None, print, patience=20_000) as console,
        pytest.raises(TandemError, match="fallen silent"),
    ):
        console.expect("never")


@pytest.mark.slow
def test_it_is_within_a_tenth_of_the_stock_soc(on_tandem):
    for name, stock in kernels(stock=True, kib=KIB, tuned=False).items():
        assert on_tandem[name]["checksum"] == stock["checksum"]
        assert on_tandem[name]["cycles"] < 1.1 * stock["cycles"], name


@pytest.mark.parametrize("size", [4, machine.NVM_BYTES])
def test_a_file_that_is_not_an_nvm_is_left_alone(tmp_path, size):
    (tmp_path / "thesis").write_text("mine".rjust(size, "\0"))
    with pytest.raises(TandemError, match="not an NVM's file"), machine.cells(tmp_path / "thesis"):
        pass
    assert (tmp_path / "thesis").read_text() == "mine".rjust(size, "\0")


def test_two_simulations_cannot_share_an_nvm(tmp_path):
    with (
        machine.cells(tmp_path / "nvm"),
        pytest.raises(TandemError, match="another simulation"),
        machine.cells(tmp_path / "nvm"),
    ):
        pass
