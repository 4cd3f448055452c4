"""The settings that `--set GROUP.KEY=VALUE` changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from pydantic import Field

from tandem.devices import Device
from tandem.errors import TandemError
from tandem.validation import Model, PowerOfTwo, suggestion, validate

MAX_CYCLES = 10**15


class Core(Model):
    """The cores that replay the traces."""

    mhz: int = Field(3200, ge=300, le=20000, description="The cores' clock.")
    width: int = Field(4, ge=1, le=64, description="Instructions fetched and retired a cycle.")
    window: int = Field(128, ge=1, le=65536, description="Instructions in flight.")


class Map(Model):
    """Parameters of the RTL."""

    page_bytes: PowerOfTwo = Field(4096, ge=512, le=65536, description="Page size (a new build).")
    cache_entries: PowerOfTwo = Field(
        2048, ge=8, le=65536, description="Page-table entries on chip (a new build)."
    )

    def parameters(self) -> dict[str, int]:
        """The same, as tandem_sim's parameters."""
        return {"PageBytes": self.page_bytes, "CacheEntries": self.cache_entries}


class Waves(Model):
    """What --waves records."""

    start: int = Field(0, ge=0, le=MAX_CYCLES, description="The first cycle that --waves records.")
    cycles: int = Field(20000, ge=1, le=MAX_CYCLES, description="How many cycles it records.")


class Check(Model):
    """The testbench's own checks."""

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


@dataclass(frozen=True)
class Settings:
    """Every setting, by group."""

    nvm: Device
    core: Core = field(default_factory=Core)
    map: Map = field(default_factory=Map)
    waves: Waves = field(default_factory=Waves)
    check: Check = field(default_factory=Check)

    def items(self) -> Iterator[tuple[str, Any, str]]:
        """Each setting's key, value and description."""
        for group in fields(self):
            model = getattr(self, group.name)
            for name, info in type(model).model_fields.items():
                yield f"{group.name}.{name}", getattr(model, name), info.description

    def assign(self, assignment: str) -> "Settings":
        """These settings, with one KEY=VALUE applied."""
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise TandemError(f"--set {assignment!r}: expected KEY=VALUE")
        known = [known_key for known_key, _, _ in self.items()]
        if key not in known:
            raise TandemError(f"unknown setting {key!r}{suggestion(key, known)}")
        group, _, name = key.partition(".")
        model = getattr(self, group)
        changed = validate(
            type(model), model.model_dump() | {name: value}, lambda _: f"--set {key}"
        )
        return replace(self, **{group: changed})


def resolve(device: Device, assignments: Sequence[str]) -> Settings:
    """The defaults and the device's profile, with the user's assignments applied in order."""
    settings = Settings(nvm=device)
    for assignment in assignments:
        settings = settings.assign(assignment)
    return settings
