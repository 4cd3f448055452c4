"""The ideal CPU: the same API as on the VexRiscv, but its hooks take no time."""

import json

import pytest

from faults import FAULTS, faulty

IDEAL = ["--set", "firmware.cpu=ideal"]
BUSY = ["uniform:size=1MiB,requests=3000,gap=0"] * 4


def logged(run):
    return [[int(word) for word in line["text"].split()] for line in run["firmware"]["log"]]


def test_it_sees_every_access_and_takes_no_time_over_them(tandem, policy):
    path = policy("""
        static uint32_t seen[2], wrong, slow;
        static volatile double work;
        static void start(void) { tandem_sample(1); }
        static void sample(const tandem_access_t* a) {
            const uint64_t begun = tandem_now();
            tandem_page_info_t info;
            for (int n = 0; n < 1000; ++n) work = work / 3 + n;
            tandem_page_info(a->page, &info);
            ++seen[a->write];
            wrong += info.in_nvm != a->in_nvm || info.tenant != a->tenant || tandem_swaps_pending();
            slow += tandem_now() != begun || begun - a->cycle > 20;
        }
        static void finish(void) { tandem_log("%u %u %u %u", seen[0], seen[1], wrong, slow); }
        TANDEM_POLICY(.start = start, .sample = sample, .finish = finish);""")
    late = "uniform:size=4KiB,requests=1,gap=3000000,writes=0"  # it ends the run, after the others
    none, run = tandem.json("run", *BUSY, late, "--policy", path, *IDEAL)["runs"]
    ((reads, writes, wrong, slow),) = logged(run)
    assert reads in (run["reads"] - 1, run["reads"]) and writes == run["writes"] > 3000
    assert (wrong, slow, run["firmware"]["events_lost"]) == (0, 0, 0)
    assert (run["firmware"]["cpu"], run["firmware"]["cpu_speed"]) == ("ideal", None)
    assert run["speedup"] == pytest.approx(1, abs=0.02) and run["reads"] == none["reads"]


@pytest.mark.slow
def test_it_is_told_of_a_page_what_the_vexriscv_is_told(tandem, policy):
    path = policy("""
        static void epoch(const tandem_epoch_t* e) {
            if (e->number == 1) tandem_swap(1, 14), tandem_pin(2);
            while (tandem_swaps_pending()) continue;
            for (tandem_page_t page = 0; page < 20 && e->number < 4; ++page) {
                tandem_page_info_t is;
                tandem_page_info(page, &is);
                tandem_log("%d %d %d %d %u %u", is.in_nvm, is.pinned, is.empty, is.tenant,
                           is.last.reads, is.last.writes);
            }
        }
        TANDEM_POLICY(.epoch = epoch);""")
    loads = ["uniform:size=32KiB,requests=300"] * 2 + ["uniform:size=4KiB,requests=1,gap=30000000"]
    options = ["run", *loads, "--policy", path, "--epoch", 200_000, "--set", "map.aged=true"]
    real, ideal = (logged(tandem.json(*options, *cpu)["runs"][1]) for cpu in ([], IDEAL))
    assert real == ideal and len(real) == 60
    assert {page[3] for page in real} == {0, 1, 255}
    assert sum(page[4] + page[5] for page in real[:20]) == 600


@pytest.mark.slow
def test_orders_take_no_time_and_are_carried_out_by_the_core(tandem, policy):
    path = policy("""
        static void epoch(const tandem_epoch_t* e) {
            if (e->number != 1) return;
            const uint64_t begun = tandem_now();
            for (tandem_page_t page = 0; page < 20; ++page) tandem_swap(page, 200 + page);
            tandem_log("%u %u", tandem_swaps_pending(), (unsigned)(tandem_now() - begun));
            while (tandem_swaps_pending()) tandem_sleep(10);
            tandem_log("%u", (unsigned)(tandem_now() - begun));
        }
        TANDEM_POLICY(.epoch = epoch);""")
    options = ["uniform:size=1MiB", "--cycles", 60_000, "--epoch", 10_000, "--policy", path]
    done = tandem("run", *options, *IDEAL)
    assert "firmware on the ideal CPU" in done.stdout
    run = tandem.json("run", *options, *IDEAL)["runs"][1]
    ordered, (cycles,) = logged(run)
    assert ordered == [20, 0] and run["swaps"] == 20 and cycles > 20 * 500


WORDS = {
    "null": "an access to 0x00000000",
    "constant": "an access to 0x20100",
    "overrun": "an access to 0x20204",
    "loop": "compute for 0.25 s",
    "recursion": "a stack overflow",
    "assert": "a failed assertion",
}


def fault_of(tandem, policy, body):
    path = faulty(policy, body)
    options = ["uniform:size=1MiB,requests=1500,gap=200", "--epoch", 10_000, "--policy", path]
    options += ["--set", "firmware.watchdog_cycles=50000", *IDEAL]
    none, run = json.loads(tandem("run", *options, "--json", status=2).stdout)["runs"]
    assert run["reads"] == none["reads"] and run["failure"] is None  # so the pause was lifted
    return run["firmware"]["fault"]


@pytest.mark.slow
@pytest.mark.parametrize("name", WORDS)
def test_a_fault_is_placed_and_memory_is_still_served(tandem, policy, name):
    body, kind, _ = FAULTS[name]
    fault = fault_of(tandem, policy, body)
    assert (fault["kind"], fault["function"]) == (kind, "culprit")
    assert WORDS[name] in fault["message"] and "mine.c:3" in fault["message"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("for (;;) tandem_now();", "loop"),
        ("for (;;) tandem_count_exactly(false);", "loop"),
        ("tandem_now(); if (one) culprit(); ++sink;", "stack"),
        ("((void (*)(void))(uintptr_t)(one << 8))(); ++sink;", "access"),
    ],
)
def test_so_is_one_that_ends_outside_the_policy(tandem, policy, body, kind):
    assert fault_of(tandem, policy, body)["kind"] == kind
