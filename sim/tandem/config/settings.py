"""The settings that `--set GROUP.KEY=VALUE` changes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Annotated, Any, Literal, cast, get_args

from pydantic import Field, PlainValidator

from tandem.config.devices import Device, emulated, load
from tandem.config.dram import Dram, default
from tandem.config.reading import Cache, Reading
from tandem.config.tenants import TENANTS, Swap, Tenant
from tandem.config.validation import Model, PowerOfTwo, Size, suggestion, validate
from tandem.lib.errors import TandemError

MAX_CYCLES = 10**15
MAX_NVM_BYTES = 64 << 30
MAX_REGION_LINES = 2**24 - 1
MAX_SPARES = 1024  # tandem_sim's
_MOST_BYTES = 1 << 40  # of a size; an experiment holds each to what its channels can have
USUAL_BANKS = 16  # the default of NvmBanks

Leveling = Literal["off", "plain", "randomized"]
LEVELINGS = get_args(Leveling)  # in the order of the register's values
Scheduler = Literal["off", "fifo", "read-first", "fair"]
SCHEDULERS = get_args(Scheduler)  # likewise


class Nvm(Device):
    """The device's profile, and how its accesses are scheduled and charged."""

    scheduler: Scheduler = Field("off", description="off, fifo, read-first or fair.")
    bank_depth: int = Field(2, ge=1, le=7, description="Requests that a scheduler sends a bank.")
    write_deadline_cycles: int = Field(
        4096, ge=16, le=65535, description="Under read-first, the longest that reads go first."
    )
    costs: Literal["profiled", "bytes"] = Field(
        "profiled", description="What limits and weights count: profiled time, or bytes."
    )


class Core(Model):
    """The cores that replay the traces."""

    mhz: int = Field(3200, ge=300, le=20000, description="The cores' clock.")
    width: int = Field(4, ge=1, le=64, description="Instructions fetched and retired a cycle.")
    window: int = Field(128, ge=1, le=65536, description="Instructions in flight.")


