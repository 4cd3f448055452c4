"""Fills the cog blocks of the README and the manual from the data file, and draws their plots."""

import io
import os
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

from cogapp import Cog
from cogapp.errors import CogError

from benchmarks import parts, summaries
from benchmarks.data_file import Entry
from benchmarks.part import Text
from benchmarks.plot import Plot
from benchmarks.text import Table
from tandem.lib.errors import TandemError

_WIDTH = 104


def _wrapped(paragraph: str) -> str:
    """Each line of it is an item, if it is a list."""
    indent = "  " if paragraph.startswith("- ") else ""
    wrapper = textwrap.TextWrapper(
        _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, paragraph.splitlines()))


def _text_of(name: str, entries: Mapping[str, Entry]) -> Text:
    if name in summaries.BY_NAME:
        yield from summaries.BY_NAME[name]({key: entry.data for key, entry in entries.items()})
        return
    part, entry = parts.every()[name], entries.get(name)
    if not entry:
        yield f"This has not been measured yet: `make figures PARTS={name}` does it."
        return
    yield from part.text(entry.data)


def _generated(page: Path, plots: Path, entries: Mapping[str, Entry]) -> dict[Path, str]:
    files = {}

    def blocks(name: str) -> Iterator[str]:
        for block in _text_of(name, entries):
            if isinstance(block, Plot):
                file = plots / f"{block.name}.svg"
                files[file] = block.svg()
                yield f"![{block.title}]({os.path.relpath(file, page.parent)})"
            else:
                yield block.markdown() if isinstance(block, Table) else _wrapped(block)

    cog, filled = Cog(), io.StringIO()
    scope = {"show": lambda name: cog.cogmodule.outl("\n\n".join(blocks(name)))}
    try:
        cog.process_file(io.StringIO(page.read_text("utf-8")), filled, str(page), scope)
    except CogError as error:
        raise TandemError(f"{page}: {str(error).splitlines()[-1]}") from None
    return files | {page: filled.getvalue()}


def outdated(root: Path, entries: Mapping[str, Entry]) -> dict[Path, str]:
    """The pages and plots under `root` that differ from the data, with the text that is due."""
    due: dict[Path, str] = {}
    for page in sorted([*root.glob("README.md"), *root.glob("docs/*.md")]):
        due |= _generated(page, root / "docs" / "plots", entries)
    return {
        file: text
        for file, text in due.items()
        if not file.exists() or file.read_text("utf-8") != text
    }
