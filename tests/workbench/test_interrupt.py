"""Ctrl-C, at moments that are chosen by what the command is doing and not by the clock."""

import os
import signal
from functools import partial

import pytest

HOOK = """
import atexit, os, signal, sys

def interrupt():
    os.kill(os.getpid(), signal.SIGINT)

def at(kind, ending):
    pending = [interrupt]
    def hook(event, details):
        if pending and event == kind and str(details[0]).endswith(ending):
            pending.pop()()
    sys.addaudithook(hook)
"""
MOMENTS = {
    "its first import": "at('import', 'tandem.lib.errors')",
    "a library's import": "at('import', 'pydantic')",
    "its last import": "at('import', 'tandem.cli.trace')",
    "the simulator's start": "at('subprocess.Popen', 'tandem_sim')",
    "its exit": "atexit.register(interrupt)",
}


def interrupted(tandem, folder, moment, disposition, status):
    """What a run then says on standard error. It must leave no scratch file."""
    (folder / "sitecustomize.py").write_text(HOOK + MOMENTS[moment])
    (scratch := folder / "scratch").mkdir()
    result = tandem(
        *("run", "zipf:size=64KiB,requests=200", "--policy", "none", "--no-report"),
        env=os.environ | {"PYTHONPATH": folder, "TMPDIR": scratch},
        preexec_fn=partial(signal.signal, signal.SIGINT, disposition),
        status=status,
    )
    assert not list(scratch.iterdir())
    return result.stderr


@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_ends_a_run_quietly_at_any_moment(tandem, tmp_path, moment):
    assert "Interrupt" not in interrupted(tandem, tmp_path, moment, signal.SIG_DFL, status=130)


def test_a_background_job_goes_on_ignoring_ctrl_c(tandem, tmp_path):
    said = interrupted(tandem, tmp_path, "a library's import", signal.SIG_IGN, status=0)
    assert "none: 100%" in said
