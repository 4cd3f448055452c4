"""Tandem outside its checkout. The slow tests fetch everything anew, as a user's install does."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tandem import paths, provenance

EXPERIMENT = ["zipf:size=1MiB,requests=4000", "--policy=mine.c", "--epoch=5000", "--cycles=20000"]


def build_wheel(folder):
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--wheel-dir", folder]
    subprocess.run([sys.executable, "-m", "pip", "wheel", *options, paths.ROOT], check=True)
    return next(folder.glob("*.whl"))


def as_a_new_user(home):
    own = ("TANDEM_", "XDG_", "PYTHON", "VIRTUAL_ENV")
    variables = {key: value for key, value in os.environ.items() if not key.startswith(own)}
    return variables | {"XDG_DATA_HOME": str(home / "data"), "XDG_CACHE_HOME": str(home / "cache")}


def test_a_wheel_holds_all_sources_and_its_doctor_says_what_to_fetch(tandem, tmp_path):
    zipfile.ZipFile(build_wheel(tmp_path)).extractall(tmp_path / "site")
    variables = as_a_new_user(tmp_path) | {"PYTHONPATH": str(tmp_path / "site")}
    script = "from tandem import provenance; print(provenance.sources_sha256())"
    digest = subprocess.check_output([sys.executable, "-c", script], env=variables, text=True)
    assert digest.strip() == provenance.sources_sha256()
    assert len(list(tmp_path.glob("site/*.dist-info/licenses/LICENSE"))) == 1
    assert (tmp_path / "site/tandem/report/templates/page.html").exists()

    lines = tandem("doctor", env=variables, status=2).stdout.splitlines()
    assert lines[0].endswith(str(tmp_path / "site/tandem/share"))
    (missing,) = (n for n, line in enumerate(lines) if line.startswith("MISSING"))
    assert "Verilator" in lines[missing] and "tandem setup" in lines[missing + 1]
    assert not (tmp_path / "data").exists()
    assert (
        "MISSING" not in tandem("doctor", env=variables | {"TANDEM_TOOLS": str(paths.TOOLS)}).stdout
    )


def test_a_folder_of_the_users_is_never_filled_with_tools(tandem, skewed, tmp_path):
    (tmp_path / "thesis").touch()
    variables = os.environ | {"TANDEM_TOOLS": str(tmp_path)}
    refusal = tandem("trace", "info", skewed, env=variables, status=2)
    assert "is no conda environment with verilator" in refusal.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "thesis"]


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
