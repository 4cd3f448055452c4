import contextlib
import os
import signal
import subprocess
import time
import uuid

import psutil
import pytest


def wait_for(condition, patience_s=300):
    deadline = time.monotonic() + patience_s
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Family:
    """Starts processes, and knows all their descendants by a mark in the environment."""

    wait_for = staticmethod(wait_for)

    def __init__(self, scratch):
        self.scratch, self._mark = scratch, uuid.uuid4().hex
        scratch.mkdir()

    def start(self, *command, cwd=None, **variables):
        return subprocess.Popen(
            list(map(str, command)),
            env=os.environ | {"FAMILY": self._mark, "TMPDIR": str(self.scratch)} | variables,
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # A shell's background jobs inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def kill_all(self):
        for each in self.members():
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()

    def members(self, name=""):
        return [
            each
            for each in psutil.process_iter(["environ", "name"])
            if (each.info["environ"] or {}).get("FAMILY") == self._mark
            and each.info["name"].startswith(name)
        ]


@pytest.fixture
def family(tmp_path):
    started = Family(tmp_path / "scratch")
    yield started
    started.kill_all()
