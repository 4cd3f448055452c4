"""The process that installs the packages named in its arguments, for `tools.install`."""

import asyncio
import os
import sys
from collections.abc import Sequence

import rattler

from tandem.build.tools import UNFINISHED, WHOLE
from tandem.lib import paths


async def _solve_and_install(packages: Sequence[str]) -> None:
    host = rattler.VirtualPackage.detect()
    solved = await rattler.solve(["conda-forge"], packages, virtual_packages=host)
    paths.TOOLS.mkdir(parents=True, exist_ok=True)
    (paths.TOOLS / UNFINISHED).touch()
    await rattler.install(solved, paths.TOOLS, show_progress=sys.stderr.isatty())
    (paths.TOOLS / UNFINISHED).unlink()


def _installer(packages: Sequence[str]) -> None:
    """Print the outcome as a last line, and leave."""
    try:
        asyncio.run(_solve_and_install(packages))
        outcome = WHOLE
    except BaseException as error:  # rattler's exceptions and panics share no narrower base
        outcome = " ".join(str(error).split()) or type(error).__name__
    print(f"\n{outcome}", flush=True)
    os._exit(outcome != WHOLE)  # rattler's threads can crash an interpreter that is shutting down


if __name__ == "__main__":
    _installer(sys.argv[1:])
