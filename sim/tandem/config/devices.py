"""Device profiles: the timing that the NVM emulator is given."""

from pathlib import Path

from pydantic import Field

from tandem.config.tomlfile import TomlFile
from tandem.config.validation import Model, PowerOfTwo, suggestion, validate
from tandem.lib import paths
from tandem.lib.errors import TandemError

CONTROLLER_MHZ = 300
LINE_BYTES = 64
MEDIA_LINE_BYTES = 256
PROFILE_VERSION = 1


class Device(Model):
    """An NVM's timing, in cycles of the controller."""

    description: str = Field("", description="What the device is.")
    banks: PowerOfTwo = Field(ge=1, le=16, description="Banks, each buffering one media line.")
    open_cycles: int = Field(ge=0, le=4095, description="To read a media line into a buffer.")
    write_cycles: int = Field(ge=0, le=4095, description="To write a buffer to the cells.")
    link_cycles: int = Field(ge=6, le=4095, description="Pipelined delay of every access.")
    read_gb_per_s: float = Field(19.2, ge=0.08, le=19.2, description="The link's read bandwidth.")
    write_gb_per_s: float = Field(19.2, ge=0.08, le=19.2, description="The link's write bandwidth.")
    endurance: float | None = Field(
        None, ge=2, le=1e30, description="Writes that a media line survives."
    )
    endurance_spread: float = Field(
        0, ge=0, le=0.5, description="Its standard deviation from line to line, over its mean."
    )
    read_pj_per_bit: float | None = Field(None, ge=0, le=1e9, description="To read the cells.")
    write_pj_per_bit: float | None = Field(None, ge=0, le=1e9, description="To write the cells.")


def line_cost(gb_per_s: float) -> int:
    """A bandwidth as the emulator takes it: sixteenths of a cycle for 64 bytes."""
    return round(16 * 64 * CONTROLLER_MHZ / (1000 * gb_per_s))


def names() -> list[str]:
    """The built-in profiles."""
    return sorted(path.stem for path in paths.DEVICES.glob("*.toml"))


def load(name: str) -> Device:
    """A built-in profile, or the user's own TOML file."""
    if name in names():
        return _read(paths.DEVICES / f"{name}.toml")
    if name.lower().endswith(".toml") or Path(name).is_file():
        return _read(Path(name))
    raise TandemError(f"unknown device {name!r}{suggestion(name, names())}")


def _read(path: Path) -> Device:
    file = TomlFile(path, "a device profile", PROFILE_VERSION)
    return validate(Device, file.values, file.where, strict=True)
