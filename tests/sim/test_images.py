"""NVM images that other runs and other programs use at the same time."""

import hashlib
import json
import os
import resource
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from tandem import api

READ_BACK = "stream:window=persistent,size=32KiB,writes=0,requests=512"
TRACE = "1 4096\n1 4160\n"
NONE = ("--policy", "none")


@contextmanager
def waiting(tandem, *options):
    """A run that has begun, and waits for its second trace on standard input."""
    command = [tandem.path, "run", READ_BACK, "-", "--json", "--no-report", *options]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as run:
        try:
            assert any("Reading" in line for line in run.stderr)
            yield run
        finally:
            run.kill()


def emptied(image):
    """Another image with the same settings: its superblocks and records stay, its data go."""
    cells = image.read_bytes()
    return cells[:2048] + bytes(len(cells) - 2048 - 20480) + cells[-20480:]


def overwrite(path, cells):
    path.write_bytes(cells)


def rename_over(path, cells):
    path.with_name("new").write_bytes(cells)
    path.with_name("new").replace(path)


def names_in(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.slow
@pytest.mark.parametrize("exists", [True, False])
def test_a_second_run_that_saves_to_a_file_is_refused_at_once(tandem, image, tmp_path, exists):
    (tmp_path / "link").symlink_to(image)
    (tmp_path / "here").symlink_to(tmp_path)
    spellings = ["nvm.img", "link", f"here/../{tmp_path.name}/nvm.img"]
    if exists:
        (tmp_path / "hard").hardlink_to(image)
        spellings.append("hard")
    else:
        image.unlink()
    load = ("--load-nvm", image) if exists else ()
    with waiting(tandem, *load, "--save-nvm", image, *NONE) as first:
        for name in spellings:
            second = tandem("run", READ_BACK, *load, "--save-nvm", name, cwd=tmp_path, status=2)
            (line,) = second.stderr.splitlines()
            assert line.endswith("another run is saving to it")
        assert f"Saved {image}" in first.communicate(TRACE)[1] and first.returncode == 0
    assert names_in(tmp_path) - {"link", "here", "hard"} == {"nvm.img"}


def test_other_runs_may_load_that_file_and_save_beside_it(tandem, image, tmp_path):
    with waiting(tandem, "--save-nvm", image, *NONE) as first:
        tandem("run", READ_BACK, *NONE, "--load-nvm", image, "--save-nvm", tmp_path / ("n" * 255))
        first.communicate(TRACE)
    assert first.returncode == 0 and len(names_in(tmp_path)) == 2


def test_a_killed_run_keeps_no_one_out(tandem, image, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("scratch")))
    both = ("--load-nvm", image, "--save-nvm", image, *NONE)
    with waiting(tandem, *both):
        pass
    assert tandem.runs(READ_BACK, *both)["none"]["reads_from_image"] == 512
    assert names_in(tmp_path) == {"nvm.img"}


@pytest.mark.parametrize("replace", [overwrite, rename_over])
def test_the_hash_and_every_policy_come_from_one_reading(tandem, image, replace):
    digest = hashlib.sha256(image.read_bytes()).hexdigest()
    with waiting(tandem, "--load-nvm", image, "--policy", "top:1") as run:
        replace(image, emptied(image))
        result = json.loads(run.communicate(TRACE)[0])
    assert result["config"]["nvm_image"] == str(image)
    assert result["config"]["nvm_image_sha256"] == digest
    assert [each["reads_from_image"] for each in result["runs"]] == [512, 512]


def test_a_run_in_python_outlasts_the_removal_of_its_image(image, tmp_path):
    digest = hashlib.sha256(image.read_bytes()).hexdigest()
    os.mkfifo(pipe := tmp_path / "trace")

    def meddle():
        with pipe.open("w") as trace:  # which waits for the run to open it
            image.unlink()
            trace.write(TRACE)

    threading.Thread(target=meddle, daemon=True).start()
    result = api.run([READ_BACK, pipe], load_nvm=image, quiet=True).data
    assert result["config"]["nvm_image_sha256"] == digest
    assert [each["reads_from_image"] for each in result["runs"]] == [512, 512]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "replace"), [("nvm.img", overwrite), ("nvm.img", rename_over), ("fresh", overwrite)]
)
def test_what_another_program_saves_meanwhile_is_kept_and_so_is_the_run(
    tandem, image, name, replace
):
    target, theirs = image.with_name(name), emptied(image)
    with waiting(tandem, "--load-nvm", image, "--save-nvm", target, *NONE) as run:
        replace(target, theirs)
        printed, said = run.communicate(TRACE)
    assert run.returncode == 2 and "changed during the run" in said and "Saved" not in said
    assert target.read_bytes() == theirs
    assert json.loads(printed)["runs"][0]["reads_from_image"] == 512
    ours = Path(said.split()[-1])
    assert tandem.runs(READ_BACK, *NONE, "--load-nvm", ours)["none"]["reads_from_image"] == 512


def test_an_image_that_has_no_room_is_refused_before_the_simulation(tandem, image):
    before, large = image.read_bytes(), READ_BACK.replace("32KiB", "2MiB")
    line = tandem.limited(resource.RLIMIT_FSIZE, 1 << 20, "run", large, "--save-nvm", image)
    assert line.endswith("takes at least 2,097,152 bytes; ulimit allows files of 1,048,576 bytes")
    assert image.read_bytes() == before and names_in(image.parent) == {"nvm.img"}
