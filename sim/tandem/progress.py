"""Progress on standard error: bars on a terminal, and a few plain lines anywhere else."""

import sys
from collections.abc import Callable

import rich.progress
from rich.console import Console

from tandem.output import for_drawing, in_one_line, printable

_PLAIN_STEPS = 4


class Progress:
    """Use in a `with` block; the bars go when it ends."""

    def __init__(self, quiet: bool = False) -> None:
        self._console = Console(
            file=for_drawing(sys.stderr),
            markup=False,
            emoji=False,
            highlight=False,
            force_jupyter=False,
            quiet=quiet,
        )
        self._bars = rich.progress.Progress(
            rich.progress.TextColumn("{task.description:>9}", markup=False),
            rich.progress.BarColumn(),
            rich.progress.TaskProgressColumn(),
            rich.progress.TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not self._console.is_terminal,
        )

    def __enter__(self) -> "Progress":
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bars.stop()

    def say(self, message: str) -> None:
        """Announce a step."""
        self._console.print(printable(message), soft_wrap=True)

    def task(self, label: str) -> Callable[[float], None]:
        """Start a bar. The function returned takes the share that is done."""
        label = in_one_line(label)
        task = self._bars.add_task(label, total=1.0)
        announced = 0

        def advance(share: float) -> None:
            nonlocal announced
            self._bars.update(task, completed=share)
            step = int(share * _PLAIN_STEPS)
            if step > announced and not self._console.is_terminal:
                announced = step
                self.say(f"{label}: {step / _PLAIN_STEPS:.0%}")

        return advance
