"""One file for each board, which sets BOARD."""

import importlib
import pkgutil

from tandem.config.validation import suggestion
from tandem.lib.errors import TandemError
from tandem_fpga.soc import Board


def load(name: str) -> Board:
    """The board that BOARD=NAME names."""
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    if not name:
        raise TandemError(f"say which board, with BOARD= and one of {', '.join(names)}")
    if name not in names:
        raise TandemError(f"unknown BOARD {name!r}{suggestion(name, names)}")
    board: Board = importlib.import_module(f"{__name__}.{name}").BOARD
    return board
