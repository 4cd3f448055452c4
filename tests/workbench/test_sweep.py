"""Sweeps, on local cores and on a Dask cluster, and what becomes of them when something dies."""

import csv
import json
import os
import re
import shutil
import signal
import statistics
import sys

import psutil
import pytest

from tandem import api
from tandem.lib import paths
from tandem.sweep import grid
from tandem.sweep.statistics import critical_value

GRID = """version = 1
policies = ["queue"]
cycles = {cycles}
epoch = 5000

[sweep]
traces = ["t.trace", ["t.trace", "zipf:size=1MiB,requests=2000"]]
seed = [1, 2, 3]
"""


def experiment(folder, skewed, text=None, cycles=30_000):
    shutil.copy(skewed, folder / "t.trace")
    (folder / "grid.toml").write_text(text or GRID.format(cycles=cycles))
    return folder / "grid.toml"


def files(folder):
    found = (
        each
        for each in folder.rglob("*")
        if each.is_file() and each.name not in (".lock", ".experiment")
    )
    return {str(each.relative_to(folder)): each.read_bytes() for each in found}


@pytest.fixture(scope="module")
def local(tandem, skewed, tmp_path_factory):
    path = experiment(tmp_path_factory.mktemp("sweep"), skewed)
    tandem("sweep", path, "--out", path.with_name("out"))
    return path, path.with_name("out")


def test_each_point_is_its_run_and_the_means_are_over_seeds(tandem, local):
    path, out = local
    summary = json.loads((out / "sweep.json").read_text())
    points = [json.loads((out / each["file"]).read_text()) for each in summary["points"]]
    same = [path.with_name("t.trace"), "--cycles=30000", "--epoch=5000", "--seed=2"]
    assert len(points) == 6 and points[1] == tandem.json("run", *same, "--policy=queue")

    speedups = [each["runs"][1]["speedup"] for each in points[:3]]
    mean = summary["means"][1]
    assert (mean["at"], mean["policy"], mean["seeds"]) == ({"traces": "t.trace"}, "queue", 3)
    half = 4.303 * statistics.stdev(speedups) / 3**0.5
    assert mean["speedup"] == pytest.approx({"mean": sum(speedups) / 3, "ci95": half}, rel=1e-3)
    counts = [len(list(csv.DictReader((out / f"{name}.csv").open()))) for name in ("runs", "means")]
    assert counts == [12, 4]
    assert api.sweep(path, out, quiet=True).data == summary


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042)])
def test_students_t_is_that_of_the_tables(freedom, t):
    assert critical_value(freedom) == pytest.approx(t, abs=5e-4)


def test_a_point_is_known_by_the_contents_of_its_files(skewed, tmp_path):
    path = experiment(tmp_path, skewed, 'version = 1\ntraces = "t.trace"\npolicies = "p.c"')
    keys = set()
    for name, text in [("p.c", '#include "p.h"'), ("p.h", "1"), ("p.h", "2"), ("t.trace", "1 2")]:
        (tmp_path / name).write_text(text)
        keys.add(grid.points(path)[0].key)
    assert len(keys) == 4 and grid.points(path)[0].key in keys


def test_options_and_settings_of_every_kind_can_be_axes(skewed, tmp_path):
    axes = 'device = ["pcm", "cxl"]\nmap.page_bytes = [4096, 8192]\n"tenant.0.limit" = [0.5, 1]'
    text = f'version = 1\ntraces = "zipf"\n[sweep]\npolicies = ["top:1", "queue"]\n{axes}'
    points = grid.points(experiment(tmp_path, skewed, text))
    last = points[-1].request.experiment()
    assert (len(points), len(last.policies), last.device) == (8, 2, "cxl")
    assert (last.settings.map.page_bytes, last.settings.tenants[0].limit) == (8192, 1)


THOUSAND = list(range(1000, 2000))
BAD_GRIDS = {
    "sead = [1]": ":4: sweep.sead: unknown key; did you mean 'seed'",
    "seed = 1": ":4: sweep.seed: it should be a list",
    "seed = []": ":4: sweep.seed: it should be a list",
    'seed = [1, "x"]': ":4: sweep.seed: 'x' is not valid",
    "seed = [1, 1]": ": seed=1 and seed=1 are the same experiment",
    "nvm.banks = [4, 3]": ":4: sweep.nvm.banks: '3' is not valid",
    'device = ["pcm", "optain"]': ": at device=optain: unknown device 'optain'; did you mean",
    'traces = ["a"]': ":4: sweep.traces: traces is also given outside",
    "[swep]\nseed = [1]": ":4: swep: unknown table; did you mean 'sweep'",
    f"seed = {THOUSAND}\nepoch = {THOUSAND}": ": the grid has 1,000,000 points, and may have",
}


