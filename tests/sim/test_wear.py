"""Wear, lifetime, energy and NVM images in `tandem run`."""

import gzip
import struct
import zlib

import pytest

from tandem.results import SECONDS_A_YEAR

NONE = ("--policy", "none")
HAMMER = "hammer:window=persistent"

READ_BACK = "stream:window=persistent,size=32KiB,writes=0,requests=512"


def settings(*assignments):
    return [part for assignment in assignments for part in ("--set", assignment)]


def run(tandem, *arguments):
    return tandem.runs(*arguments, *NONE)["none"]


@pytest.mark.slow
def test_media_writes_are_counted_by_cause(tandem):
    workloads = ("zipf:size=1MiB,requests=8000", f"{HAMMER},size=4KiB,requests=500")
    top = tandem.runs(*workloads, "--policy", "top:20", "--epoch", 20_000)["top:20"]
    wear, writes = top["wear"], top["wear"]["media_writes"]
    assert sum(writes.values()) == top["nvm_writes"]
    assert writes["swaps"] == pytest.approx(16 * top["swaps"], rel=0.05) and top["swaps"] > 20
    assert 500 < writes["host"] < top["writes"]
    moves = (writes["host"] + writes["swaps"]) // 100
    assert moves - 1 <= writes["records"] <= writes["gap_moves"] <= moves
    assert wear["write_amplification"] == top["nvm_writes"] / writes["host"]


def test_leveling_spreads_a_hammered_line_over_its_region(tandem):
    def wear(leveling):
        options = ("--cycles", 100_000, "--device", "reram", "--set", f"wear.leveling={leveling}")
        return run(tandem, f"{HAMMER},size=1MiB,requests=100", *options)["wear"]

    off, plain, randomized = map(wear, ("off", "plain", "randomized"))
    seconds = 1e6 / off["media_writes"]["host"] * 100_000 / 300e6
    assert off["first_failure_years"] * SECONDS_A_YEAR == pytest.approx(seconds)
    assert off["lifetime_years"] * SECONDS_A_YEAR == pytest.approx(65 * seconds, rel=1e-5)
    assert off["share_of_ideal"] == pytest.approx(65 * 256 / off["capacity_bytes"], rel=1e-5)
    assert off["one_percent_failed_years"] is off["first_record_failed_years"] is None
    for leveled in (plain, randomized):
        assert leveled["first_failure_years"] > 1000 * off["first_failure_years"]
        assert leveled["first_failure_years"] < leveled["one_percent_failed_years"]
        assert leveled["lifetime_years"] < leveled["first_record_failed_years"]
        assert leveled["warning"] is None


@pytest.mark.slow
@pytest.mark.parametrize("workload", [HAMMER, "zipf:window=persistent,writes=1,skew=2"])
def test_the_projection_matches_a_run_to_wear_out(tandem, workload):
    # 4.5 of the hammer's stays wear out a slot: docs/wear.md says why not a whole number.
    small = settings("size.nvm=16KiB", "nvm.endurance=1500", "wear.interval=20")
    options = (f"{workload},size=8KiB,requests=20000", "--device", "stt-mram", *small)
    projected = run(tandem, *options, "--cycles", 60_000)["wear"]["lifetime_years"]
    worn = run(tandem, *options, "--cycles", 10**7, "--set", "wear.until_worn=true")
    assert worn["wear"]["most_writes_to_a_record"] < 1500 <= worn["wear"]["most_writes_to_a_slot"]
    assert projected * SECONDS_A_YEAR * 300e6 == pytest.approx(worn["cycles"], rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("workload", "warning"),
    [
        (f"{HAMMER},requests=200", "rests on 200 writes to the region"),
        ("uniform:writes=0,requests=200", "no write reached"),
        ("hop:window=persistent,period=3000,requests=12000", "has not settled"),
    ],
)
def test_too_few_writes_give_a_warning(tandem, workload, warning):
    options = (f"{workload},size=256KiB", "--device", "reram", *settings("wear.region_lines=128"))
    assert warning in tandem("run", *options, *NONE).stdout


def test_a_device_that_does_not_wear_is_not_leveled_and_has_no_lifetime(tandem):
    result = tandem.json("run", "uniform:size=1MiB,requests=2000", "--device", "cxl", *NONE)
    wear = result["runs"][0]["wear"]
    assert result["config"]["settings"]["wear.leveling"] == "off"
    assert wear["lifetime_years"] is wear["share_of_ideal"] is wear["warning"] is None
    assert wear["media_writes"]["host"] > 0 == wear["media_writes"]["gap_moves"]


def test_energy_follows_the_bits_that_each_medium_moved(tandem):
    # Each of 64 media lines is opened once, and written four times.
    workload = "stream:window=persistent,size=16KiB,writes=1,requests=256"
    energy = run(tandem, workload, "--set", "wear.leveling=off")["energy"]
    assert energy["nvm_joules"] == pytest.approx(2048 * (64 * 2.47 + 256 * 16.88) * 1e-12)
    energy = run(tandem, "stream:size=4KiB,writes=0,requests=1000", "--dram-share", 1)["energy"]
    assert energy["total_joules"] == pytest.approx(1000 * 512 * 4.4e-12, rel=0.01)  # and the table


