"""The policy API, from C on the simulated CPU, against what the testbench measures."""

import json
from pathlib import Path

import pytest

from tandem.config.nvm_format import Record, note_addresses

SMALL = "zipf:size=1MiB,requests=20000"
BRIEF = [SMALL, "--cycles", 60_000, "--epoch", 20_000]


def run(tandem, path, *arguments, role="--policy"):
    more = ["--policy", "none", "--no-alone"] if role == "--sharing" else []
    return tandem.json("run", role, path, *more, *arguments)["runs"][-1]


@pytest.mark.parametrize("events", ["interrupt", "poll"])
def test_hooks_hear_of_every_epoch_tick_and_sampled_access(tandem, policy, events):
    path = policy("""
        static uint32_t epochs, accesses, ticks, reads, writes, disorder;
        static uint64_t last;
        static void start(void) { tandem_sample(1); tandem_tick_every(10000); }
        static void epoch(const tandem_epoch_t* e) {
            disorder += e->number != ++epochs || e->cycles != 50000;
            accesses += e->dram.accesses + e->nvm.accesses;
        }
        static void tick(void) { ++ticks; }
        static void sample(const tandem_access_t* a) {
            a->write ? ++writes : ++reads;
            disorder += a->cycle <= last || a->tenant != a->write;
            last = a->cycle;
        }
        static void finish(void) {
            tandem_log("%u %u %u %u %u %u", epochs, accesses, ticks, reads, writes, disorder);
        }
        TANDEM_POLICY(.start = start, .epoch = epoch, .tick = tick, .sample = sample,
                      .finish = finish);""")
    loads = [f"uniform:size=1MiB,requests=100,gap=20000,writes={writes}" for writes in (0, 1)]
    loads.append("uniform:size=4KiB,requests=1,gap=7000000,writes=0")  # keeps the run going
    result = run(tandem, path, *loads, "--epoch", 50_000, "--set", f"firmware.events={events}")
    epochs, accesses, ticks, reads, writes, disorder = map(
        int, result["firmware"]["log"][0]["text"].split()
    )
    assert (epochs, accesses, writes) == (result["cycles"] // 50_000, 200, 100)
    assert reads - 100 == disorder <= 1  # the third core's one read, if it was in time
    assert 0.6 * result["cycles"] / 10_000 < ticks <= result["cycles"] / 10_000


def test_a_policy_can_poll_for_thresholds_and_move_and_pin_pages(tandem, policy):
    path = policy("""
        static void start(void) { tandem_watch(40, 0); tandem_tick_every(2000); }
        static void tick(void) {
            tandem_access_t a;
            tandem_page_info_t before, after;
            if (!tandem_next_event(&a)) return;
            tandem_page_info(a.page, &before);
            tandem_swap(a.page, 0);
            while (tandem_swaps_pending()) tandem_sleep(100);
            tandem_pin(a.page);
            tandem_swap(a.page, 0);
            while (tandem_swaps_pending()) tandem_sleep(100);
            tandem_page_info(a.page, &after);
            tandem_log("%u %d %d %d %d", a.count, before.in_nvm, after.in_nvm, after.pinned,
                       after.now.reads > before.now.reads);
        }
        TANDEM_POLICY(.start = start, .tick = tick);""")
    load = ["hammer:size=64KiB,writes=0,requests=1000", "--placement", "nvm-first"]
    result = run(tandem, path, *load, "--cycles", 40_000)
    assert [line["text"] for line in result["firmware"]["log"]] == ["40 1 0 1 1"]
    assert (result["swaps"], result["firmware"]["refused"]["pinned_page"]) == (1, 1)


@pytest.mark.slow
def test_random_commands_are_refused_and_counted_and_harm_no_data(tandem):
    loads = [
        "uniform:size=256KiB,requests=9000",
        "uniform:size=32KiB,window=persistent,requests=900",
    ]
    options = ["--cycles", 200_000, "--epoch", 5000, "--set", "firmware.speed=6"]
    result = run(tandem, Path(__file__).with_name("hostile.c"), *loads, *options)
    firmware = result["firmware"]
    counted = {key.removeprefix("policy."): value for key, value in firmware["metrics"].items()}
    assert counted.pop("wrong_answers") == 0 and counted.pop("accepted") > 500
    assert firmware["refused"].pop("pinned_page") > 0
    assert firmware["refused"] == counted and min(counted.values()) > 0
    assert result["swaps"] > 20 and result["reads"] > 1000 and result["data_errors"] == 0


@pytest.mark.slow
def test_lost_events_are_counted_beyond_the_hardwares_16_bits(tandem, policy):
    path = policy("static void start(void) { tandem_sample(1); }\nTANDEM_POLICY(.start = start);")
    load = "hammer:size=4KiB,writes=0,gap=0,requests=70000"
    result = run(tandem, path, load, "--dram-share", 1)
    assert result["firmware"]["events_lost"] == 70_000 - 512


@pytest.mark.slow
def test_a_faster_cpu_takes_fewer_cycles_and_the_results_say_so(tandem, policy):
    path = policy("""
        static void start(void) {
            const uint64_t begun = tandem_now();
            for (volatile int i = 0; i < 4000; ++i) continue;
            tandem_metric("took", (double)(tandem_now() - begun));
        }
        TANDEM_POLICY(.start = start);""")
    slow, fast = (
        run(tandem, path, SMALL, "--cycles", 1000, "--set", f"firmware.speed={speed}")["firmware"]
        for speed in (1, 8)
    )
    assert slow["metrics"]["policy.took"] > 4000 * 5
    assert slow["metrics"]["policy.took"] / fast["metrics"]["policy.took"] == pytest.approx(8, 0.02)
    assert (slow["cpu_speed"], fast["cpu_speed"]) == (1, 8)
    shown = tandem("run", SMALL, "--policy", path, "--cycles", 1000, "--set", "firmware.speed=8")
    assert "at 8 times the controller's clock" in shown.stdout


@pytest.mark.slow
def test_a_sharing_policy_keeps_its_time_beside_a_busy_placement_policy(tandem, policy):
    busy = policy("""
        static void epoch(const tandem_epoch_t* e) {
            tandem_page_info_t info;
            for (int n = 0; n < 200; ++n) tandem_page_info(0, &info);
        }
        TANDEM_POLICY(.epoch = epoch);""")
    timely = policy(
        """
        static uint64_t last, longest;
        static void start(void) { tandem_tick_every(3000); }
        static void tick(void) {
            const uint64_t now = tandem_now();
            if (last && now - last > longest) longest = now - last;
            last = now;
        }
        static void finish(void) { tandem_metric("longest", (double)longest); }
        TANDEM_POLICY(.start = start, .tick = tick, .finish = finish);""",
        "timely.c",
    )
    arguments = [SMALL, "--cycles", 150_000, "--epoch", 20_000, "--sharing", timely, "--no-alone"]
    firmware = run(tandem, busy, *arguments)["firmware"]
    assert firmware["placement"]["cpu_share"] > 0.3 and firmware["placement"]["epochs_missed"] > 0
    assert 3000 <= firmware["metrics"]["sharing.longest"] < 2 * 3000  # the hook takes twelve ticks


def test_parameters_reach_the_policy_and_its_output_reaches_the_results(tandem, policy, tmp_path):
    policy(r"""
        #include <math.h>
        #include <stdio.h>
        TANDEM_INTEGER(count, 0, -5, 5, "A count.");
        TANDEM_REAL(ratio, 0.5, 0, 9, "A ratio.");
        TANDEM_PER_TENANT(each, 7, 0, 9, "For each.");
        static void start(void) {
            printf("%d %g", (int)count, sqrt(ratio));
            printf(" %g %g\n\"[red]\033\n", each[1], each[2]);
        }
        static void epoch(const tandem_epoch_t* e) {
            tandem_metric("number", e->number);
            tandem_metric("nothing", NAN);
            tandem_metric("no name", 1);
        }
        TANDEM_POLICY(.start = start, .epoch = epoch);""")
    file = tmp_path / "experiment.toml"
    file.write_text('version = 1\npolicies = ["mine.c"]\n[policy]\nratio = 2.25\neach = [1, 2]\n')
    arguments = ["run", *BRIEF, "--experiment", file, "--set", "policy.count=-3"]
    shown = tandem(*arguments, "--out", tmp_path).stdout
    assert '"[red]\\x1b' in shown
    firmware = json.loads((tmp_path / "results.json").read_text())["runs"][1]["firmware"]
    assert [line["text"] for line in firmware["log"]] == ["-3 1.5 2 7", '"[red]\033']
    assert firmware["parameters"] == {
        "policy.count": -3,
        "policy.ratio": 2.25,
        "policy.each": [1, 2, 7, 7],
    }
    (first, one), (second, two), *_ = firmware["series"]["policy.number"]
    assert (one, two) == (1, 2) and abs(first - 20_000) < 3000 and abs(second - 40_000) < 3000
    assert firmware["metrics"]["policy.nothing"] is None and firmware["refused"]["bad_value"] >= 2
    assert "A ratio." in tandem("list", "parameters", tmp_path / "mine.c").stdout


@pytest.mark.slow
def test_an_edit_builds_nothing_but_the_policy_and_runs_repeat_exactly(tandem, policy):
    code = 'static void start(void) { tandem_log("N"); }\nTANDEM_POLICY(.start = start);'
    arguments = ["run", *BRIEF, "--json", "--policy"]
    first = tandem(*arguments, policy(code))
    assert tandem(*arguments, policy(code)).stdout == first.stdout
    edited = tandem(*arguments, policy(code.replace('"N"', '"edited"')))
    assert "Building" not in edited.stderr and '"text": "edited"' in edited.stdout


@pytest.mark.parametrize("enabled", [False, True])
def test_a_policy_empties_pages_only_if_it_may(tandem, policy, enabled):
    path = policy("""
        static void epoch(const tandem_epoch_t* e) {
            if (e->number != 1) return;
            const uint32_t before = tandem_pages_in_use();
            uint32_t emptied = 0;
            for (tandem_page_t page = 0; page < 16; ++page) {
                emptied += tandem_empty(page) == TANDEM_OK;
            }
            tandem_page_info_t info;
            tandem_page_info(15, &info);
            tandem_log("%u %u %u %u", before, emptied, tandem_pages_in_use(), info.empty);
        }
        TANDEM_POLICY(.epoch = epoch);""")
    options = ["--cycles", 60_000, "--epoch", 20_000, "--set", f"firmware.may_empty={enabled}"]
    result = run(tandem, path, "uniform:size=64KiB,writes=0", *options)
    assert result["firmware"]["log"][0]["text"] == ("16 16 0 1" if enabled else "16 0 16 0")
    assert result["data_errors"] == 0


def test_a_page_that_a_policy_has_emptied_can_be_written_again(tandem, policy):
    path = policy("""
        static void start(void) { tandem_empty(0); }
        static void finish(void) { tandem_log("%u", tandem_pages_in_use()); }
        TANDEM_POLICY(.start = start, .finish = finish);""")
    result = run(tandem, path, "zipf:size=16KiB,requests=500", "--set", "firmware.may_empty=true")
    assert (result["firmware"]["log"][0]["text"], result["failure"]) == ("4", None)


@pytest.mark.parametrize("enabled", [False, True])
def test_a_policy_finds_poison_and_clears_it_only_if_enabled(tandem, policy, image, enabled):
    cells = bytearray(image.read_bytes())
    for at in note_addresses(1):  # line 3 of frame 8 of 10, which is persistent page 1
        cells[at : at + 64] = Record(1, 8 * 16 + 3, 0).block()
    image.write_bytes(cells)
    path = policy("""
        static void start(void) {
            tandem_poison_t found;
            const uint32_t before = tandem_poison(&found, 1);
            const bool cleared = tandem_clear_poison(&found) == TANDEM_OK;
            const tandem_health_t health = tandem_health();
            tandem_log("%u %x %u %u %u %u", before, found.page, found.offset, found.bytes, cleared,
                       tandem_poison(NULL, 0));
            tandem_log("%u %u %u", health.spares, health.life_percent, health.worn_out);
        }
        TANDEM_POLICY(.start = start);""")
    options = ["--load-nvm", image, "--set", f"firmware.may_empty={enabled}"]
    options += ["--set", "nvm.endurance=100"]
    load = "stream:window=persistent,size=32KiB,writes=0,requests=512"
    result = run(tandem, path, load, *options)
    poison, health = (line["text"] for line in result["firmware"]["log"])
    assert poison == f"1 80000001 768 256 {enabled:d} {not enabled:d}"
    assert (result["wear"]["failed_accesses"], result["data_errors"]) == (0 if enabled else 4, 0)
    # A quarter of the 750 moves or more, at 13 for each percent: 100 writes x 64 lines / 5 / 100.
    assert health in [f"0 {percent} 0" for percent in range(750 // 4 // 13, 750 // 2 // 13)]


@pytest.mark.slow
@pytest.mark.parametrize("exactly", [0, 1])
def test_counts_are_sampled_under_overload_unless_a_policy_wants_them_exact(
    tandem, policy, exactly
):
    path = policy(f"""
        static void start(void) {{ tandem_count_exactly({exactly}); }}
        static void finish(void) {{ tandem_log("%u", tandem_count_sampling()); }}
        TANDEM_POLICY(.start = start, .finish = finish);""")
    loads = ["uniform:size=64MiB,gap=0,writes=0"] * 4
    result = run(tandem, path, *loads, "--cycles", 60_000, "--dram-share", 1)
    assert (int(result["firmware"]["log"][0]["text"]) == 1) == bool(exactly)
    assert (result["counts"]["left_out"] == 0) == bool(exactly)


@pytest.mark.slow
@pytest.mark.parametrize("cpu", ["vexriscv", "ideal"])
def test_a_policy_allocates_for_every_page_of_a_gigabyte(tandem, policy, cpu):
    path = policy("""
        static void start(void) {
            const uint32_t pages = tandem_system()->volatile_pages;
            uint64_t *first = tandem_allocate(pages, 8), *second = tandem_allocate(pages, 8);
            first[pages - 1] = 5;
            tandem_log("%u %d", pages, (int)(first[0] + second[0] + second[pages - 1]));
        }
        TANDEM_POLICY(.start = start);""")
    sizes = ["--set", "size.nvm=1100MiB", "--set", "wear.leveling=off"]
    result = run(tandem, path, SMALL, "--cycles", 2000, *sizes, "--set", f"firmware.cpu={cpu}")
    pages, total = map(int, result["firmware"]["log"][0]["text"].split())
    assert pages > 1 << 18 and total == 0 and result["firmware"]["cpu"] == cpu
    assert 0 <= result["firmware"]["allocated_bytes"] - 16 * pages < 64


@pytest.mark.slow
def test_an_epoch_gives_each_tiers_reads_and_writes_apart(tandem, policy):
    path = policy("""
        static void show(const tandem_tier_t* t) {
            tandem_log("%u %f %u %f %u %f", t->accesses, t->mean_cycles, t->reads.count,
                       (double)t->reads.cycles / t->reads.count, t->writes.count,
                       (double)t->writes.cycles / t->writes.count);
        }
        static void epoch(const tandem_epoch_t* e) {
            if (e->number == 1) show(&e->dram), show(&e->nvm);
        }
        TANDEM_POLICY(.epoch = epoch);""")
    loads = ["uniform:size=1MiB,requests=600,gap=500", "uniform:size=4KiB,requests=1,gap=9000000"]
    result = run(tandem, path, *loads, "--epoch", 100_000)
    dram, nvm = ([float(w) for w in line["text"].split()] for line in result["firmware"]["log"])
    for accesses, mean, reads, read_mean, writes, write_mean in (dram, nvm):
        assert reads + writes == accesses
        assert (reads * read_mean + writes * write_mean) / accesses == pytest.approx(mean, abs=0.02)
    assert abs(dram[4] + nvm[4] - result["writes"]) <= 1 and dram[0] + nvm[0] == 600
    assert dram[5] < 10 < 20 < dram[3] < 40 < 70 < nvm[3]  # DRAM's writes are posted
