"""Tandem as a CPU's main RAM: beside the stock SoC, and under Linux."""

from benchmarks.lab import Lab
from benchmarks.part import Data, Part, Target, Targets, Text
from benchmarks.parts.boards import STOCK
from benchmarks.runs import RTL
from benchmarks.text import Table
from tandem.lib import paths
from tandem.lib.progress import Progress
from tandem_fpga.linux import firmware, image, machine
from tandem_fpga.linux.console import HALTED, Console, echo, named

SOC = [*STOCK, *RTL, "sim/linux/*", "linux/sbi/*"]
LINUX = [*SOC, "linux/**/*"]
PROGRAM = "benchmarks/parts/main_ram.c"
HERTZ = machine.BOARD.mhz * 1e6
TABS, SWITCHES = 80, 40  # the tabs take a quarter more than the memory that Linux has left
ENDURANCE, LINE_BYTES, YEAR_S = 1e7, 256, 365.25 * 86400


def kernels(stock: bool, kib: int, tuned: bool = True) -> Data:
    """What main_ram.c prints, booted by the BIOS, with arrays of this size."""
    say = Progress().say
    built = machine.simulator(say, stock, tuned)
    program = firmware.program(
        [paths.ROOT / PROGRAM], "main_ram", built.headers, say, [f"-DKIB={kib}"]
    )
    with machine.powered(built, program, None, lambda _: None) as console:
        console.expect("Memtest OK")
        lines = [line.split("\t") for line in console.expect(HALTED).splitlines()]
    keys = ("cycles", "bytes", "checksum")
    return {
        name: {key: int(value, 16) for key, value in zip(keys, values, strict=True)}
        for name, *values in lines
        if values
    }


@Part
def main_ram(lab: Lab) -> Data:
    """All of the program's pages are in DRAM."""
    socs = {"stock": True, "Tandem": False}
    return lab.each(lambda stock: lab.step([*SOC, PROGRAM], kernels, stock, 256), socs)


def _speeds(data: Data) -> dict[str, float]:
    return {
        name: run["cycles"] / data["Tandem"][name]["cycles"] for name, run in data["stock"].items()
    }


@main_ram.shows
def _(data: Data) -> Text:
    def pace(run: Data) -> str:
        seconds = run["cycles"] / HERTZ
        return (
            f"{run['bytes'] / seconds / 2**20:.1f} MiB/s"
            if run["bytes"]
            else f"{seconds * 1e3:.1f} ms"
        )

    rows = {
        name: {soc: pace(data[soc][name]) for soc in data} | {"speed": speed}
        for name, speed in _speeds(data).items()
    }
    columns = {"stock SoC": "{stock}", "on Tandem": "{Tandem}", "relative speed": "{speed:.2f}"}
    yield Table(rows, {"kernel": "{name}", **columns})


@main_ram.checks
def _(data: Data) -> Targets:
    yield Target("the speed on Tandem, relative to stock", [*_speeds(data).values()], least=0.9)
    differ = [
        data["Tandem"][name]["checksum"] != run["checksum"] for name, run in data["stock"].items()
    ]
    yield Target("the checksums that differ", sum(differ), most=0)


def _measured(linux: Console, command: str) -> Data:
    """What the counters have gained over a command."""
    names = ("cycles", "cell_writes", "swaps", "dram_reads", "nvm_reads")
    files = " ".join([*(f"$T/counters/{name}" for name in names), "$T/tenant0/nvm_writes"])
    linux.run(f'F="{files}"')
    first, _, second = linux.run(f"grep . $F && {command} && echo = && grep . $F").partition("=")
    return {name: n - named(first)[name] for name, n in named(second).items()}


def under_linux(first: str, commands: dict[str, tuple[str, str]]) -> Data:
    """One boot. Each of `commands` is a setting, and what is then measured."""
    say = Progress().say
    built = machine.simulator(say)
    with machine.booted(built, image.for_soc(built.folder, say), None, echo) as linux:
        linux.run(first)
        runs = {}
        for name, (setting, command) in commands.items():
            linux.run(setting)
            runs[name] = _measured(linux, command)
        return runs


@Part
def zswap(lab: Lab) -> Data:
    """Oliveira's experiment, for each kind of data."""

    def boot(kind: str) -> Data:
        tabs = f"tabs {kind} {TABS} {lab.scaled(SWITCHES)}"
        switch = "echo {} > /sys/module/zswap/parameters/enabled"
        runs = {"without": (switch.format(0), tabs), "with": (switch.format(1), tabs)}
        return dict(lab.step(LINUX, under_linux, "mkswap /dev/tandem && swapon /dev/tandem", runs))

    return lab.each(boot, {"text": "text", "random": "random"})


@zswap.shows
def _(data: Data) -> Text:
    def row(run: Data) -> Data:
        seconds = run["cycles"] / HERTZ
        writes = machine.NVM_BYTES / LINE_BYTES * ENDURANCE
        years = writes / run["cell_writes"] * seconds / YEAR_S
        return run | {"swapped": run["nvm_writes"] / 64, "seconds": seconds, "years": years}

    rows = {
        f"{kind}, {name}": row(run) for kind, runs in data.items() for name, run in runs.items()
    }
    columns = {
        "data, Zswap": "{name}",
        "pages written to the swap device": "{swapped:,.0f}",
        "all NVM writes, lines": "{cell_writes:,}",
        "run time, s": "{seconds:.2f}",
        "lifetime": "{years:years}",
    }
    yield Table(rows, columns)

    def gain(kind: str) -> float:
        return float(rows[f"{kind}, without"]["swapped"] / rows[f"{kind}, with"]["swapped"])

    yield (
        f"Without Zswap, the swap device gets {gain('text'):.2f} times the writes with "
        f"text, and {gain('random'):.2f} times with random data. "
        "Oliveira measured 2.1 times."
    )


@Part
def linux_policies(lab: Lab) -> Data:
    """`none` comes first, so both start from the placement that the boot has left."""
    program = "gzip -c /text > /dev/null"
    runs = {policy: (f"echo {policy} > $T/policy", program) for policy in ("none", "adaptive")}
    return dict(lab.step(LINUX, under_linux, "true", runs))


@linux_policies.shows
def _(data: Data) -> Text:
    rows = {
        f"`{name}`": run
        | {
            "seconds": run["cycles"] / HERTZ,
            "speedup": data["none"]["cycles"] / run["cycles"],
            "in_dram": run["dram_reads"] / (run["dram_reads"] + run["nvm_reads"]),
        }
        for name, run in data.items()
    }
    columns = {"run time, s": "{seconds:.2f}", "speedup": "{speedup:.2f}"}
    columns |= {"reads from DRAM": "{in_dram:.0%}", "swaps": "{swaps:,}"}
    yield Table(rows, {"policy": "{name}", **columns, "NVM writes, lines": "{cell_writes:,}"})
