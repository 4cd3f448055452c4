"""Saved placements, and the weighted regions of a trace."""

import json
import random
import re

import pytest

from tandem import api


def run(traces, policies="adaptive", **options):
    done = api.run(traces, policies, quiet=True, **{"epoch": 40_000} | options)
    return {name: each.data for name, each in done.runs.items()}


def steady_trace(folder, reads):
    """Each read comes with 50 instructions. Of 300 pages, 40 take most of them."""
    rng = random.Random(1)
    pages = [n if n < 300 else rng.randrange(rng.choice([300, *[40] * 9])) for n in range(reads)]
    path = folder / "steady.trace"
    path.write_text("".join(f"49 {(299 - p) * 0x7000 + rng.randrange(4096)}\n" for p in pages))
    return path


@pytest.fixture(scope="module")
def steady(tmp_path_factory):
    return steady_trace(tmp_path_factory.mktemp("steady"), 20_000)


@pytest.fixture(scope="module")
def saved(steady):
    """After the first half."""
    path = steady.with_name("half.json")
    run(steady, instructions=500_000, dram_share=0.25, save_placement=path)
    return path


def regions(folder, trace, **values):
    values = {"trace": str(trace), "length": 100_000, "simpoints": [2], "weights": [1]} | values
    lines = [f"{key} = {json.dumps(value)}" for key, value in values.items()]
    (folder / "r.toml").write_text("\n".join(["version = 1", *lines]))
    return folder / "r.toml"


@pytest.mark.slow
def test_a_resumed_run_is_within_2_percent_of_the_one_that_went_on(tmp_path):
    """Each half is 15 epochs: the first settles, and the second outlasts its cold caches."""
    trace, half, saved = steady_trace(tmp_path, 90_000), 2_250_000, tmp_path / "map.json"
    went_on = run(
        regions(tmp_path, trace, warmup=half, length=half, simpoints=[1]), dram_share=0.25
    )
    run(trace, instructions=half, save_placement=saved, dram_share=0.25)
    resumed = run(trace, placement=saved, settings={"trace.skip": half})
    assert resumed["adaptive"]["cycles"] == pytest.approx(went_on["adaptive"]["cycles"], rel=0.02)
    assert resumed["none"]["cycles"] < 0.85 * went_on["none"]["cycles"]  # so it was warm


@pytest.mark.parametrize("channels", [1, 2])
def test_a_placement_that_nothing_moves_is_saved_as_it_was_loaded(
    steady, saved, channels, tmp_path
):
    """The run touches only some of its pages."""
    options = {"placement": saved, "save_placement": tmp_path / "again.json", "channels": channels}
    run(steady, "none", settings={"trace.skip": 50_000, "trace.limit": 5000}, **options)
    assert (tmp_path / "again.json").read_text() == saved.read_text()


@pytest.mark.slow
def test_the_saved_map_has_the_hot_pages_in_dram_and_each_in_its_channel(steady, tmp_path):
    maps = {}
    for policy in ("none", "adaptive"):
        options = {
            "channels": 2,
            "instructions": 600_000 if policy != "none" else 1,
            "dram_share": 0.25,
        }
        run(steady, policy, save_placement=tmp_path / "map.json", **options)
        (space,) = json.loads((tmp_path / "map.json").read_text())["spaces"]
        maps[policy] = dict(zip(space["pages"], space["frames"], strict=True))
    assert all(maps["none"][page] % 2 == frame % 2 for page, frame in maps["adaptive"].items())
    hot = [sum(each[7 * page] < 75 for page in range(260, 300)) for each in maps.values()]
    assert hot[0] < 20 and hot[1] > 30


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (r"\]\}\]\}", "", "this is no whole placement"),
        ("tandem placement", "other", "not a file that --save-placement wrote"),
        ('"version": 1', '"version": 2', "its version is 2; this release reads 1"),
        (r'"frames": \[\d+', '"frames": [-1', r"spaces\.0\.frames\.0: .*greater than"),
        (r'"frames": \[\d+, (\d+)', r'"frames": [\1, \1', "a frame of its own"),
        (r'"pages": \[0, ', '"pages": [', "each page should come once, with one frame"),
        ('"page_bytes": 4096', '"page_bytes": 8192', "needs --set map.page_bytes=8192"),
        ('"footprint_bytes": ', '"footprint_bytes": ' + "9" * 400, "footprint_bytes: .*less than"),
        (
            r"\]\}\]",
            ']}, {"core": 0, "trace": "", "pages": [], "frames": []}]',
            "a core comes twice",
        ),
        ('"core": 0', '"core": 1', r"address spaces of cores \[1\], not \[0\]"),
    ],
)
def test_a_bad_placement_is_refused(steady, saved, pattern, replacement, message, tmp_path):
    (tmp_path / "bad.json").write_text(re.sub(pattern, replacement, saved.read_text()))
    with pytest.raises(api.TandemError, match=f"bad.json.*{message}"):
        run(steady, placement=tmp_path / "bad.json")


def test_a_placement_for_another_run_is_refused_and_no_other_file_is_replaced(
    steady, saved, skewed
):
    for traces, options, message in [
        (steady, {"placement": saved, "dram_share": 0.5}, "has 75 pages of DRAM, and --dram-share"),
        (
            skewed,
            {"placement": saved},
            "saved with .*steady.trace on core 0, and lacks 200 of the 200",
        ),
        (steady, {"save_placement": steady}, "--save-placement would replace"),
        (steady, {"placement": "frist-touch"}, "did you mean 'first-touch'"),
    ]:
        with pytest.raises(api.TandemError, match=message):
            run(traces, **options)


