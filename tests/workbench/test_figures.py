"""`make figures`: what it measures again, what it keeps, and that the manual must match."""

import importlib
import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from benchmarks import data_file, fingerprint, parts
from benchmarks.lab import Lab
from benchmarks.parts import scaling
from benchmarks.runs import Run
from tandem.lib import paths
from tandem.lib.errors import TandemError

BLOCK = '<!-- [[[cog show("{}") ]]] -->\n<!-- [[[end]]] -->\n'


@pytest.fixture
def figures(tmp_path):
    """The command, on a data file, a manual and a journal of its own."""
    own = ["--data", tmp_path / "data.json", "--manual", tmp_path, "--journal", tmp_path / "runs"]

    def run(*arguments, status=(0,)):
        command = [sys.executable, "-m", "benchmarks", *own, *arguments]
        done = subprocess.run(command, cwd=paths.ROOT, capture_output=True, text=True)
        assert done.returncode in status and "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    return run


@pytest.mark.slow
def test_a_part_is_measured_once_into_the_manual_and_resumes(figures, tmp_path):
    def trial():
        return figures("saturation", "--fraction", "0.002", status=(1,))  # too short to gain

    def runs():
        return {file: file.stat().st_mtime_ns for file in (tmp_path / "runs").glob("*.json")}

    page, data = tmp_path / "README.md", tmp_path / "data.json"
    page.write_text(BLOCK.format("saturation"))
    assert "MISSED" in trial()
    first, made = data.read_text(), runs()
    lines = json.loads(first)["parts"]["saturation"]["data"]["none"]["lines"]
    assert f"| `none` | {lines:.3f} |" in page.read_text()
    assert len(made) == 5  # the baseline only once
    assert "saturation: up to date" in trial()
    assert "out of date" in figures("saturation", "--list")  # at its full length

    data.unlink()
    (unfinished := max(made, key=made.get)).unlink()
    assert "saturation: measuring" in trial()
    assert {file for file, time in runs().items() if time != made[file]} == {unfinished}
    assert data.read_text() == first


def test_the_check_finds_an_edited_figure_an_edited_plot_and_new_data(figures, tmp_path):
    def store(fresh):
        row = {"fresh": fresh, "aged": 0.1, "ceiling": 0.3, "bare": 0.05, "misses": 0.5}
        scale = dict.fromkeys(scaling.LOADS, dict.fromkeys(scaling.SPANS_MIB, row))
        entries = {"scale": {"hash": "of another core", "data": scale}}
        (tmp_path / "data.json").write_text(json.dumps({"version": 1, "parts": entries}))

    page, plot = tmp_path / "README.md", tmp_path / "docs" / "plots" / "scale.svg"
    page.write_text(BLOCK.format("scale") + BLOCK.format("soak"))
    store(0.2)
    figures("--write")
    figures("--check")
    assert "| zipf, reads | 67% (50%) |" in page.read_text()
    assert "not been measured yet: `make figures PARTS=soak`" in page.read_text()
    assert len(ElementTree.parse(plot).findall(".//{*}circle")) == 4 * 5 * 4  # loads, spans, curves

    for file in (page, plot):
        kept = file.read_text()
        file.write_text(kept.replace("0.2", "0.9").replace("67%", "97%"))
        assert figures("--check", status=(1,)).startswith(f"{file} does not match")
        file.write_text(kept)
    store(0.25)
    assert figures("--check", status=(1,)).count("does not match") == 2


@pytest.mark.parametrize(
    ("arguments", "data", "message"),
    [
        (["scael"], "", "unknown part 'scael'"),
        (["policies"], "", "policies was not measured: it needs the folder of public traces"),
        (["--traces", "nowhere"], "", "nowhere/grep-reduce0.tar.gz: No such file"),
        (
            ["--check"],
            "{\n<<<<<<< HEAD\n",
            "data.json: Invalid JSON: key must be a string at line 2",
        ),
        (["--check"], '{"version": 2, "parts": {}}', "data.json: version"),
    ],
)
def test_bad_input_is_named_in_one_line(figures, tmp_path, arguments, data, message):
    if data:
        (tmp_path / "data.json").write_text(data)
    assert message in figures(*arguments, status=(2,)).splitlines()[-1]


def test_a_step_is_taken_again_only_if_its_own_sources_change(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "ROOT", tmp_path)
    calls = []

    def take(work=calls.append):
        Lab(tmp_path / "runs", None, 1, None).step(["*.sv"], lambda: work(1))

    for name, expected in (("a.sv", 1), ("notes.md", 1), ("b.sv", 2)):
        (tmp_path / name).write_text(name)
        take()
        assert len(calls) == expected

    (tmp_path / "a.sv").write_text("before")
    with pytest.raises(TandemError, match=r"\*.sv has changed since the start"):
        take(lambda _: (tmp_path / "a.sv").write_text("meanwhile"))


def test_a_part_is_outdated_by_its_constants_and_helpers_but_not_by_its_table(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(parts, "__path__", [str(tmp_path)])
    original = (paths.ROOT / "benchmarks" / "parts" / "scaling.py").read_text()

    def code_after(old, new):
        assert old in original
        shutil.rmtree(tmp_path / "__pycache__", ignore_errors=True)
        (tmp_path / "edited.py").write_text(original.replace(old, new))
        importlib.invalidate_caches()
        sys.modules.pop("benchmarks.parts.edited", None)
        return fingerprint.of_code(importlib.import_module("benchmarks.parts.edited").scale.measure)

    unchanged = code_after("", "")
    assert code_after("{misses:.0%}", "{misses:.12%}") == unchanged
    assert code_after("CORES = 4", "CORES = 16") != unchanged
    assert code_after("gap=0", "gap=100") != unchanged


def test_only_a_run_with_a_policy_in_c_depends_on_the_firmware():
    def firmware(**options):
        return {each for each in Run((), 1, **options).sources() if each.startswith("firmware/")}

    assert not firmware(policy="adaptive")
    assert firmware(policy="rapp") - firmware(sharing="fair") == {"firmware/policies/rapp.c"}


def test_the_manual_shows_every_part_and_the_data_file_has_no_others():
    manual = "".join(page.read_text() for page in paths.ROOT.glob("docs/*.md"))
    assert [name for name in parts.every() if f'show("{name}")' not in manual] == []
    assert data_file.load(data_file.PUBLISHED).keys() <= parts.every().keys()
