"""`make test-linux`: boot Linux on the simulated SoC, work it, cut its power, and boot it again."""

import argparse
import hashlib
import sys
import tempfile
import time
from pathlib import Path

from tandem.lib import processes
from tandem.lib.errors import TandemError
from tandem.lib.progress import Progress
from tandem_fpga.linux import image, machine, packages
from tandem_fpga.linux.console import Console, echo

LEAST_MOVES = 2000  # swaps, and gap moves, during the memory test and the workload
UNREADABLE = 0x8BAD_CE11  # in the second boot, the NVM cannot read a line with this word
ITS_BYTES = "".join(f"\\{byte:o}" for byte in UNREADABLE.to_bytes(4, "little"))


def require(holds: object, claim: str) -> None:
    """End the test unless the claim holds."""
    if not holds:
        raise TandemError(f"it is not true that {claim}")


def md5(data: bytes) -> str:
    """As md5sum prints it."""
    return hashlib.md5(data).hexdigest()


def work_the_memory(linux: Console, text: bytes) -> dict[str, int]:
    """Returns the swaps and gap moves that the data has been through."""
    pages = linux.numbers("$T/used_pages", "$T/dram_pages")
    require(pages["used_pages"] > pages["dram_pages"], "more memory is in use than DRAM holds")
    require(linux.run("cat $T/policy") == "adaptive", "the policy is adaptive")

    counters = ("$T/counters/swaps", "$T/counters/gap_moves")
    before = linux.numbers(*counters)
    workload = "head -n 400 /text | sort | gzip | gunzip | md5sum"
    expected = md5(b"".join(line + b"\n" for line in sorted(text.split(b"\n")[:400])))
    require(expected in linux.run(workload), "the workload's checksum is right")
    linux.run("echo top:100 > $T/policy")  # which swaps whether that pays or not
    linux.run("memtest 2048 2")
    require(expected in linux.run(workload), "the workload's checksum is right under top:100")
    linux.run("echo adaptive > $T/policy")
    moves = {name: count - before[name] for name, count in linux.numbers(*counters).items()}
    require(min(moves.values()) >= LEAST_MOVES, f"there were thousands of each of {moves}")
    return moves


def limit_the_disk(linux: Console) -> None:
    """Bad settings are refused, and a limit slows the disk's writes alone."""
    settings = {"schedule": (3, 4), "tenant1/weight": (5, 0), "tenant1/budget": (2**24 - 1, 2**24)}
    for file, (good, bad) in (settings | {"policy": ("adaptive", "best")}).items():
        said = linux.run(
            f"F=$T/{file}; echo {good} > $F && ! echo {bad} > $F && read n < $F && echo $n"
        )
        require(
            said.endswith(f"Invalid argument\n{good}"), f"{file} takes {good}, and refuses {bad}"
        )
    linux.run("echo 0 > $T/schedule; echo 0 > $T/tenant1/budget")
    linux.run("echo 2048 > $T/tenant0/write_budget")  # a write in 8,192 cycles
    linux.run("dd if=/text of=/dev/tandem bs=4096 count=2 conv=fsync")
    linux.run("echo 0 > $T/tenant0/write_budget")
    disk = linux.numbers("$T/tenant0/throttled", "$T/tenant0/nvm_writes")
    require(disk["nvm_writes"] == 2 * 4096 // 64, "the disk has written each line once")
    require(disk["throttled"] > 8 * 8192, "the disk was throttled")
    require(not linux.numbers("$T/tenant1/throttled")["throttled"], "the CPU was not")


def write_files(linux: Console, text: bytes) -> dict[str, bytes]:
    """Returns what they must hold if the power is cut now."""
    linux.run("mkfs.ext2 -b 4096 -i 65536 /dev/tandem && mount /dev/tandem /mnt && cd /mnt")
    linux.run("for name in synced forgotten flushed; do cp /text $name; done")
    linux.run(f"printf '{ITS_BYTES}' > damaged; sync")
    linux.run("echo lost | dd of=forgotten conv=notrunc")  # so the cut does lose what is in RAM
    linux.run("echo kept | dd of=flushed conv=notrunc,fsync")
    return {"synced": text, "forgotten": text, "flushed": b"kept\n" + text[5:]}


def find_files(linux: Console, files: dict[str, bytes]) -> None:
    """They are whole, but for the one that the NVM can no longer read."""
    linux.run("mount /dev/tandem /mnt && cd /mnt")
    for name, contents in files.items():
        require(md5(contents) in linux.run(f"md5sum {name}"), f"the file {name} is whole")
    require("I/O error" in linux.run("! cat damaged"), "a media error is an I/O error")
    health = linux.numbers("$T/health/poisoned_lines", "$T/health/spares_left", "$T/health/spares")
    require(
        health["poisoned_lines"] and health["spares_left"] < health["spares"], "health shows it"
    )
    linux.run("dd if=/text of=damaged bs=4096 count=1 conv=notrunc,fsync")
    read_again = "echo 3 > /proc/sys/vm/drop_caches; md5sum damaged"
    require(md5(files["synced"][:4096]) in linux.run(read_again), "writing it anew mends it")


def lose_main_ram(linux: Console) -> None:
    """The system stops, and does not go on with zeros."""
    fill = f'BEGIN {{ s = "{ITS_BYTES}"; for (n = 0; n < 18; n++) s = s s }}'
    linux.line.write(f"awk '{fill}'\n".encode())
    linux.expect("Main RAM has failed at 0x40")


def main() -> None:
    """Exit with 1 and the reason if a check fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fault", choices=["swap"], help="plant it, and see the test fail")
    planted = [f"fault={fault}" for fault in [parser.parse_args().fault] if fault]
    processes.unwind_on_termination()
    began, say = time.monotonic(), Progress().say
    try:
        text = image.text(packages.fetched(say))
        built = machine.simulator(say)
        kernel = image.for_soc(built.folder, say)
        with tempfile.TemporaryDirectory() as folder, machine.cells(Path(folder, "nvm")) as nvm:
            with machine.booted(built, kernel, nvm, echo, planted) as linux:
                limit_the_disk(linux)
                moves = work_the_memory(linux, text)
                files = write_files(linux, text)
            print("\n\nThe power is cut.")
            faults = [*planted, f"unreadable={UNREADABLE:x}"]
            with machine.booted(built, kernel, nvm, echo, faults) as linux:
                find_files(linux, files)
                lose_main_ram(linux)
    except TandemError as error:
        sys.exit(f"\ntest-linux: FAILED: {error}")
    print(
        f"\n\ntest-linux: passed in {(time.monotonic() - began) / 60:.0f} minutes, with no wrong "
        f"byte across {moves['swaps']:,} swaps, {moves['gap_moves']:,} gap moves and a power cut"
    )


if __name__ == "__main__":
    main()
