"""Tandem outside its checkout. The slow tests fetch everything anew, as a user's install does."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tandem.build import tools
from tandem.lib import paths
from tandem.results import provenance

EXPERIMENT = ["zipf:size=1MiB,requests=4000", "--policy=mine.c", "--epoch=5000", "--cycles=20000"]


def build_wheel(folder):
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--wheel-dir", folder]
    subprocess.run([sys.executable, "-m", "pip", "wheel", *options, paths.ROOT], check=True)
    return next(folder.glob("*.whl"))


def as_a_new_user(home):
    own = ("TANDEM_", "XDG_", "PYTHON", "VIRTUAL_ENV")
    variables = {key: value for key, value in os.environ.items() if not key.startswith(own)}
    return variables | {"XDG_DATA_HOME": str(home / "data"), "XDG_CACHE_HOME": str(home / "cache")}


def test_a_wheel_holds_all_sources_and_its_doctor_says_what_to_fetch(tandem, skewed, tmp_path):
    zipfile.ZipFile(build_wheel(tmp_path)).extractall(tmp_path / "site")
    variables = as_a_new_user(tmp_path) | {"PYTHONPATH": str(tmp_path / "site")}
    script = "from tandem.results import provenance; print(provenance.sources_sha256())"
    digest = subprocess.check_output([sys.executable, "-c", script], env=variables, text=True)
    assert digest.strip() == provenance.sources_sha256()
    assert len(list(tmp_path.glob("site/*.dist-info/licenses/LICENSE"))) == 1
    assert (tmp_path / "site/tandem/results/templates/page.html").exists()

    lines = tandem("doctor", env=variables, status=2).stdout.splitlines()
    assert lines[0].endswith(str(tmp_path / "site/tandem/share"))
    (missing,) = (n for n, line in enumerate(lines) if line.startswith("MISSING"))
    assert "Verilator" in lines[missing] and "tandem setup" in lines[missing + 1]
    assert not (tmp_path / "data").exists()

    variables["TANDEM_TOOLS"] = str(paths.TOOLS)
    assert "MISSING" not in tandem("doctor", env=variables).stdout
    assert tandem.json("trace", "info", skewed, env=variables)["reads"] == 6000
    assert list(tmp_path.glob("cache/tandem/reader-*/complete"))  # built from the wheel's sources


def test_a_folder_of_the_users_is_never_filled_with_tools(tandem, skewed, tmp_path):
    (tmp_path / "thesis").touch()
    variables = os.environ | {"TANDEM_TOOLS": str(tmp_path)}
    refusal = tandem("trace", "info", skewed, env=variables, status=2)
    assert "is no conda environment with verilator" in refusal.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "thesis"]


INSTALLER = """
import atexit, os, signal

class VirtualPackage:
    detect = list

async def solve(*_, **__):
    return []

async def install(_, folder, **__):
    (folder / "conda-meta").mkdir(exist_ok=True)
    (folder / "conda-meta/verilator-{version}-0.json").touch()
    {last_act}
"""


def first_use_of_the_tools(folder, last_act):
    """With a stand-in for conda's installer. Its error, or None."""
    text = INSTALLER.format(version=tools.VERSIONS["verilator"], last_act=last_act)
    (folder / "rattler.py").write_text(text)
    variables = os.environ | {"PYTHONPATH": str(folder), "TANDEM_TOOLS": str(folder / "tools")}
    script = "from tandem.build import tools; assert tools.require('verilator', print)"
    command = [sys.executable, "-B", "-c", script]
    result = subprocess.run(command, env=variables, cwd=folder, capture_output=True, text=True)
    return result.stderr.splitlines()[-1] if result.returncode else None


def test_a_whole_install_is_a_success_though_the_installer_dies_as_it_exits(tmp_path):
    dies = "os._exit = die = lambda *_: os.kill(os.getpid(), signal.SIGKILL); atexit.register(die)"
    assert first_use_of_the_tools(tmp_path, dies) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("last_act", "cause"),
    [
        ("os.kill(os.getpid(), signal.SIGKILL)", "installer was ended by signal 9 (Killed"),
        ("raise Exception('cannot link\\n\\nCaused by:\\n  No space')", "Caused by: No space"),
        ("raise TimeoutError", "TimeoutError"),
        ("raise BaseException('a panic')", "a panic"),
        ("os.write(2, b'no TLS \\xff'); os._exit(7)", "no TLS"),
        ("os._exit(7)", "installer exited with status 7"),
    ],
)
def test_a_failed_install_gives_its_cause_and_is_tried_again(tmp_path, last_act, cause):
    error = first_use_of_the_tools(tmp_path, last_act)
    assert "TandemError" in error and cause in error
    assert first_use_of_the_tools(tmp_path, "(folder / 'again').touch()") is None
    assert (tmp_path / "tools/again").exists()


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_sets_up_its_tools_and_gives_the_checkouts_results(tandem, way, tmp_path):
    """The git URL gives what is committed."""
    source = build_wheel(tmp_path) if way == "wheel" else f"git+{paths.ROOT.as_uri()}"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "--quiet", source], check=True)
    (tmp_path / "mine.c").write_bytes((paths.FIRMWARE / "examples" / "mine.c").read_bytes())

    def installed(*arguments):
        command = [tmp_path / "env/bin/tandem", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=as_a_new_user(tmp_path))

    runs = json.loads(installed("run", *EXPERIMENT, "--json"))["runs"]
    assert runs == tandem.json("run", *EXPERIMENT, cwd=tmp_path)["runs"] and runs[1]["swaps"] > 0
    assert (tmp_path / "data/tandem/conda/bin/verilator").exists()
    assert len(list(tmp_path.glob("results/*/report.html"))) == 1
    assert b"MISSING" not in installed("doctor")
    if way == "wheel":
        installed("export", "--out", "ip")
        assert len(list(tmp_path.glob("ip/*.[vh]"))) == 2
    shutil.rmtree(tmp_path)  # gigabytes