def test_a_saved_placement_keeps_the_mirrors_frames_and_each_pages_tier(tmp_path):
    """The policy moves a page from DRAM into the frame of an empty one."""
    (tmp_path / "out.c").write_text("""#include "tandem.h"
        static void start(void) { tandem_swap(0, 20); }
        TANDEM_POLICY(.start = start);
    """)
    loads = ["uniform:size=16KiB,requests=300", "uniform:size=64KiB,requests=9,window=persistent"]
    options = {"quiet": True, "placement": "first-touch", "save_placement": tmp_path / "map.json"}
    first = api.run(loads, tmp_path / "out.c", **options).data["config"]
    (space,) = json.loads((tmp_path / "map.json").read_text())["spaces"]
    assert sorted(space["frames"]) == [0, 2, 3, 4]
    second = api.run(loads, "none", placement=tmp_path / "map.json", quiet=True).data["config"]
    assert first["mirror_bytes"] == second["mirror_bytes"] == 32 << 10


def test_a_region_that_is_cut_short_keeps_its_weight(tmp_path):
    """Its loads come ten times as often."""
    lines = [f"{gap} {n * 64}" for n, gap in enumerate([999] * 100 + [99] * 100)]
    (tmp_path / "t").write_text("\n".join(lines))
    (got,) = run(regions(tmp_path, "t", simpoints=[0, 1], weights=[1, 1]), "none").values()
    assert [each["length"] for each in got["regions"]] == [100_000, 10_000]
    cycles_an_instruction = sum(1 / each["ipc"] for each in got["regions"]) / 2
    assert 1 / got["cores"][0]["ipc"] == pytest.approx(cycles_an_instruction, rel=0.005)


def test_a_region_plays_just_its_own_instructions(tmp_path):
    """Only the loads from the 2,500th instruction to the 5,000th have writebacks."""
    lines = (f"74 {n * 64}" + f" {n * 64}" * (2500 <= 75 * n + 74 < 5000) for n in range(100))
    (tmp_path / "t").write_text("\n".join(lines))
    for point, reads, writes in [(0, 33, 0), (1, 33, 33), (2, 34, 0)]:
        (got,) = run(regions(tmp_path, "t", length=2500, simpoints=[point]), "none").values()
        assert (got["cores"][0]["instructions"], got["reads"], got["writes"]) == (
            2500,
            reads,
            writes,
        )


def test_the_result_is_the_weighted_mean_of_simpoints_regions(tandem, steady, tmp_path):
    (tmp_path / "t.simpoints").write_bytes(b"\xef\xbb\xbf7 1\r\n0 0\r\n\r\n3 2\r\n")
    (tmp_path / "t.weights").write_text("0.1 0\n0.3 2\n6e-1 1")
    path = regions(tmp_path, steady, warmup=200_000, simpoints="t.simpoints", weights="t.weights")
    base, own = tandem.runs(path, "--epoch=40000", "--dram-share=0.25").values()
    parts = [(x["start"], x["warmup"], round(x["weight"], 9)) for x in own["regions"]]
    assert parts == [(0, 0, 0.1), (300_000, 200_000, 0.3), (700_000, 200_000, 0.6)]

    def mean(run, key):
        return sum(each["weight"] * each[key] for each in run["regions"])

    assert own["speedup"] == pytest.approx(mean(base, "cycles") / mean(own, "cycles"), rel=1e-3)
    assert own["swaps"] == round(mean(own, "swaps"))
    assert own["dram_hit_rate"] == pytest.approx(mean(own, "dram_hit_rate"), abs=1e-3)
    assert own["regions"][0]["speedup"] < own["speedup"] and own["timeline"] is None


@pytest.mark.parametrize(
    ("values", "simpoints", "message"),
    [
        ({"length": 0}, "", r"r.toml:3: length: 0 is not valid"),
        (
            {"simpoints": [1, 1], "weights": [1, 1]},
            "",
            "r.toml:4: simpoints: interval 1 comes twice",
        ),
        ({"simpoints": [1, 2]}, "", "r.toml:4: simpoints: cluster 1 has no weight"),
        ({"simpoints": [0.5]}, "", "0.5 is not the number of an interval"),
        ({"weights": [-1]}, "", "r.toml:5: weights: -1 should be a number from 0"),
        ({"weights": [0]}, "", "no region has any weight"),
        ({"simpoints": [10]}, "", "a region starts at 1,000,000, but the trace ends at 1,000,000"),
        ({"simpoints": "s"}, "1 0\n2\n", "s:2: expected two numbers"),
        ({"simpoints": "s"}, "1 0\nnan 1\n", "s:2: 'nan' should be a number"),
        ({"simpoints": "s"}, "1 0\n2 0\n", "s:2: cluster 0 comes twice"),
        ({"simpoints": "none"}, "", "none: No such file"),
        ({"weights": ""}, "", "weights: '' is not the name of a file"),
    ],
)
def test_a_bad_region_file_is_refused(steady, values, simpoints, message, tmp_path):
    (tmp_path / "s").write_text(simpoints)
    with pytest.raises(api.TandemError, match=message):
        run(regions(tmp_path, steady, **values))


def test_regions_go_with_nothing_else_that_says_what_to_run(steady, tmp_path):
    path = regions(tmp_path, steady)
    for traces, options in [([path, "zipf"], {}), (path, {"cycles": 9}), (path, {"warmup": 9})]:
        with pytest.raises(api.TandemError, match=r"r\.toml (says what to run|has regions)"):
            run(traces, **options)
