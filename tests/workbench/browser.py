"""Opens a page in headless Chromium."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--hide-scrollbars"),
    *("--enable-logging=stderr", "--virtual-time-budget=10000"),
]


def visit(page: Path, *flags: str) -> tuple[str, list[str]]:
    """The document once its scripts have run, and whatever reached the console."""
    assert CHROMIUM, "Chromium is not on PATH"
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # or it refuses to start
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = [*_FLAGS, *as_root, f"--user-data-dir={profile}", *(flags or ["--dump-dom"])]
        command = [CHROMIUM, *options, page.resolve().as_uri()]
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    return done.stdout, [line for line in done.stderr.splitlines() if ":CONSOLE" in line]
