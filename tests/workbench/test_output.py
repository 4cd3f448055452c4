"""What reaches the terminal, and what happens when nothing can."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from tandem.lib import paths

SHORT = ["zipf:size=64KiB,requests=200", "--policy", "none"]
NAME = "a\x1b]0;title\x07\x1b[2J\r\x08\x7f\x9b\u202eb"
SPELLED = r"a\x1b]0;title\x07\x1b[2J\r\x08\x7f\x9b\u202eb"


def redirected(redirection, *command, **options):
    words = ["sh", "-c", f'exec "$@" {redirection}', "sh", *command]
    return subprocess.run(words, capture_output=True, text=True, **options)


def pipe_with_no_reader():
    reading, writing = os.pipe()
    os.close(reading)
    return os.fdopen(writing, "w")


def saved_reads(folder):
    (path,) = folder.glob("*/results.json")
    (run,) = json.loads(path.read_text())["runs"]
    return run["reads"] + run["writes"]


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "2>&- <&-"])
def test_a_run_needs_no_standard_error(tandem, tmp_path, redirection):
    result = redirected(redirection, tandem.path, "run", *SHORT, "--json", "--out", tmp_path / "o")
    assert result.returncode == 0 and saved_reads(tmp_path) == 200
    assert json.loads(result.stdout) == json.loads((tmp_path / "o/results.json").read_text())


def test_a_run_in_python_needs_no_standard_error():
    script = f"from tandem import api; import os; api.run({SHORT[0]!r}, 'none'); os._exit(0)"
    with pipe_with_no_reader() as pipe:
        assert subprocess.run([sys.executable, "-c", script], stderr=pipe).returncode == 0


@pytest.mark.parametrize("arguments", [["run", "missing"], ["run", "--unknown"]])
def test_bad_input_has_its_status_without_standard_error(tandem, arguments):
    for redirection in ("2>&-", "2>/dev/full"):
        result = redirected(redirection, tandem.path, *arguments)
        assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.parametrize(
    ("redirection", "options", "cause"),
    [(">&-", [], "Bad file descriptor"), (">/dev/full", ["--json"], "No space left on device")],
)
def test_results_that_cannot_be_printed_are_saved(tandem, tmp_path, redirection, options, cause):
    command = [tandem.path, "run", *SHORT, "--no-report", *options]
    result = redirected(redirection, *command, env=os.environ | {"TANDEM_RESULTS": tmp_path})
    assert result.stderr.splitlines()[-1] == f"tandem: standard output: {cause}"
    assert result.returncode == 2 and saved_reads(tmp_path) == 200


def test_a_reader_that_has_had_enough_is_no_failure_of_the_design(tandem):
    with pipe_with_no_reader() as pipe:
        command = [tandem.path, "list", "settings"]
        result = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.fixture
def odd_files(tmp_path):
    (tmp_path / f"{NAME}.trace").write_text("1 4096\n1 8192\n")
    (tmp_path / f"{NAME}.toml").write_text((paths.DEVICES / "pcm.toml").read_text())
    policy = (paths.FIRMWARE / "examples" / "mine.c").read_text()
    (tmp_path / f"{NAME}.c").write_text(policy + "static int unused;\n")
    (tmp_path / f"{NAME}-bad.c").write_text("int broken = ;\n")
    traces = json.dumps([f"{NAME}.trace"])
    (tmp_path / "grid.toml").write_text(f"version = 1\n[sweep]\ntraces = {traces}\n")
    return tmp_path


RUN = ["run", f"{NAME}.trace", f"--policy={NAME}.c", f"--device={NAME}.toml", f"--out={NAME}"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([*RUN, f"--save-nvm={NAME}.img"], 0),
        (["sweep", "grid.toml", "--out", NAME], 0),
        (["list", "parameters", f"{NAME}-bad.c"], 2),
        (["trace", "info", NAME], 2),
        (["report", NAME], 2),
        (["capture", "--out", f"grid.toml/{NAME}/t", "true"], 2),
        (["export", "--out", f"grid.toml/{NAME}"], 2),
        (["board", "--port", NAME], 2),
        (["doctor", NAME], 2),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_control_characters_in_names_are_spelled_out(tandem, odd_files, arguments, status):
    result = tandem(*arguments, cwd=odd_files, status=status)
    shown = result.stdout + result.stderr
    assert "title" in shown and not set(shown) & set(NAME) - set(SPELLED)


def test_a_terminal_gets_its_bars_and_no_control_character_of_a_name(tandem, odd_files):
    ours, theirs = pty.openpty()
    variables = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    command, shown = [tandem.path, *RUN], b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, cwd=odd_files, env=variables):
        os.close(theirs)
        with suppress(OSError):  # which is how a terminal ends
            while chunk := os.read(ours, 1 << 16):
                shown += chunk
    os.close(ours)
    text = shown.decode()
    assert "━" in text and "\x1b[1m" in text and f"Saved {SPELLED}" in text
    assert not any(raw in text for raw in ("\x1b]", "\x1b[2J", "\x07", "\x9b", "\u202e"))


def test_json_keeps_a_name_as_it_is_and_a_table_keeps_it_in_its_row(tandem, tmp_path):
    name = f"{NAME}\n\t\udcff é\u3000.c"
    shutil.copy(paths.FIRMWARE / "examples" / "mine.c", tmp_path / name)
    options = (*SHORT, "--policy", name, "--no-report")
    assert name in tandem.runs(*options, cwd=tmp_path)
    row = re.escape(SPELLED + r"\n\t\udcff é" + "\u3000.c") + r" +\d\.\d{3} "
    assert re.search(row, tandem("run", *options, cwd=tmp_path).stdout)


@pytest.mark.parametrize("name", ["v1:2.c", "back\\slash: and space/top:5.c"])
def test_a_policy_compiles_whatever_its_name(tandem, tmp_path, name):
    (source := tmp_path / name).parent.mkdir(exist_ok=True)
    source.write_text('#include "beside.h"\n')
    shutil.copy(paths.FIRMWARE / "examples" / "mine.c", source.with_name("beside.h"))
    run = tandem.runs(*SHORT, "--policy", name, "--no-report", cwd=tmp_path)[name]
    assert run["firmware"]["placement"]["source"] == source.name
