"""Check that the firmware's includes go one way, and compile all of it for its own CPU with these
warnings: `lint_firmware.py FLAG...`"""

import re
import sys
import tempfile
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from tandem.firmware import for_board, toolchain
from tandem.lib import paths


def circle_of_includes() -> list[str]:
    """Files, or folders, that include each other. A source and its header count as one file."""
    needs = defaultdict(set)
    for file in sorted(paths.FIRMWARE.glob("*/*.[ch]")):
        for name in re.findall(r'(?m)^#include "(.+)\.h"', file.read_text()):
            folders = [file.parent, *paths.FIRMWARE_HEADERS]
            found = next(folder.name for folder in folders if (folder / f"{name}.h").exists())
            needs[file.parent.name].add(found)
            needs[f"{file.parent.name}/{file.stem}"].add(f"{found}/{name}")
    try:
        TopologicalSorter({user: used - {user} for user, used in needs.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def main() -> None:
    """Show every message, and fail if there is any."""
    if circle := circle_of_includes():
        sys.exit(f"a circle of includes in firmware/: {' -> '.join(circle)}")
    found = [*paths.FIRMWARE.glob("*/*.c"), *paths.ROOT.glob("tests/firmware/*.c")]
    sources = sorted(source for source in found if source != for_board.DRAM)
    with tempfile.TemporaryDirectory() as scratch:
        flags = [*toolchain.FLAGS, *sys.argv[1:], "-c", "-o", f"{scratch}/out.o"]
        results = [
            toolchain.compiler([*flags, source], Path(scratch), cpu)
            for source in sources
            for cpu in [toolchain.IDEAL if source.parent.name == "ideal" else toolchain.VEXRISCV]
        ]
    if not all(succeeded for succeeded, _ in results):
        sys.exit("\n".join(messages for _, messages in results if messages))


if __name__ == "__main__":
    main()
