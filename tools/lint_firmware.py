"""Compile all of the firmware for its own CPU, with these warnings: `lint_firmware.py FLAG...`"""

import sys
import tempfile
from pathlib import Path

from tandem.firmware import for_board, toolchain
from tandem.lib import paths


def main() -> None:
    """Show every message, and fail if there is any."""
    folders = [paths.POLICIES, paths.FIRMWARE / "examples", paths.ROOT / "tests" / "firmware"]
    own = toolchain.sources_in("runtime", "driver", "sim", "board", "program")
    sources = [source for source in own if source.suffix == ".c" and source != for_board.DRAM]
    sources += [source for folder in folders for source in sorted(folder.glob("*.c"))]
    with tempfile.TemporaryDirectory() as scratch:
        flags = [*toolchain.FLAGS, *sys.argv[1:], "-c", "-o", f"{scratch}/out.o"]
        results = [toolchain.compiler([*flags, source], Path(scratch)) for source in sources]
    if not all(succeeded for succeeded, _ in results):
        sys.exit("\n".join(messages for _, messages in results if messages))


if __name__ == "__main__":
    main()
