"""Turns mistakes in users' names and values into messages that say what to do."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from tandem.lib.errors import TandemError


class Model(BaseModel):
    """A group of values that takes no unknown key."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def _power_of_two(value: int) -> int:
    if value & (value - 1):
        raise ValueError("it should be a power of two")
    return value


def parse_size(text: object) -> int:
    """Bytes from text such as 65536, 64K, 1.5MiB or 2 GB. Memory units are powers of 1024."""
    pattern = r"\s*([0-9]{1,15}(?:\.[0-9]{1,15})?)\s*(?:([kmg])i?)?b?\s*"
    if not (match := re.fullmatch(pattern, str(text).lower())):
        raise ValueError("expected a size such as 512KiB, 64MiB or 1GiB")
    return int(Decimal(match[1]) * 1024 ** " kmg".index(match[2] or " "))


Size = Annotated[int, BeforeValidator(parse_size)]
PowerOfTwo = Annotated[int, AfterValidator(_power_of_two)]
M = TypeVar("M", bound=Model)


def suggestion(name: str, known: Sequence[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or all of them."""
    if close := difflib.get_close_matches(name.lower(), known, n=1):
        return f"; did you mean {close[0]!r}?"
    return f"; choose from {', '.join(known)}"


def validate(
    model: type[M], values: Mapping[str, Any], where: Callable[[str], str], strict: bool = False
) -> M:
    """Build a model. `where` says, for a key, where the user wrote it."""
    for key in values:
        if key not in model.model_fields:
            raise TandemError(
                f"{where(key)}: unknown key{suggestion(key, list(model.model_fields))}"
            )
    try:
        return model.model_validate(values, strict=strict)
    except ValidationError as error:
        first = error.errors()[0]
        key, reason = str(first["loc"][0]), first["msg"].removeprefix("Value error, ")
        if first["type"] == "missing":
            raise TandemError(f"{where(key)}: this key is missing") from None
        reason = reason.replace("Input should", "it should")
        raise TandemError(f"{where(key)}: {first['input']!r} is not valid: {reason}") from None