@pytest.mark.parametrize("axes", BAD_GRIDS, ids=lambda axes: axes[:30])
def test_a_bad_grid_is_refused_before_anything_runs(axes, skewed, tmp_path):
    path = experiment(tmp_path, skewed, f'version = 1\ntraces = ["zipf"]\n[sweep]\n{axes}')
    with pytest.raises(api.TandemError, match=f"grid.toml{BAD_GRIDS[axes]}"):
        api.sweep(path, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_namesakes_do_not_share_their_default_folder(tmp_path):
    files = [tmp_path / name / "twin.toml" for name in "aba"]
    for each in files:
        each.parent.mkdir(exist_ok=True)
        each.write_text('version = 1\ntraces = "uniform:requests=1,size=4KiB"\npolicies = "none"')
    folders = [api.sweep(each, quiet=True).report.parent.name for each in files]
    assert folders == ["twin", "twin-2", "twin"]


def whole_points(out):
    return [json.loads(each.read_text()) for each in out.glob("points/*.json")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "number",
    [signal.SIGINT, signal.SIGKILL],
    ids=lambda each: each.name,
)
def test_an_interrupted_sweep_leaves_nothing_behind_and_resumes(
    tandem, local, family, tmp_path, number
):
    path, out = local[0], tmp_path / "out"
    sweep = family.start(tandem.path, "sweep", path, "--out", out, "--jobs=1")
    family.wait_for(lambda: whole_points(out) and family.members("tandem_sim"))
    os.killpg(sweep.pid, number)
    _, complaints = sweep.communicate()
    if number == signal.SIGINT:
        assert sweep.returncode == 130 and "Traceback" not in complaints
        assert family.members("tandem") == family.members("python") == []
    family.wait_for(lambda: not family.members())
    assert list(family.scratch.iterdir()) == []
    done = len(whole_points(out))
    assert 0 < done == len(files(out / "points")) < 6
    assert all(map(json.loads, files(out).values()))

    again = tandem("sweep", path, "--out", out).stderr
    assert f"of which {done} are done" in again and again.count("/6] ") == 6 - done
    assert files(out) == files(local[1])


@pytest.mark.slow
def test_a_run_that_dies_costs_only_its_own_point(tandem, local, family, tmp_path):
    path, out = local[0], tmp_path / "out"
    shutil.copytree(local[1], out)
    for each in sorted(out.glob("points/*"))[:2]:
        for key in next(x for x in grid.points(path) if x.key == each.stem).run_keys.values():
            (out / "runs" / f"{key}.json").unlink()
        each.unlink()
    sweep = family.start(tandem.path, "sweep", path, "--out", out, "--jobs=1")
    family.wait_for(lambda: family.members("tandem_sim"))[0].kill()
    assert "ended by signal 9" in sweep.communicate()[1] and sweep.returncode == 2
    assert len(whole_points(out)) == 5
    tandem("sweep", path, "--out", out)
    assert files(out) == files(local[1])


def cluster(family, folder):
    """A scheduler and two workers of one thread, on loopback."""
    address, dask = folder / "scheduler.json", [sys.executable, "-m", "dask"]
    common = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    family.start(*dask, "scheduler", *common, "--port=0", "--scheduler-file", address)
    family.wait_for(lambda: address.exists() and address.read_text().endswith("}"))
    options = [*common, "--no-nanny", "--nthreads=1", "--scheduler-file", address]
    return address, [family.start(*dask, "worker", *options) for _ in range(2)]


def test_a_cluster_gives_the_local_results_even_when_a_worker_is_killed(
    tandem, local, family, tmp_path
):
    address, workers = cluster(family, tmp_path)
    sweep = family.start(
        tandem.path, "sweep", local[0], "--out", tmp_path / "out", "--scheduler", address
    )

    def is_simulating():
        below = psutil.Process(workers[0].pid).children(recursive=True)
        return set(below) & set(family.members("tandem_sim"))

    family.wait_for(is_simulating)
    workers[0].kill()
    complaints = sweep.communicate()[1]
    assert sweep.returncode == 0, complaints
    assert files(tmp_path / "out") == files(local[1])


@pytest.mark.slow
def test_ctrl_c_stops_the_clusters_runs_too(tandem, skewed, family, tmp_path):
    address, _ = cluster(family, tmp_path)
    path = experiment(tmp_path, skewed, cycles=10**12)
    sweep = family.start(
        tandem.path, "sweep", path, "--out", tmp_path / "out", "--scheduler", address
    )
    family.wait_for(lambda: len(family.members("tandem_sim")) == 2)
    assert (
        "another sweep is at work"
        in tandem("sweep", path, "--out", tmp_path / "out", status=2).stderr
    )
    sweep.send_signal(signal.SIGINT)
    assert "Traceback" not in sweep.communicate()[1] and sweep.returncode == 130
    family.wait_for(lambda: not list(family.scratch.glob("tandem-*")), 30)
    assert family.members("tandem_sim") == [] and files(tmp_path / "out") == {}


@pytest.mark.slow
def test_two_runs_at_once_share_one_build_even_after_one_was_killed_in_it(
    tandem, skewed, family, tmp_path
):
    def start():
        return family.start(tandem.path, "trace", "info", skewed, TANDEM_CACHE=str(tmp_path / "c"))

    first = start()
    family.wait_for(lambda: family.members("cc1plus"))
    first.kill()
    family.wait_for(lambda: not family.members(), 3)  # the compiler would take longer to finish

    answers = [each.communicate() for each in [start(), start()]]
    assert answers[0][0] == answers[1][0] and "6,000" in answers[0][0]
    assert sorted("Building" in log for _, log in answers) == [False, True]


@pytest.mark.slow
def test_adding_or_editing_a_policy_runs_only_that_one(skewed, tmp_path):
    """A kept run is marked, so it shows whether it was made again."""
    text = 'version = 1\ntraces = "t.trace"\ncycles = 20000\nepoch = 5000\npolicies = {}'
    shutil.copy(paths.FIRMWARE / "examples" / "mine.c", tmp_path)

    def runs(policies, out="out"):
        path = experiment(tmp_path, skewed, text.format(json.dumps(policies)))
        return api.sweep(path, tmp_path / out, quiet=True).rows

    def mark():
        for file in (tmp_path / "out/runs").iterdir():
            file.write_text(file.read_text().replace('"data_errors": 0', '"data_errors": 7'))

    runs(["queue"])
    mark()
    rows = runs(["mine.c", "queue"])
    assert [row.pop("data_errors") for row in rows] == [7, 0, 7]
    assert all(
        a.items() <= b.items() for a, b in zip(rows, runs(["mine.c", "queue"], "anew"), strict=True)
    )
    mark()
    (tmp_path / "mine.c").write_text((tmp_path / "mine.c").read_text() + "\n")
    assert [row["data_errors"] for row in runs(["mine.c", "queue"])] == [7, 0, 7]


@pytest.mark.slow
def test_a_sweep_has_geometric_means_and_draws_lines_over_sizes(skewed, tmp_path):
    axes = 'traces = ["t.trace", "zipf:size=1MiB"]\ndram_size = ["512KiB", "64KiB"]'
    text = f'version = 1\npolicies = "top:4"\ncycles = 15000\nepoch = 3000\n[sweep]\n{axes}'
    done = api.sweep(experiment(tmp_path, skewed, text), tmp_path / "out", quiet=True)
    speedups = [row["speedup"] for row in done.rows if row["policy"] == "top:4"]
    expected = [(speedups[n] * speedups[n + 2]) ** 0.5 for n in (0, 1)]
    across = done.data["geometric_means"]
    assert [each["speedup"]["mean"] for each in across[1::2]] == pytest.approx(expected)
    assert across[0]["swaps"]["mean"] is None  # the baseline has none

    figures = json.loads(re.search(r"const figures = (.*);", done.report.read_text())[1])
    bars = next(each["data"][1] for each in figures if "type" in each["data"][0])
    assert bars["x"] == ["t.trace", "zipf:size=1MiB", "geometric mean"]
    assert bars["y"] == pytest.approx([speedups[0], speedups[2], expected[0]])
    line = figures[0]["data"][1]
    assert (line["x"], line["y"]) == ([64 << 10, 512 << 10], pytest.approx(expected[::-1]))


@pytest.mark.slow
def test_a_workload_without_results_leaves_no_geometric_mean(tandem, skewed, tmp_path):
    (tmp_path / "bad").write_text("not a trace")
    axes = 'traces = ["t.trace", "zipf:size=1MiB", "bad"]'
    path = experiment(tmp_path, skewed, f"version = 1\ncycles = 2000\n[sweep]\n{axes}")
    tandem("sweep", path, "--out", tmp_path / "out", status=2)
    across = json.loads((tmp_path / "out/sweep.json").read_text())["geometric_means"]
    assert [each["speedup"]["mean"] for each in across] == [None, None]
