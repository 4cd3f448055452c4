"""Follows docs/tutorial.md: runs its commands, makes its edit, and looks for its output."""

import os
import re
import subprocess

import pytest

from tandem.lib import paths


@pytest.mark.slow
def test_the_tutorial_works_as_written(tandem, tmp_path):
    (tmp_path / "firmware").symlink_to(paths.FIRMWARE)
    (tmp_path / ".venv").symlink_to(tandem.path.parents[1])
    blocks = re.findall(r"```(\w+)\n(.*?)```", (paths.ROOT / "docs/tutorial.md").read_text(), re.S)
    assert {kind for kind, _ in blocks} == {"sh", "c", "text"}
    for kind, text in blocks:
        if kind == "sh":
            done = subprocess.run(
                ["sh", "-ec", text], cwd=tmp_path, capture_output=True, text=True, env=os.environ
            )
            assert done.returncode == 0 and "warning:" not in done.stderr, done.stderr
        elif kind == "c":
            file = tmp_path / "mine.c"
            file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]) + text)
        else:
            assert text.strip() in done.stdout
