"""The files that a run leaves, and the figures over time that they show."""

import csv
import hashlib
import itertools
import json
import re
import shlex
import shutil
import statistics

import pytest

import browser
from tandem import api
from tandem.lib import paths

HTML = "<img src=x onerror=console.error(1)><b>&amp;"
FORMULA = "=1+1;@SUM(A1)"


@pytest.fixture(scope="module")
def folder(tandem, skewed, tmp_path_factory):
    """A run with names that would do harm if they were taken for more than text."""
    home = tmp_path_factory.mktemp("report")
    for name in (HTML, FORMULA):
        shutil.copy(skewed, home / name)
    shutil.copy(paths.FIRMWARE / "examples" / "mine.c", home / f"{HTML}.c")
    options = ["--policy=queue", f"--policy={HTML}.c", "--epoch=10000", "--set=nvm.scheduler=fifo"]
    options += ["--no-alone", "--cycles=65000", "--set=nvm.banks=8", "--seed=7", "--out=out"]
    done = tandem("run", HTML, FORMULA, *options, cwd=home)
    assert done.stderr.splitlines()[-1] == "Saved out/report.html"
    return home / "out"


@pytest.fixture(scope="module")
def result(folder):
    return json.loads((folder / "results.json").read_text())


@pytest.mark.slow
def test_the_curves_add_up_to_the_runs_totals(result):
    for run in result["runs"]:
        timeline, histogram = run["timeline"], run["read_latency_histogram"]
        assert 64 <= len(timeline["cycle"]) <= 128 and timeline["cycle"][-1] == run["cycles"]
        assert sum(timeline["swaps"]) == run["swaps"]
        moved = [each["reads"] + each["writes"] for each in run["tenants"]]
        assert list(map(sum, timeline["tenant_lines"])) == moved
        assert sum(histogram["reads"]) == run["reads"]
        assert sum(run["wear_map"]["writes"]) == run["nvm_writes"]
        most = max(run["wear"][f"most_writes_to_a_{kind}"] for kind in ("slot", "record"))
        assert max(run["wear_map"]["most_writes_to_a_line"]) == most
        pairs = zip(histogram["cycles"], histogram["reads"], strict=True)
        upper = sum(cycles * reads for cycles, reads in pairs) / run["reads"]
        assert 1 <= upper / run["read_latency_cycles"]["mean"] <= 1.125
        lines = list(map(sum, zip(*timeline["tenant_lines"], strict=True)))
        hits = statistics.fmean([rate or 0 for rate in timeline["dram_hit_rate"]], lines)
        assert hits == pytest.approx(run["dram_hit_rate"], abs=0.01)


