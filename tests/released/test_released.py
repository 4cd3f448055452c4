"""What was written for release 0.1.0, or stored by it, still works. tests/sim has its NVM image.

That release's sources come from git. It made the two results in this folder with:

    tandem run zipf:size=256KiB,requests=2000 uniform:size=64KiB,window=persistent,requests=500
        --policy mine.c --sharing limit --set sharing.shares=0.5,0.5 --cycles 20000 --epoch 5000
    tandem sweep grid.toml
"""

import gzip
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from systemrdl.compiler import RDLCompiler
from systemrdl.node import FieldNode

from marks import slow_but_for
from tandem import api
from tandem.lib import paths

RELEASE = "3d50470"
HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    archive = subprocess.run(["git", "archive", RELEASE], cwd=paths.ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the release's commit")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    (folder / "mine.c").write_bytes((folder / "firmware/examples/mine.c").read_bytes())
    manual = "".join(page.read_text() for page in folder.glob("docs/*.md"))
    for text, name in re.findall(r"(?s)```toml\n(# (\S+)\n.*?)```", manual):
        (folder / name).write_text(text)
    return folder


def stored(name):
    return json.loads(gzip.decompress((HERE / f"{name}.json.gz").read_bytes()))


def keys(value, path=""):
    if isinstance(value, list):
        return {key for each in value for key in keys(each, path)}
    inner = value.items() if isinstance(value, dict) else ()
    return {path}.union(*(keys(each, f"{path}.{key}") for key, each in inner))


def test_a_result_opens_whole_and_gives_a_report(tandem, tmp_path):
    old, file = stored("results"), tmp_path / "results.json"
    file.write_text(json.dumps(old))
    tandem("report", file)
    assert "mine.c" in (tmp_path / "report.html").read_text()
    result = api.load(file)
    assert [row["speedup"] for row in result.rows()] == [run["speedup"] for run in old["runs"]]
    result.save(tmp_path / "again")
    assert json.loads((tmp_path / "again/results.json").read_text()) == old


def test_its_command_with_its_policy_gives_all_of_its_keys(tandem, released):
    old = stored("results")
    new = tandem.json(*shlex.split(old["config"]["command"])[1:], cwd=released)
    assert keys(old) - keys(new) == set()
    assert new["runs"][1]["swaps"] > 0


def test_a_sweep_gives_all_of_its_keys(tandem, tmp_path):
    new = tandem.json("sweep", HERE / "grid.toml", "--out", tmp_path)
    assert keys(stored("sweep")) - keys(new) == set()


def test_the_manuals_experiment_and_device_files_are_read(tandem, released):
    options = ["--experiment", "flood.toml", "--device", "mine.toml", "--cycles", 5000]
    runs = tandem.runs(*options, "--set", "trace.limit=100000", "--no-alone", cwd=released)
    assert runs["queue"]["tenants"][1]["writes"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["queue", "rapp", "kevlar", "limit", "fair", "proportional"])
def test_its_policies_run(tandem, released, name):
    kind = "--policy" if name in ("queue", "rapp", "kevlar") else "--sharing"
    options = [kind, released / f"firmware/policies/{name}.c", "--no-alone", "--epoch", 20_000]
    run = tandem.json("run", *["zipf:size=1MiB"] * 2, *options, "--cycles", 100_000)["runs"][-1]
    assert run["firmware"]["fault"] is None and run["reads"] > 0


@pytest.mark.parametrize(
    "top", slow_but_for(["tandem_axi"], ["tandem", "tandem_axi", "tandem_litedram"])
)
def test_a_design_that_sets_every_parameter_and_wires_every_pin_elaborates(released, top, tmp_path):
    """It has that top's own header, and today's top begins with the same parameters."""
    text = re.sub(r"//.*", "", (released / "rtl" / f"{top}.sv").read_text())
    header = text[text.index("module") : text.index("\n);") + 3].replace(top, "old_design", 1)
    parameters = re.findall(r"parameter [^=]*?(\w+) +=", header)
    pins = re.findall(r"(?m)^ +(?:in|out)put .*?(\w+),? *$", header)
    today = re.findall(r"parameter [^=]*?(\w+) +=", (paths.RTL / f"{top}.sv").read_text())
    assert today[: len(parameters)] == parameters
    overrides = ", ".join(f".{name}({name})" for name in parameters)
    instance = f"{top} #({overrides}) u_top (.{', .'.join(pins)});"
    (tmp_path / "old_design.sv").write_text(f"{header}\n{instance}\nendmodule\n")
    command = ["verilator", "--lint-only", "-Wall", "-Wno-UNUSEDPARAM", "--top-module"]
    command += ["old_design", "-F", paths.RTL / "tandem.f", tmp_path / "old_design.sv"]
    subprocess.run(command, env=paths.tool_environment(), check=True)


def test_no_field_of_a_register_has_moved(released):
    def fields(root):
        compiler = RDLCompiler()
        compiler.compile_file(str(root / "rtl/regs/tandem.rdl"))
        nodes = compiler.elaborate().top.descendants(unroll=True)
        return {
            (node.get_path(), node.parent.absolute_address, node.lsb, node.is_sw_writable)
            for node in nodes
            if isinstance(node, FieldNode)
        }

    assert fields(released) - fields(paths.ROOT) == set()


def test_make_has_all_of_its_targets(released):
    def targets(root):
        return set(re.findall(r"(?m)^([a-z-]+):", (root / "Makefile").read_text()))

    assert {"run", "test"} <= targets(released) <= targets(paths.ROOT)
