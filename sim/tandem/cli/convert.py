"""`tandem convert`."""

from pathlib import Path
from typing import Annotated

import typer

from tandem.config.nvm_format import MOST_SPARES, USUAL_SPARES
from tandem.run import conversion


def convert(
    image: Annotated[Path, typer.Argument(help="An NVM image without spares.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The new image; it may be the same.")],
    spares: Annotated[
        int, typer.Option(min=0, max=MOST_SPARES, help="As the core's parameter Spares.")
    ] = USUAL_SPARES,
) -> None:
    """Convert an NVM image of format 1 to format 2, which has spares."""
    print(f"Saved {conversion.convert(image, out, spares)}")
