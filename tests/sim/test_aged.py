"""Runs that start with no page in its home frame."""

import subprocess

import pytest

from small_programs import program

AGED = ("--set", "map.aged=true")


def pages_by_frame(dram, nvm, seed):
    command = [program("aged_frames"), f"dram={dram}", f"nvm={nvm}", f"seed={seed}"]
    return [int(page) for page in subprocess.check_output(command).split()]


@pytest.mark.parametrize(
    ("dram", "nvm", "crossings"),
    [(500, 300, 0), (2, 2, 0), (0, 9, 0), (9, 0, 0), (1, 9, 2), (9, 1, 2), (1, 1, 2)],
)
def test_every_page_leaves_home_and_only_a_lone_page_its_tier(dram, nvm, crossings):
    for seed in range(5):
        pages = pages_by_frame(dram, nvm, seed)
        assert sorted(pages) == list(range(dram + nvm))
        assert all(page != frame for frame, page in enumerate(pages))
        assert sum((page < dram) != (n < dram) for n, page in enumerate(pages)) == crossings


def test_the_core_finds_and_swaps_the_pages_of_an_aged_table(tandem):
    policies = ("--policy", "top:10", "--policy", "adaptive", "--epoch", 4000)
    loads = ("zipf:size=512KiB,requests=2000", "uniform:size=64KiB,window=persistent,requests=100")
    fresh = tandem.runs(*loads, "--policy", "none")["none"]
    aged = tandem.runs(*loads, *policies, *AGED)
    assert aged["none"]["dram_hit_rate"] == fresh["dram_hit_rate"]
    assert aged["none"]["cycles"] != fresh["cycles"]
    assert all(run["data_errors"] == 0 for run in aged.values())
    assert aged["top:10"]["swaps"] > 10 and aged["adaptive"]["swaps"] > 0


def test_an_aged_table_leaves_an_images_data_in_its_place(tandem, image):
    reader = "stream:window=persistent,size=32KiB,writes=0,requests=512"
    arguments = (reader, "uniform:size=16KiB,requests=500", "--load-nvm", image, *AGED)
    run = tandem.runs(*arguments, "--policy", "none")["none"]
    assert (run["reads_from_image"], run["data_errors"]) == (512, 0)
