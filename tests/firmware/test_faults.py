"""Policies that do not build, or go wrong as they run."""

import json

import pytest

from faults import FAULTS, faulty
from marks import slow_but_for

LOAD = ["uniform:size=1MiB,requests=9000,gap=200", "--epoch", 10_000]
WATCHDOG = ["--set", "firmware.watchdog_cycles=50000"]


def failed(tandem, path, cycles=100_000):
    done = tandem("run", *LOAD, *WATCHDOG, "--cycles", cycles, "--policy", path, "--json", status=2)
    return json.loads(done.stdout)["runs"], done.stderr


@pytest.mark.parametrize("name", slow_but_for([*FAULTS][:3], FAULTS))
def test_a_fault_is_placed_and_memory_is_still_served(tandem, policy, name):
    body, kind, words = FAULTS[name]
    (none, run), message = failed(
        tandem, faulty(policy, body), 120_000 if kind == "loop" else 40_000
    )
    fault = run["firmware"]["fault"]
    assert (fault["kind"], fault["function"]) == (kind, "culprit")
    assert words in message and "in culprit(), mine.c:3" in message and "epoch hook" in message

    # It had paused the tenant for good, so these reads show that its limits were lifted.
    free_cycles = 10_000 + 0.7 * (run["cycles"] - fault["cycle"])
    assert run["reads"] > none["reads"] * free_cycles / run["cycles"]
    assert run["data_errors"] == 0 and run["failure"] is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hook", "body"),
    [
        ("start", "for (;;) tandem_sleep(100);"),
        ("finish", "for (;;) tandem_sleep(100);"),
        ("epoch", "for (;;) tandem_swaps_pending();"),
    ],
)
def test_a_loop_is_found_before_the_start_and_after_the_end_of_a_run(tandem, policy, hook, body):
    (_, run), message = failed(tandem, faulty(policy, body, hook), 12_000)
    assert run["firmware"]["fault"]["kind"] == "loop" and f"the {hook} hook" in message
    assert run["reads"] > 100


def test_more_memory_than_there_is_stops_the_policy_at_its_start(tandem, policy):
    path = faulty(policy, "tandem_allocate(1 << 20, 1 << 12); ++sink;", "start")
    _, message = failed(tandem, path, 2000)
    assert "more than the 268,435,456 bytes" in message and "mine.c:3" in message


def test_a_jump_into_nothing_names_its_caller(tandem, policy):
    _, message = failed(tandem, faulty(policy, "((void (*)(void))(one << 8))(); ++sink;"), 20_000)
    assert "at 0x00000100, outside the code; last call" in message and "in culprit()" in message


def test_a_policy_that_shuts_out_the_watchdog_is_still_found(tandem, policy):
    path = faulty(policy, 'tandem_pause(0, 0); __asm__("csrci mstatus, 8"); for (;;) ++sink;')
    patience = ["--set", "check.watchdog_cycles=5000", "--cycles", 20_000]
    message = tandem("run", *LOAD, *WATCHDOG, *patience, "--policy", path, status=2).stderr
    assert "no longer answers" in message and "in culprit()" in message


@pytest.mark.slow
def test_a_policy_that_holds_a_tenant_for_ever_ends_the_run_but_hides_no_hang(tandem, policy):
    options = [*LOAD, "--set", "check.watchdog_cycles=10000", "--policy", faulty(policy, "")]
    assert "the policy throttles it" in tandem("run", *options, status=2).stderr
    options = [
        "uniform:size=1MiB",
        *options,
        "--set",
        "check.stall_nvm_at=15000",
        "--cycles",
        60_000,
    ]
    assert "mine.c: tenant 1 is stuck" in tandem("run", *options, status=1).stderr


def test_a_hook_may_sleep_for_ever(tandem, policy):
    path = faulty(policy, "tandem_pause(0, 0); for (;;) tandem_sleep(3000);")
    runs = tandem.runs(*LOAD, *WATCHDOG, "--cycles", 100_000, "--policy", path)
    assert runs[str(path)]["firmware"]["fault"] is None


VALID = 'TANDEM_INTEGER(pairs, 1, 0, 9, "");\nTANDEM_POLICY(0);'


@pytest.mark.parametrize(
    ("code", "options", "words"),
    [
        ("int f(void) { return pairz; }", [], ["mine.c:2:22", "undeclared identifier 'pairz'"]),
        ("TANDEM_POLICY(.epock = 0);", [], ["mine.c:2", "epock"]),
        ("void g(void); TANDEM_POLICY(.tick = g);", [], ["does not link", "undefined symbol: g"]),
        ("int x;", [], ["has no TANDEM_POLICY"]),
        ("char table[200000];\n" + VALID, [], ["take 200,004 bytes", "firmware.ram is 131,072"]),
        (VALID, ["--set", "policy.pair=1"], ["did you mean 'policy.pairs'"]),
        (VALID, ["--set", "sharing.pairs=1"], ["no policy of this run has that parameter"]),
        (VALID, ["--set", "policy.pairs=10"], ["a whole number from 0 to 9"]),
        (VALID, ["--set", "policy.pairs=1.5"], ["a whole number"]),
        (VALID, ["--sharing", "limit", "--set", "sharing.shares=1,nan"], ["'nan' is not valid"]),
        (VALID, ["--sharing", "limit", "--set", "tenant.0.limit=0.5"], ["not both"]),
        (VALID, ["--sharing", "fiar"], ["did you mean 'fair'"]),
        (VALID, ["--policy", "fair"], ["use --sharing fair"]),
        (VALID, ["--policy", "absent.c"], ["absent.c: No such file"]),
    ],
)
def test_a_bad_policy_or_parameter_is_explained_before_any_trace_is_read(
    tandem, policy, code, options, words
):
    message = tandem("run", *LOAD, "--policy", policy(code), *options, status=2).stderr
    assert all(each in message for each in words) and "Reading" not in message, message


def test_warnings_are_shown_every_time(tandem, policy):
    path = policy("static void epoch(const tandem_epoch_t* e) {}\nTANDEM_POLICY(0);")
    for _ in range(2):
        assert "unused function 'epoch'" in tandem("list", "parameters", path).stderr
