"""Numbers and tables, as the manual writes them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import Formatter
from typing import Any

from tandem.results import tables


def number(value: Any, form: str) -> str:
    """Like `format`, but text stays as it is, and the form `years` picks a unit of time. A list
    gives its range, or all its numbers if the form begins with `each `."""
    if form.startswith("each "):
        return ", ".join(number(each, form.removeprefix("each ")) for each in value)
    if isinstance(value, list):
        least, most = number(min(value), form), number(max(value), form)
        return most if least == most else f"{least.removesuffix('%')}\N{EN DASH}{most}"
    if value is None or isinstance(value, str):
        return value or ""
    if form == "years":
        unit, a_year = tables.unit_of(value)
        return f"{float(f'{value * a_year:.2g}'):,g} {unit}"
    return re.sub("^-", "\N{MINUS SIGN}", format(value, form))


class _Cells(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return number(value, format_spec)


def _cell(template: str, row: Mapping[str, Any]) -> str:
    try:
        return _Cells().vformat(template, (), row)
    except KeyError:
        return ""


@dataclass(frozen=True)
class Table:
    """A row for each entry of `rows`. Each column is a heading and a template for its cells.

    A template may name the row's keys, and `name` for the row's own. A cell whose key the row lacks
    stays empty.
    """

    rows: Mapping[str, Mapping[str, Any]]
    columns: Mapping[str, str]

    def cells(self) -> list[list[str]]:
        """The rows' text, without the headings."""
        return [
            [_cell(template, {"name": name, **row}) for template in self.columns.values()]
            for name, row in self.rows.items()
        ]

    def markdown(self) -> str:
        """The table in Markdown."""
        head, *body = (f"| {' | '.join(row)} |" for row in (self.columns, *self.cells()))
        return "\n".join([head, "|---" * len(self.columns) + "|", *body])
