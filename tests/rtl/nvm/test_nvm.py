"""Runs the cocotb suites of rtl/nvm."""

import pytest

from builds import BUILDS, on
from harness import run_on_block, run_on_core


@pytest.mark.slow
@on("4x32", "4x128")
def test_wear(build, tmp_path):
    run_on_core("nvm.wear_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
@on("4x128")
def test_spares(build, tmp_path):
    run_on_core("nvm.spare_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("build", ["4x32", "4x128"])  # only the second formats by itself
def test_formatting(build, tmp_path):
    run_on_core("nvm.format_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
@on("4x32", "4x128", "4x512")
def test_scheduling(build, tmp_path):
    run_on_core("nvm.schedule_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
def test_bank_counts(tmp_path):
    parameters = {"NumPorts": 2, "SlotBits": 3, "Banks": 64}
    run_on_block("nvm.bank_cases", "tandem_schedule_banks", parameters, tmp_path)


@pytest.mark.slow
def test_notes(tmp_path):
    run_on_block("nvm.note_cases", "tandem_spare_notes", {}, tmp_path)


@pytest.mark.slow
def test_the_way_to_the_spares(tmp_path):
    run_on_block("nvm.path_cases", "tandem_spare_path", {}, tmp_path)


@pytest.mark.slow
def test_life(tmp_path):
    run_on_block("nvm.life_cases", "tandem_level_life", {}, tmp_path)


@pytest.mark.slow
def test_geometry(tmp_path):
    run_on_block("nvm.geometry_cases", "geometry_bench", {}, tmp_path)
