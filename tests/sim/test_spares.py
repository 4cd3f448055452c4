"""Lines that wear out in `tandem run`, the capacity that a load needs, and format 2's images."""

import gzip
from pathlib import Path

import pytest

from tandem.config.nvm_format import Record, note_addresses
from tandem.results import SECONDS_A_YEAR

READ_BACK = "stream:window=persistent,size=32KiB,writes=0,requests=512"
FRAIL = ("size.nvm=64KiB", "nvm.endurance=150", "nvm.endurance_spread=0.2", "wear.region_lines=256")


def run(tandem, *arguments, settings=()):
    options = [part for each in settings for part in ("--set", each)]
    return tandem.runs(*arguments, *options, "--policy", "none")["none"]


def worn_out(tandem, spares, traffic="writes=0.7"):
    load = f"uniform:window=persistent,size=32KiB,{traffic}"
    settings = (*FRAIL, "wear.interval=4", f"wear.spares={spares}", "wear.until_worn=true")
    return run(tandem, load, "--device", "stt-mram", "--cycles", 10**7, settings=settings)


@pytest.mark.slow
def test_spares_outlive_weak_lines_for_as_long_as_projected(tandem):
    bare, spared = worn_out(tandem, 0), worn_out(tandem, "5%")
    assert (spared["wear"]["spares"], sum(spared["timeline"]["spares_used"])) == (13, 13)
    assert spared["wear"]["most_writes_to_a_slot"] > 1.2 * bare["wear"]["most_writes_to_a_slot"]
    for each in (bare, spared):
        wear = each["wear"]
        assert wear["worn_out"] and each["data_errors"] == 0 and wear["warning"] is None
        projected = wear["lifetime_years"] * SECONDS_A_YEAR * 300e6
        assert projected == pytest.approx(each["cycles"], rel=0.1)


@pytest.mark.slow
def test_repairs_add_little_to_the_longest_wait_of_a_flood(tandem):
    found = worn_out(tandem, "5%", "writes=1,gap=0")
    waits = found["tenants"][0]["write_latency_cycles"]
    assert found["wear"]["spares_used"] == 13 and waits["max"] < 3 * waits["p50"]


def test_a_run_ends_with_a_warning_when_the_spares_are_gone(tandem):
    settings = (*FRAIL, "wear.leveling=off", "wear.spares=2")
    result = run(tandem, "hammer:window=persistent,size=4KiB", "--cycles", 10**6, settings=settings)
    assert result["cycles"] < 200_000 and result["wear"]["spares_used"] == 2
    assert result["wear"]["warning"] == "the NVM wore out, which ended this run"


@pytest.mark.slow
def test_capacity_follows_the_write_rate_but_cannot_outgrow_a_hammer(tandem):
    even = run(tandem, "uniform:size=1MiB,requests=10000", settings=["wear.target_years=2"])
    wear, seconds = even["wear"], even["cycles"] / 300e6
    kevlar = wear["media_writes"]["host"] / seconds * 2 * SECONDS_A_YEAR / 1e7 * 256
    assert wear["capacity_for_target_bytes"] == pytest.approx(kevlar / wear["share_of_ideal"])
    years = 2 * 2**34 / wear["capacity_for_target_bytes"]
    assert wear["lifetime_years_at_16_gib"] == pytest.approx(years)

    wear = run(tandem, "hammer:window=persistent,requests=3000")["wear"]
    assert wear["capacity_for_target_bytes"] is None
    assert wear["lifetime_years_at_16_gib"] == wear["longest_years"] < 2 * wear["lifetime_years"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        (["wear.spares=many"], "expected 0 to 1024 media lines"),
        (["wear.spares=20%", "size.nvm=16MiB"], "comes to 13108 lines"),
        (["wear.spares=100", "size.nvm=64KiB"], "or lower wear.spares"),
        (["nvm.endurance_spread=0.6"], "less than or equal to 0.5"),
    ],
)
def test_spares_that_cannot_be_had_are_refused(tandem, settings, complaint):
    options = [part for each in settings for part in ("--set", each)]
    assert complaint in tandem("run", READ_BACK, *options, status=2).stderr


def test_an_image_of_format_version_2_opens_whole(tandem, tmp_path):
    """It was made by:

    tandem run stream:window=persistent,size=32KiB,writes=1,requests=6000 --policy none
        --set size.nvm=128KiB --set wear.interval=4 --set wear.region_lines=128
        --set wear.spares=40 --set nvm.endurance=60 --set nvm.endurance_spread=0.3 --save-nvm FILE
    """
    image = tmp_path / "nvm.img"
    image.write_bytes(gzip.decompress(Path(__file__).with_name("nvm-v2.img.gz").read_bytes()))
    result = run(tandem, READ_BACK, "--load-nvm", image)
    assert (result["reads_from_image"], result["data_errors"]) == (512, 0)
    assert (result["wear"]["spares"], result["wear"]["spares_used"]) == (40, 14)
    assert result["wear"]["lifetime_gap_moves"] == 1510


def test_a_converted_image_keeps_its_data_wear_and_poison(tandem, image):
    # The first line of the top frame, which is persistent page 0.
    cells = bytearray(image.read_bytes())
    for at in note_addresses(1):
        cells[at : at + 64] = Record(1, 9 * 16, 0).block()
    image.write_bytes(cells)
    before = run(tandem, READ_BACK, "--load-nvm", image)
    assert (before["reads_from_image"], before["wear"]["failed_accesses"]) == (508, 4)
    assert before["wear"]["spares"] == 0

    assert tandem("convert", image, "--out", image, "--spares", 4).stdout == f"Saved {image}\n"
    after = run(tandem, READ_BACK, "--load-nvm", image)
    assert (after["reads_from_image"], after["wear"]["failed_accesses"]) == (508, 4)
    assert (after["wear"]["spares"], after["wear"]["lifetime_gap_moves"]) == (4, 3000 // 4)
    assert "has 4 spares" in tandem("convert", image, "--out", image, status=2).stderr


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (
            lambda cells: cells,
            "with 64 spares it would hold 4 pages, and its persistent window has 8",
        ),
        (lambda cells: b"", "not an NVM image"),
        (lambda cells: cells[:-256], "it has 65,280 bytes"),
        (lambda cells: cells[:-20480] + bytes(20480), "may be torn or lost"),
    ],
)
def test_an_image_that_cannot_be_converted_is_left_alone(tandem, image, change, complaint):
    image.write_bytes(before := change(image.read_bytes()))
    assert complaint in tandem("convert", image, "--out", image, status=2).stderr
    assert image.read_bytes() == before and list(image.parent.iterdir()) == [image]
