"""Progress on standard error: bars on a terminal, and a few plain lines anywhere else."""

import sys
import time
from collections.abc import Callable

import rich.progress
from rich.console import Console

from tandem.lib.output import for_drawing, in_one_line, printable

_PLAIN_STEPS = 4
_SECONDS_TO_JUDGE = 10


def in_words(seconds: float) -> str:
    """A time that is only an estimate."""
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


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
        announced, judged = 0, False
        first: tuple[float, float] | None = None  # the pace counts from there, after any start-up

        def advance(share: float) -> None:
            nonlocal announced, judged, first
            self._bars.update(task, completed=share)
            if self._console.is_terminal:
                return
            first = first or (time.monotonic(), share)
            step, spent, done = (
                int(share * _PLAIN_STEPS),
                time.monotonic() - first[0],
                share - first[1],
            )
            if step > announced:
                announced = step
                self.say(f"{label}: {step / _PLAIN_STEPS:.0%}")
            if not judged and spent > _SECONDS_TO_JUDGE and done > 0 and step == 0:
                judged = True
                self.say(f"{label}: about {in_words(spent / done * (1 - share))} to go")

        return advance
