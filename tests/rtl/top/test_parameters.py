"""Bad parameters stop elaboration with a message, and the legal extremes pass both front ends."""

import subprocess

import pytest

from marks import slow_but_for
from tandem.lib import paths


def lint(*parameters, top="tandem_axi"):
    command = ["verilator", "--lint-only", "-Wall", "--assert", "--top-module", top]
    command += ["-F", str(paths.RTL / "tandem.f"), *(f"-G{each}" for each in parameters)]
    return subprocess.run(command, env=paths.tool_environment(), capture_output=True, text=True)


def expect_refusal(parameters, top):
    """The message must name the first of them."""
    result = lint(*parameters.split(), top=top)
    messages = [line for line in result.stderr.splitlines() if "USERFATAL" in line]
    assert result.returncode != 0
    assert any(parameters.partition("=")[0] in message for message in messages), result.stderr


def thinned(*cases):
    """Each takes seconds, so `make test` runs only every twelfth."""
    return slow_but_for(cases[::12], cases)


@pytest.mark.parametrize(
    "parameters",
    thinned(
        *("NumPorts=0", "NumPorts=9", "DataWidth=16", "DataWidth=96", "DataWidth=1024"),
        *("AddrWidth=16", "IdWidth=0", "PageBytes=3000", "PageBytes=128", "MediaLineBytes=32"),
        *("DramBytes=131072", "DramBytes=1000000", "NvmBytes=0", "PersistBytes=100"),
        *("PersistBytes=1073741824", "VolatileBase=100", "PersistBase=4096", "DramBase=64"),
        *("NvmBase=64'd4294963200", "EpochCycles=16777216", "AutoStart=2", "AutoFormat=3"),
        "NewNvm=2",
        *("GapInterval=0", "Outstanding=3", "CacheEntries=4", "StampBits=2", "CopyWindow=3"),
        "HeatEntries=12",
        "Spares=4097",
        *("GapInterval=65536", "ScheduleWindow=2", "Leveling=3", "RegionLines=31"),
        *("PersistBytes=50331648", "HasQos=2", "Leveling=1 HasWear=0"),
        *("HasMirrors=1 HasSwap=0", "HasLending=1 HasWear=0", "MirrorBytes=16777216"),
        *("LoanBytes=16777216", "NvmBanks=128"),
    ),
)
def test_a_bad_value_is_named(parameters):
    expect_refusal(parameters, "tandem_axi")


@pytest.mark.slow
@pytest.mark.parametrize(
    "parameters",
    thinned(
        *("EmulateNvm=0", "DramBase=64", "NvmBase=4096", "PortWidth=24", "Lanes=3", "BankShift=2"),
        *("NvmBytes=33554432 EmulateNvm=0 SpiNvm=1", "SpiHalfPeriod=0 SpiNvm=1"),
    ),
)
def test_a_bad_value_for_litedram_is_named(parameters):
    expect_refusal(parameters, "tandem_litedram")


@pytest.mark.parametrize(
    "parameters",
    thinned("Channels=9", "StripeBytes=2048", "AddrWidth=16", "OrderBits=5", "Outstanding=3"),
)
def test_a_bad_value_for_the_interleaver_is_named(parameters):
    expect_refusal(parameters, "tandem_interleaver")


extremes = pytest.mark.parametrize(
    "parameters",
    [
        "NumPorts=8 DataWidth=256 Outstanding=64 IdWidth=1 MediaLineBytes=1024 CopyWindow=32",
        "NumPorts=1 Outstanding=2 ScheduleWindow=4",
        "HasSwap=0 HasWear=0 HasQos=0",
        "HasMirrors=0 LoanBytes=6291456",
        "HasLending=0 MirrorBytes=8388608",
        "NumPorts=7 ScheduleWindow=64 DataWidth=512 MediaLineBytes=64 NvmBanks=64",
        "NumPorts=3 DataWidth=64 PageBytes=512 MediaLineBytes=512 MaxSwaps=2 PersistBytes=0",
        "AddrWidth=20 DramBytes=262144 NvmBytes=262144 PageBytes=65536 CacheEntries=131072",
        "AddrWidth=64 DramBytes=64'h400000000 NvmBytes=64'h8000000000 EmulateNvm=1 MaxSwaps=4096",
        "AddrWidth=64 DramBytes=64'h400000000 NvmBytes=64'h8000000000 MediaLineBytes=64",
        "NvmBytes=262144 MediaLineBytes=1024 GapInterval=1 RegionLines=32 Leveling=0 AutoFormat=0",
        "NvmBytes=262144 MediaLineBytes=64 DataWidth=32 GapInterval=65535 RegionLines=16777215",
    ],
)


@extremes
@pytest.mark.slow
def test_legal_extremes_are_lint_clean(parameters):
    result = lint(*parameters.split())
    assert result.returncode == 0, result.stderr


@extremes
def test_legal_extremes_pass_the_front_end_of_synthesis(parameters):
    """It is stricter about types than Verilator."""
    overrides = " ".join(f"-G {each}" for each in parameters.split())
    script = f"read_slang -j 1 --ast-compilation-only -F tandem.f --top tandem_axi {overrides}"
    command, tools = ["yosys", "-q", "-p", script], paths.tool_environment()
    result = subprocess.run(command, cwd=paths.RTL, env=tools, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