def test_persistent_data_and_wear_totals_go_from_run_to_run(tandem, tmp_path):
    image = tmp_path / "nvm.img"
    write = READ_BACK.replace("writes=0", "writes=1")
    first = run(tandem, write, "zipf:size=64KiB,requests=2000", "--save-nvm", image)
    assert image.stat().st_size == first["wear"]["capacity_bytes"]
    assert first["reads_from_image"] is None
    both = ("--load-nvm", image, "--save-nvm", image, "--seed", 2)
    second = run(tandem, READ_BACK, "uniform:size=64KiB,requests=2000", *both)
    assert (second["reads_from_image"], second["data_errors"]) == (512, 0)
    assert second["wear"]["lifetime_gap_moves"] > first["wear"]["lifetime_gap_moves"] > 5
    assert run(tandem, READ_BACK, "--load-nvm", image)["reads_from_image"] == 512
    assert [path.name for path in tmp_path.iterdir()] == ["nvm.img"]


def test_an_image_of_format_version_1_opens_whole(tandem, image, tmp_path):
    result = run(tandem, READ_BACK, "--load-nvm", image, "--save-nvm", tmp_path / "copy")
    assert (result["reads_from_image"], result["data_errors"]) == (512, 0)
    assert (result["wear"]["regions"], result["wear"]["lifetime_gap_moves"]) == (4, 3000 // 4)


def test_a_changed_mapping_would_not_pass_for_whole(tandem, image):
    cells = bytearray(image.read_bytes())
    for at in (0, 1024):
        resealed(cells, at, 64, 45, cells[at + 45] ^ 0xFF)
    image.write_bytes(cells)
    assert run(tandem, READ_BACK, "--load-nvm", image)["reads_from_image"] < 256


def test_saving_replaces_nothing_but_a_writable_image(tandem, image, tmp_path):
    (trace := tmp_path / "trace").write_text("1 0\n")
    (loop := tmp_path / "loop").symlink_to(loop)
    image.chmod(0o400)
    for path, complaint in [
        (trace, "would replace"),
        (loop, "symbolic links"),
        (image, "read-only"),
        (tmp_path / "results.json", "--out may need that name"),
    ]:
        assert (
            complaint
            in tandem("run", trace, "--out", tmp_path, "--save-nvm", path, status=2).stderr
        )
    assert trace.read_text() == "1 0\n"
    image.chmod(0o600)
    run(tandem, trace, "--save-nvm", image)
    assert (image.stat().st_size, image.stat().st_mode & 0o777) == (256 << 10, 0o600)


def test_a_run_that_was_to_wear_out_says_if_it_did_not(tandem):
    options = ("--cycles", 1000, *settings("wear.until_worn=true"))
    assert "no line wore out" in run(tandem, f"{HAMMER},size=4KiB", *options)["wear"]["warning"]


@pytest.mark.slow
def test_a_weight_that_changes_no_rank_changes_no_swap(tandem):
    options = ("uniform:size=2MiB,writes=1,requests=20000", "--epoch", 50_000, "--cycles", 150_000)
    options += ("--policy", "queue")
    plain, weighted = (tandem.runs(*options, *settings(f"swap.write_weight={n}")) for n in (1, 8))
    assert plain["queue"]["swaps"] == weighted["queue"]["swaps"]


def resealed(cells, at, size, offset, value):
    cells[at + offset] = value
    struct.pack_into("<I", cells, at + size - 4, zlib.crc32(cells[at : at + size - 4]))
    return cells


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda cells: b"", "not an NVM image"),
        (lambda cells: gzip.compress(cells), "unpack it first"),
        (lambda cells: cells[:40], "both superblocks"),
        (lambda cells: cells[:-256], "it has 65,280 bytes, but its device 65,536"),
        (lambda cells: resealed(cells, 0, 64, 8, 3), "its format is version 3"),
        (lambda cells: resealed(cells, 1024, 64, 8, 3), "its format is newer"),
        (lambda cells: resealed(resealed(cells, 0, 64, 10, 6), 0, 64, 17, 4), "have 64 bytes"),
        (lambda cells: resealed(cells, 0, 64, 11, 40), "impossible values"),
        (lambda cells: cells[:-20480] + bytes(20480), "gap records are damaged"),
    ],
)
def test_a_bad_image_is_refused_and_left_alone(tandem, image, change, complaint):
    image.write_bytes(before := change(bytearray(image.read_bytes())))
    result = tandem("run", READ_BACK, "--load-nvm", image, "--save-nvm", image, status=2)
    assert complaint in result.stderr
    assert image.read_bytes() == before and list(image.parent.iterdir()) == [image]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (settings("wear.interval=5"), "formatted with other"),
        (settings("size.nvm=128KiB"), "formatted with other"),
        (["uniform:size=1MiB"], "the NVM holds 10 pages of data, and this run needs 136"),
        ([HAMMER], "the workloads need 4,104 persistent pages"),
    ],
)
def test_a_run_that_does_not_fit_its_image_is_refused(tandem, image, options, complaint):
    assert complaint in tandem("run", READ_BACK, *options, "--load-nvm", image, status=2).stderr


def test_a_run_that_fails_does_not_replace_the_image(tandem, image):
    before = image.read_bytes()
    options = ("--load-nvm", image, "--save-nvm", image, *settings("check.corrupt_nvm_at=100"))
    assert "wrong data" in tandem("run", READ_BACK, *options, status=1).stderr
    assert image.read_bytes() == before
