"""A seeded slice of the power-cut campaign. `campaign.py` runs all of it."""

import pytest

import campaign
from campaign import jobs
from marks import slow_but_for


@pytest.fixture(scope="session")
def bench():
    return campaign.bench(print)


def counts_of(bench, runs):
    result = campaign.run(bench, runs)
    assert not result.failures, "\n".join(result.failures)
    return result.counts


def test_random_cuts_lose_nothing(bench):
    counts = counts_of(bench, jobs("cuts", range(40), cuts=25))
    assert counts["cuts"] == 1000
    moments = ["format", "ordered_format", "recovery", "recovery_again", "repair", "move", "swap"]
    moments += ["loan", "marking"]
    tears = ["write", "record", "superblock", "note"]
    wanted = [
        "plain_resets",
        "spares_used",
        "lines_lost",
        *(f"in_{m}" for m in moments),
        *(f"tore_{t}" for t in tears),
    ]
    assert [name for name in wanted if counts[name] == 0] == []


def test_a_seed_replays_its_run(bench):
    runs = jobs("cuts", [100], cuts=10)
    assert counts_of(bench, runs) == counts_of(bench, runs)


def test_an_nvm_that_answers_early_loses_bytes(bench):
    failures = campaign.run(bench, jobs("cuts", range(4), cuts=25, lie=1)).failures
    assert any("wrong data" in failure for failure in failures), failures


@pytest.mark.parametrize("move", slow_but_for(["ordinary"], campaign.MOVES))
def test_a_cut_anywhere_in_a_gap_move_loses_nothing(bench, move):
    counts = counts_of(bench, jobs("move", [campaign.MOVES.index(move)], move=move, stride=6))
    assert counts["contended_cycles"] > 0
    assert counts["tore_record"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("device", campaign.FORMATS)
def test_a_cut_anywhere_in_a_format_leaves_a_usable_device(bench, device):
    seed = campaign.FORMATS.index(device)
    counts = counts_of(bench, jobs("format", [seed], device=device, stride=30))
    assert counts["tore_superblock"] > 0
    assert counts["tore_record"] > 0


@pytest.mark.parametrize("device", slow_but_for(["used"], campaign.SLEEPERS))
def test_a_part_that_wakes_at_any_access_loses_nothing(bench, device):
    seed = campaign.SLEEPERS.index(device)
    counts = counts_of(bench, jobs("wake", [seed], device=device, stride=40))
    assert counts["woke_in_time"] > 0
    assert counts["woke_too_late"] > 0


def test_one_foreign_byte_near_either_end_keeps_a_device_from_being_written(bench):
    counts = counts_of(bench, jobs("foreign", [0], stride=60))
    assert counts["refused"] > 50
    assert counts["formatted"] > 0


def test_a_part_that_is_smaller_than_the_core_thinks_is_refused(bench):
    assert counts_of(bench, jobs("small", [0], stride=6))["refused"] > 10


@pytest.mark.slow
def test_one_damaged_byte_gives_the_right_data_or_a_refusal(bench):
    counts = counts_of(bench, jobs("bytes", [0], stride=30))
    assert counts["correct"] > counts["repaired"] > 0


@pytest.mark.slow
def test_a_damaged_byte_does_not_undo_the_recovery_from_a_torn_record(bench):
    assert counts_of(bench, jobs("torn", range(2), stride=40))["correct"] > 0


def test_any_one_lost_line_of_records_or_superblocks_is_survived(bench):
    counts = counts_of(bench, jobs("lines", [0], stride=8))
    assert counts["correct"] > counts["poisoned"] > 0


@pytest.mark.parametrize("spares", [0, 1])
@pytest.mark.parametrize("alike", [0, 1])
def test_two_lost_records_give_no_older_data(bench, spares, alike):
    counts = counts_of(bench, jobs("newest", [0], spares=spares, alike=alike))
    assert counts["poisoned"] >= counts["correct"] >= 5


@pytest.mark.parametrize(
    ("story", "device"), [(s, d) for s, devices in campaign.STORIES.items() for d in devices]
)
def test_what_a_bad_line_costs(bench, story, device):
    assert counts_of(bench, jobs("bad_line", [1], story=story, device=device))["stories"] == 1


@pytest.mark.parametrize("dead_note", [None, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("repair", slow_but_for(["worn"], campaign.REPAIRS))
def test_a_cut_anywhere_in_a_repair_loses_nothing(bench, repair, dead_note):
    runs = jobs("repair", [1], repair=repair, dead_note=dead_note, stride=15)
    assert counts_of(bench, runs)["tore_note"] > 0


@pytest.mark.parametrize("step", slow_but_for(["free"], campaign.BORROWING))
def test_a_cut_anywhere_in_a_mirror_or_a_loan_loses_and_leaks_nothing(bench, step):
    assert counts_of(bench, jobs("borrow", [1], step=step, stride=40))["tore_write"] > 0


@pytest.mark.slow
def test_an_nvm_that_answers_early_loses_a_mark(bench):
    failures = campaign.run(bench, jobs("borrow", range(3), step="free", lie=1, stride=5)).failures
    assert failures