def test_the_models_prediction_is_its_formula_and_each_is_met_by_the_next_epoch():
    # One tier, whose reads come alone and take T: the model gives T (1 + load T).
    options = {"dram_share": 0, "cycles": 55000, "epoch": 10000, "quiet": True}
    run = api.run("hammer:writes=0,gap=4000", ["queue"], **options)
    model, pins = run.runs["queue"].data["model"], run.runs["queue"].read_latency_cycles["p50"]
    assert [cycle // 10000 for cycle in model["cycle"]] in ([0, 1, 2, 3, 4], [1, 2, 3, 4, 5])
    time, load = model["measured_cycles"][2], run.runs["queue"].reads / 55000
    assert pins - 8 <= time <= pins
    assert model["predicted_cycles"][3] == pytest.approx(time * (1 + load * time), rel=0.01)
    assert model["measured_cycles"][-1] is None and run.runs["none"].data["model"] is None


def test_the_recorded_command_repeats_the_run(tandem, folder, result):
    config = result["config"]
    assert (
        config["trace_info"][0]["sha256"]
        == hashlib.sha256((folder.parent / HTML).read_bytes()).hexdigest()
    )
    assert tandem.json(*shlex.split(config["command"])[1:], cwd=folder.parent) == result
    page = (folder / "report.html").read_text()
    for fact in (config["version"], config["sources_sha256"], config["trace_info"][0]["sha256"]):
        assert fact in page


def test_the_csv_has_the_figures_and_no_formula(folder, result):
    rows = list(csv.DictReader((folder / "results.csv").read_text().splitlines()))
    assert [float(row["speedup"]) for row in rows] == [run["speedup"] for run in result["runs"]]
    assert (rows[0]["cores.0.trace"], rows[0]["cores.1.trace"]) == (HTML, f"'{FORMULA}")
    steps = list(csv.DictReader((folder / "timeline.csv").read_text().splitlines()))
    assert sum(int(row["swaps"]) for row in steps) == sum(run["swaps"] for run in result["runs"])


def test_the_page_holds_no_name_as_markup_and_loads_nothing(folder):
    page = (folder / "report.html").read_text()
    assert "<img src=x" not in page and "&lt;img src=x" in page
    markup = re.sub(r"(?s)<script>.*?</script>", "", page)
    assert re.findall(r'(?:src|href)="(?!#|data:)', markup) == []


@pytest.mark.skipif(not browser.CHROMIUM, reason="Chromium is not on PATH")
def test_a_browser_draws_every_chart_without_an_error(folder):
    document, console = browser.visit(folder / "report.html")
    assert console == []
    body = re.sub(r"(?s)<script>.*?</script>", "", document)
    assert body.count("<figure>") == body.count('js-plotly-plot"') >= 17
    assert (
        "<img" not in body
        and ">&lt;img src=x onerror=console.error(1)&gt;&lt;b&gt;&amp;amp;.c</text>" in body
    )

    broken = folder / "broken.html"
    broken.write_text(
        (folder / "report.html").read_text().replace("Plotly.newPlot(place", "f(place")
    )
    assert "f is not defined" in browser.visit(broken)[1][0]


def test_a_page_can_be_made_again_from_its_results(tandem, folder, tmp_path):
    shutil.copy(folder / "results.json", tmp_path)
    tandem("report", tmp_path / "results.json")
    assert (tmp_path / "report.html").read_bytes() == (folder / "report.html").read_bytes()
    for text in (
        "{",
        "[]",
        '{"schema": 2, "config": 1, "runs": 1}',
        '{"schema": 1, "config": 1, "runs": 1}',
    ):
        (tmp_path / "bad.json").write_text(text)
        assert "bad.json: " in tandem("report", tmp_path / "bad.json", status=2).stderr


def test_each_run_gets_a_folder_of_its_own_unless_it_wants_none(tandem, tmp_path, monkeypatch):
    monkeypatch.delenv("TANDEM_RESULTS")
    for more in ([], [], ["--no-report"]):
        tandem("run", "uniform:requests=1,size=4KiB", "--policy=none", *more, cwd=tmp_path)
    assert (
        len(list(tmp_path.glob("results/*")))
        == len(list(tmp_path.glob("results/*/report.html")))
        == 2
    )


def test_a_run_that_hung_has_a_report_that_says_so(tandem, skewed, tmp_path):
    fault = ["--set=check.stall_nvm_at=100", "--set=check.watchdog_cycles=2000"]
    tandem("run", skewed, *fault, "--out", tmp_path, status=1)
    assert (
        "The design failed under none: tenant 0 is stuck" in (tmp_path / "report.html").read_text()
    )


def test_python_gives_the_commands_results(tandem, skewed, tmp_path):
    options = ["--policy=top:3", "--dram-share=1", "--cycles=9000", "--set=nvm.banks=4"]
    result = api.run(skewed, "top:3", dram_share=1, cycles=9000, settings={"nvm.banks": 4})
    assert result.data == tandem.json("run", skewed, *options)
    assert api.load(result.save(tmp_path).with_name("results.json")) == result
    assert [row["reads"] for row in result.rows()] == [run.reads for run in result.runs.values()]
    assert api.trace_info(skewed) == tandem.json("trace", "info", skewed)
    with pytest.raises(api.TandemError, match="cycles must be an int, not 1000000"):
        api.run(skewed, cycles=1e6)


def test_the_pages_figures_add_up_to_the_runs_totals(result):
    for run in result["runs"]:
        in_dram, in_nvm = (sum(map(sum, run["heat_map"][tier])) for tier in ("dram", "nvm"))
        assert in_dram + in_nvm == pytest.approx(run["reads"] + run["writes"], rel=0.01)
        assert in_dram / (in_dram + in_nvm) == pytest.approx(run["dram_hit_rate"], abs=0.005)
        moves = run["migrations"]
        assert moves["promotions"] + moves["demotions"] == pytest.approx(2 * run["swaps"], abs=2)
        spans = [b - a for a, b in itertools.pairwise([0, *run["timeline"]["cycle"]])]
        instructions = statistics.fmean(core["instructions"] for core in run["cores"])
        ipc = statistics.fmean(run["timeline"]["ipc"], spans)
        assert ipc * run["time_ns"] * 3.2 == pytest.approx(instructions, rel=1e-3)
        assert run["read_latency_ns"]["p99"] == pytest.approx(
            run["read_latency_cycles"]["p99"] / 0.3
        )


def test_cores_that_share_a_tenant_have_hit_rates_and_rows_of_their_own():
    loads = [f"hammer:size=4KiB,requests=200{more}" for more in [*[""] * 4, ",window=persistent"]]
    run = api.run(loads, "none", dram_share=1, quiet=True).runs["none"].data
    assert [core["dram_hit_rate"] for core in run["cores"]] == [1, 1, 1, 1, 0]
    assert [sum(row) for row in run["heat_map"]["nvm"]] == [0, 0, 0, 0, 200]


@pytest.mark.slow
@pytest.mark.parametrize(("period", "bounces"), [(1, 4), (12, 0)])
def test_a_move_bounces_if_it_undoes_one_of_the_last_ten_epochs(period, bounces, tmp_path):
    (tmp_path / "to_and_fro.c").write_text(f"""#include "tandem.h"
        static unsigned epochs;
        static void epoch(const tandem_epoch_t* ended) {{
            if (++epochs % {period} == 0 && epochs <= 3 * {period}) tandem_swap(0, 1);
        }}
        TANDEM_POLICY(.epoch = epoch);
    """)
    policy = tmp_path / "to_and_fro.c"
    done = api.run("uniform:size=8KiB", policy, baseline=policy, cycles=200_000, epoch=5000)
    moves = done.runs[str(policy)].data["migrations"]
    assert moves == {"promotions": 3, "demotions": 3, "bounces": bounces}
