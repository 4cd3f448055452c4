"""The settings of those who share the NVM: the tenants and the swap unit."""

from typing import Annotated

from pydantic import AfterValidator, Field

from tandem.config.validation import Model, PowerOfTwo, parse_size
from tandem.lib.errors import TandemError

TENANTS = 4
_WINDOW_BYTES = 128 << 30  # more than either window can be


def _bounds(text: str) -> tuple[int, int]:
    first, dots, beyond = text.partition("..")
    if not dots:
        raise ValueError("expected a range such as 0..16MiB")
    bounds = parse_size(first), parse_size(beyond)
    if not bounds[0] <= bounds[1] <= _WINDOW_BYTES:
        raise ValueError("a range must run upwards, to at most 128GiB")
    return bounds


def _checked(text: str) -> str:
    _bounds(text)
    return text


Range = Annotated[str, AfterValidator(_checked)]


class Limits(Model):
    """What one may take of the NVM."""

    limit: float | None = Field(None, gt=0, le=1, description="Its most share of the device.")
    writes_per_s: float | None = Field(None, gt=0, description="Its most NVM writes a second.")
    burst: int = Field(8, ge=2, le=255, description="Writes' worth that it may take at once.")
    weight: int = Field(1, ge=1, le=63, description="Its weight under the fair scheduler.")
    pause_at: int = Field(0, ge=0, le=10**15, description="The cycle at which its pause begins.")
    pause_cycles: int = Field(0, ge=0, le=2**24 - 1, description="That pause's length.")


class Swap(Limits):
    """The swap unit."""

    write_weight: PowerOfTwo = Field(
        1, ge=1, le=8, description="When pages are ranked, a write counts as this many reads."
    )


class Tenant(Limits):
    """An AXI port."""

    volatile: Range | None = Field(None, description="Its part of that window, such as 0..4MiB.")
    persistent: Range | None = Field(None, description="The same. Outside them it gets DECERR.")

    def pages(self, name: str, page_bytes: int) -> dict[str, int]:
        """Its ranges' registers. Once one range is given, a window without is closed to it."""
        if self.volatile is None and self.persistent is None:
            return {}
        pages = {}
        for window, text in (("volatile", self.volatile), ("persistent", self.persistent)):
            first, beyond = _bounds(text or "0..0")
            if first % page_bytes or beyond % page_bytes:
                raise TandemError(f"{name}.{window}: {text} is not in pages of {page_bytes} bytes")
            pages[f"{window}_first"] = first // page_bytes
            pages[f"{window}_beyond"] = min(beyond // page_bytes, 2**28 - 1)
        return pages
