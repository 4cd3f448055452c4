"""Runs each build once for each content of its sources."""

import hashlib
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from filelock import FileLock

from tandem.build import tools
from tandem.lib import paths, processes
from tandem.lib.errors import TandemError, limits

Notify = Callable[[str], None]


def cached(
    name: str,
    recipe: Sequence[str],
    inputs: Sequence[Path],
    notify: Notify,
    make: Callable[[Path], None] | None = None,
) -> Path:
    """Run `recipe` in a folder of its own, unless it has been run on these very inputs.

    With `make`, that fills the folder instead, and the recipe is only part of the key.
    """
    digest = hashlib.sha256(repr(recipe).encode())
    for path in inputs:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    folder = paths.cache() / f"{name}-{digest.hexdigest()[:16]}"
    if (folder / "complete").exists():
        return folder

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / "complete").exists():
            notify(f"Building {name} (cached afterwards)")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            (make or partial(run_recipe, recipe))(folder)
            (folder / "complete").touch()
    return folder


def generated(name: str, text: str) -> Path:
    """A file with this text, at a path that depends only on the text."""
    path = paths.cache() / "generated" / hashlib.sha256(text.encode()).hexdigest()[:16] / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        paths.write_whole(path, text)
    return path


def run_recipe(recipe: Sequence[str], folder: Path) -> None:
    """Run a command in a build's folder, and add its output to the log there."""
    # What depends on the machine is added here, and so is no part of the cache's key.
    launchers = {
        "python": [sys.executable, "-P"],
        "c++": [tools.compiler()],
        "verilator": ["verilator", "-j", str(paths.cpu_count())],
        "make": ["make", "-j", str(paths.cpu_count())],
    }
    command = [*launchers.get(recipe[0], recipe[:1]), *recipe[1:]]
    environment = paths.tool_environment()
    log = folder / "build.log"
    # A compiler that outlived us would go on writing into a folder that the next run builds anew.
    with (
        log.open("a") as stream,
        processes.tethered(
            command, cwd=folder, env=environment, stdout=stream, stderr=stream
        ) as child,
    ):
        status = child.wait()
    if status:
        lines = log.read_text(errors="replace").splitlines()
        processes.check(f"the build in {folder}", status, "\n".join(lines))
        errors = [line for line in lines if line.startswith("%") or "error" in line] or lines[-10:]
        raise TandemError("\n".join([f"the build failed (see {log}{limits()}):", *errors[:10]]))
