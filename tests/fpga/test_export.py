"""What other people's designs get: `tandem export` and the FuseSoC core."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tandem.lib import paths

SMALL = ("NumPorts=3", "DataWidth=32", "DramBytes=1MiB", "PersistBase=0x40000000")


def tool(*command, folder):
    result = subprocess.run(
        command, cwd=folder, env=paths.tool_environment(), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def export(tandem, folder, *settings, name="mine", **options):
    assignments = [word for each in settings for word in ("--set", each)]
    return tandem("export", "--out", folder, "--name", name, *assignments, **options)


def test_an_export_compiles_in_icarus_yosys_and_c(tandem, tmp_path):
    export(tandem, tmp_path, *SMALL)
    tool("iverilog", "-g2005", "-s", "mine", "mine.v", folder=tmp_path)
    tool("yosys", "-p", "read_verilog mine.v; hierarchy -check -top mine", folder=tmp_path)

    verilog = (tmp_path / "mine.v").read_text()
    buses = re.findall(r"aximm:1.0 (\w+) AWADDR", verilog)
    assert sorted(buses) == ["m_axi_dram", "m_axi_nvm", "s0_axi", "s1_axi", "s2_axi", "s_axil"]
    assert "input wire [31:0] s2_axi_wdata" in verilog and str(paths.ROOT) not in verilog

    (tmp_path / "use.c").write_text(
        '#include <stddef.h>\n#include "mine.h"\n'
        "_Static_assert(MINE_NUM_PORTS == 3 && MINE_DRAM_BYTES == 1 << 20);\n"
        "_Static_assert(MINE_PERSIST_BASE == 1 << 30 && MINE_PERSIST_BYTES == 6 << 20);\n"
        "_Static_assert(offsetof(tandem_t, features) == 8);\n"
    )
    tool("gcc", "-fsyntax-only", "-Wall", "-Werror", "use.c", folder=tmp_path)


@pytest.mark.slow
def test_the_system_verilog_keeps_the_hierarchy_and_two_exports_fit_one_design(tandem, tmp_path):
    export(tandem, tmp_path, *SMALL)
    tool("verilator", "--lint-only", "-Wall", "mine.sv", folder=tmp_path)
    script = "read_slang -j 1 mine.sv; write_json mine.json"
    tool("yosys", "-p", script, folder=tmp_path)
    top = json.loads((tmp_path / "mine.json").read_text())["modules"]["mine"]
    assert "core.u_core.u_commit.u_decide.frame" in top["netnames"]

    tool("yosys", "-p", "read_verilog -lib mine.v; write_json flat.json", folder=tmp_path)
    flat = json.loads((tmp_path / "flat.json").read_text())["modules"]["mine"]
    shapes = [
        {name: (port["direction"], len(port["bits"])) for name, port in each["ports"].items()}
        for each in (top, flat)
    ]
    assert shapes[0] == shapes[1]

    source = (tmp_path / "mine.sv").read_text()
    assert ".DramBytes(1048576)" in source and "module mine_media_spi" not in source
    assert all(
        unit.startswith("mine") for unit in re.findall(r"(?m)^(?:module|package) (\w+)", source)
    )


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("NumPort=2", "NumPorts"),
        ("DramBytes=two", "not a number"),
        ("NumPorts=2.9", "not a whole number"),
        ("EpochCycles=300k", "not a whole number"),
        ("NumPorts=4294967298", "too large"),
        ("NumPorts=9", "NumPorts must be 1 to 8"),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_written(tandem, tmp_path, setting, message):
    assert message in export(tandem, tmp_path, setting, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["my core", "1st", "module", "always", "int"])
def test_a_name_that_is_not_an_identifier_is_refused(tandem, tmp_path, name):
    assert "--name" in export(tandem, tmp_path, name=name, status=2).stderr


def test_somebody_elses_file_is_not_overwritten(tandem, tmp_path):
    (tmp_path / "mine.h").write_text("int mine;\n")
    assert "not an earlier export" in export(tandem, tmp_path, status=2).stderr
    assert (tmp_path / "mine.h").read_text() == "int mine;\n"


def test_fusesoc_lints_the_same_sources(tmp_path):
    listed = re.findall(r"(?m)^ +- (rtl/.*)", (paths.ROOT / "tandem.core").read_text())
    assert [paths.ROOT / name for name in listed] == paths.rtl_sources()
    for name in ("tandem.core", "rtl", "firmware"):  # FuseSoC would search all of build/
        (tmp_path / name).symlink_to(paths.ROOT / name)
    fusesoc = Path(sys.executable).with_name("fusesoc")
    command = ["--cores-root", ".", "run", "--target", "lint", "tandem", "--NumPorts", "1"]
    tool(fusesoc, *command, folder=tmp_path)
    assert "-GNumPorts=1" in next(tmp_path.glob("build/**/*.vc")).read_text()