class Map(Model):
    """The page table."""

    page_bytes: PowerOfTwo = Field(4096, ge=512, le=65536, description="Page size (a new build).")
    cache_entries: PowerOfTwo = Field(
        8192, ge=8, le=131072, description="Page-table entries on chip (a new build)."
    )
    aged: bool = Field(False, description="Start with no page in its home frame.")
    warm: bool = Field(False, description="Start with the pages' entries fetched into the cache.")

    def pages(self, size: int) -> int:
        """The pages that it takes to hold `size` bytes."""
        return -(-size // self.page_bytes)

    @property
    def stripe_bytes(self) -> int:
        """What goes to one channel: a page, or all that an AXI burst may touch."""
        return max(self.page_bytes, 4096)


class Sizes(Model):
    """The simulated memories. Sizes are rounded up to whole pages."""

    volatile: Size | None = Field(
        None,
        ge=1,
        le=_MOST_BYTES,
        description="The volatile memory in use. By default, what the traces touch.",
    )
    nvm: Size | None = Field(
        None, ge=1 << 14, le=_MOST_BYTES, description="The NVM. By default, just large enough."
    )
    persistent: Size | None = Field(
        None, le=_MOST_BYTES, description="The persistent window. By default, as workloads need."
    )
    mirrors: Size | None = Field(
        None,
        le=_MOST_BYTES,
        description="More DRAM, set aside for mirrors. By default DRAM's share of the loads.",
    )


def _spares(value: object) -> int | str | None:
    if value is None:
        return None
    text = str(value).replace(" ", "")
    if re.fullmatch(r"[0-9]{1,9}", text) and int(text) <= MAX_SPARES:
        return int(text)
    if re.fullmatch(r"[0-9]{1,2}(\.[0-9]{1,9})?%", text) and float(text[:-1]) <= 25:
        return text
    raise ValueError(f"expected 0 to {MAX_SPARES} media lines, or a share of up to 25%")


class Wear(Model):
    """The wear leveler, and the spares."""

    leveling: Leveling | None = Field(
        None, description="off, plain or randomized. By default randomized, if the device wears."
    )
    interval: int = Field(100, ge=1, le=65535, description="A region's writes for each gap move.")
    region_lines: int | None = Field(
        None,
        ge=32,
        le=MAX_REGION_LINES,
        description="The most media lines in a region. By default, endurance / interval / 2.",
    )
    spares: Annotated[int | str | None, PlainValidator(_spares)] = Field(
        None, description="Spare media lines, such as 200 or 1%. By default 64, if there is room."
    )
    until_worn: bool = Field(
        False, description="Repeat the traces until a line is worn, and no spare is left."
    )
    target_years: float = Field(
        5, gt=0, le=1e6, description="The lifetime for which results give the capacity needed."
    )

    def on(self, device: Device) -> "Wear":
        """These settings, with the device's defaults in the place of those left open."""
        if self.until_worn and not device.endurance:
            raise TandemError("wear.until_worn needs a device with an nvm.endurance")
        lines = (device.endurance or float("inf")) / self.interval / 2
        leveling = self.leveling or ("randomized" if device.endurance else "off")
        region_lines = self.region_lines or int(min(max(lines, 32), MAX_REGION_LINES))
        return self.model_copy(update={"leveling": leveling, "region_lines": region_lines})


class Firmware(Model):
    """The CPU that runs policies written in C."""

    cpu: Literal["vexriscv", "ideal"] = Field(
        "vexriscv", description="vexriscv, or ideal: hooks take no time, and no event is lost."
    )
    speed: int = Field(
        1, ge=1, le=64, description="The VexRiscv's cycles for each of the controller's."
    )
    events: Literal["interrupt", "poll"] = Field("interrupt", description="interrupt or poll.")
    ram: Size = Field(128 << 10, le=64 << 20, description="For both policies' variables.")
    watchdog_cycles: int = Field(
        1_000_000, ge=50_000, le=10**9, description="A hook that runs longer is an endless loop."
    )
    may_empty: bool = Field(False, description="Let policies throw pages' data away.")


class Waves(Model):
    """What --waves records."""

    start: int = Field(0, ge=0, le=MAX_CYCLES, description="The first cycle that --waves records.")
    cycles: int = Field(20000, ge=1, le=MAX_CYCLES, description="How many cycles it records.")


class Check(Model):
    """The testbench's own checks."""

    assertions: bool = Field(
        False, description="Also check the RTL's own assertions. It is a build of its own."
    )
    watchdog_cycles: int = Field(
        1_000_000, ge=1000, le=10**8, description="A request that takes longer is a hang."
    )
    corrupt_nvm_at: int | None = Field(
        None,
        ge=0,
        le=MAX_CYCLES,
        description="Tests the scoreboard: NVM flips bits from this cycle.",
    )
    stall_nvm_at: int | None = Field(
        None, ge=0, le=MAX_CYCLES, description="Tests the watchdog: NVM is silent from this cycle."
    )
    rush_dram_at: int | None = Field(
        None,
        ge=0,
        le=MAX_CYCLES,
        description="Tests the timing checker: DRAM's reads and writes come early from this cycle.",
    )


@dataclass(frozen=True)
class Assignment:
    """A setting's new value, and where the user gave it."""

    key: str
    value: str
    where: str

    @classmethod
    def of(cls, key: str, value: object, where: str) -> "Assignment":
        """From a value of TOML's or Python's."""
        is_list = isinstance(value, list | tuple) and key.startswith(("trace.", "cache."))
        return cls(key, ",".join(map(str, cast(Any, value))) if is_list else str(value), where)

    @classmethod
    def parse(cls, text: str) -> "Assignment":
        """From the KEY=VALUE of a --set."""
        key, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise TandemError(f"--set {text!r}: expected KEY=VALUE")
        return cls(key, value, f"--set {key}")


@dataclass(frozen=True)
class Settings:
    """Every setting, by group."""

    nvm: Nvm
    core: Core = field(default_factory=Core)
    trace: Reading = field(default_factory=Reading)
    cache: Cache = field(default_factory=Cache)
    map: Map = field(default_factory=Map)
    size: Sizes = field(default_factory=Sizes)
    swap: Swap = field(default_factory=Swap)
    wear: Wear = field(default_factory=Wear)
    firmware: Firmware = field(default_factory=Firmware)
    waves: Waves = field(default_factory=Waves)
    check: Check = field(default_factory=Check)
    tenants: tuple[Tenant, ...] = (Tenant(),) * TENANTS
    parameters: tuple[Assignment, ...] = ()  # of policies in C, which check them when built
    dram: Dram = field(default_factory=default)  # a whole profile, which has no keys here

    @property
    def mhz(self) -> float:
        """The controller's clock."""
        return self.dram.controller_mhz

    def build_parameters(self) -> dict[str, int]:
        """Those of the settings that are tandem_sim's parameters."""
        sizes = {"PageBytes": self.map.page_bytes, "CacheEntries": self.map.cache_entries}
        return sizes | {"NvmBanks": max(self.nvm.banks, USUAL_BANKS)}

    def _groups(self) -> dict[str, Model]:
        groups = {each.name: getattr(self, each.name) for each in fields(self)}
        tenants, *_ = map(groups.pop, ("tenants", "parameters", "dram"))
        return groups | {f"tenant.{n}": each for n, each in enumerate(tenants)}

    def items(self) -> Iterator[tuple[str, Any, str]]:
        """Each setting's key, value and description."""
        for group, model in self._groups().items():
            for name, info in type(model).model_fields.items():
                yield f"{group}.{name}", getattr(model, name), info.description or ""

    def assign(self, assignment: Assignment) -> "Settings":
        """These settings, with one of them changed."""
        if assignment.key.startswith(("policy.", "sharing.")):
            return replace(self, parameters=(*self.parameters, assignment))
        if assignment.key not in keys():
            hint = suggestion(assignment.key, keys())
            raise TandemError(f"{assignment.where}: unknown setting{hint}")
        group, _, name = assignment.key.rpartition(".")
        groups: dict[str, Any] = self._groups()
        values = groups[group].model_dump() | {name: assignment.value}
        groups[group] = validate(type(groups[group]), values, lambda _: assignment.where)
        tenants = tuple(groups.pop(f"tenant.{n}") for n in range(TENANTS))
        return replace(self, **groups, tenants=tenants)

    def reading(self, trace: int, traces: int) -> dict[str, str | None]:
        """The reader's options that may differ from one trace to the next."""
        return self.trace.of(trace, traces) | self.cache.of(trace, traces)

    def unlimited(self) -> "Settings":
        """The same, with nobody limited, paused, weighted or confined."""
        swap = Swap(write_weight=self.swap.write_weight)
        return replace(self, swap=swap, tenants=(Tenant(),) * TENANTS)

    def manages_sharing(self) -> bool:
        """Whether any of this is about how tenants share the NVM."""
        return self != self.unlimited() or self.nvm.scheduler != "off"


@cache
def keys() -> list[str]:
    """Those of all settings, without the parameters of policies in C."""
    return [key for key, _, _ in Settings(Nvm(**load("pcm").model_dump())).items()]


def groups() -> list[str]:
    """The first words of the keys, with those of the parameters."""
    return [*dict.fromkeys(key.partition(".")[0] for key in keys()), "policy", "sharing"]


def usual() -> Settings:
    """Those of a run that changes none."""
    return resolve(load("pcm"), [])


def resolve(
    device: Device, assignments: Sequence[str | Assignment], dram: Dram | None = None
) -> Settings:
    """The defaults and the profiles, with the user's assignments applied in order."""
    settings = Settings(nvm=Nvm(**device.model_dump()), dram=dram or default())
    for each in assignments:
        settings = settings.assign(Assignment.parse(each) if isinstance(each, str) else each)
    settings.cache.check()
    emulated(settings.nvm, settings.mhz)  # which checks that they fit
    return replace(settings, wear=settings.wear.on(settings.nvm))
