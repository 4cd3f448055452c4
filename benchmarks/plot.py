"""Line charts as small SVG files. The same data always gives the same bytes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

# Colours that stay apart for colour-blind readers, and dashes for print.
_STYLES = [("#0072b2", "none"), ("#d55e00", "6 3"), ("#009e73", "none"), ("#555555", "2 3")]
_WIDTH, _HEIGHT = 290, 150  # of a panel's axes
_LEFT, _ABOVE, _RIGHT, _BELOW = 50, 30, 30, 30  # the room around them
_LEGEND = 50
_ACROSS = 2

Curves = Mapping[str, Sequence[float]]


def _label(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def _line(points: Sequence[tuple[float, float]], colour: str, dashes: str = "none") -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-dasharray="{dashes}"/>'


def _y_ticks(most: float) -> list[float]:
    """Up to five round steps from 0, which reach `most`."""
    decade = 10.0 ** math.floor(math.log10(most / 5))
    step = next(n * decade for n in (1, 2, 5, 10) if 5 * n * decade >= most)
    return [n * step for n in range(math.ceil(most / step) + 1)]


@dataclass(frozen=True)
class Plot:
    """Panels with the same axes and curves. Each curve has a value for each of `ticks`."""

    name: str  # of its file
    title: str
    ticks: Mapping[str, float]  # each label's place on the x axis
    panels: Mapping[str, Curves]

    def _panel(self, title: str, curves: Curves, levels: Sequence[float]) -> Iterator[str]:
        first, last = min(self.ticks.values()), max(self.ticks.values())
        xs = [_WIDTH * (at - first) / (last - first) for at in self.ticks.values()]

        def y(value: float) -> float:
            return _HEIGHT * (1 - value / levels[-1])

        yield _label(_WIDTH / 2, -10, title)
        for level in levels:
            yield _line([(0, y(level)), (_WIDTH, y(level))], "#eeeeee")
            yield _label(-8, y(level) + 4, f"{level:g}", "end")
        for x, words in zip(xs, self.ticks, strict=True):
            yield _label(x, _HEIGHT + 18, words)
        for n, values in enumerate(curves.values()):
            points = list(zip(xs, map(y, values), strict=True))
            yield _line(points, *_STYLES[n])
            for x, height in points:
                yield f'<circle cx="{x:.1f}" cy="{height:.1f}" r="3" fill="{_STYLES[n][0]}"/>'

    def svg(self) -> str:
        """The file's text."""
        across, down = _LEFT + _WIDTH + _RIGHT, _ABOVE + _HEIGHT + _BELOW
        width, height = _ACROSS * across, _LEGEND + math.ceil(len(self.panels) / _ACROSS) * down
        levels = _y_ticks(max(max(c) for curves in self.panels.values() for c in curves.values()))
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            'font-family="sans-serif" font-size="12" stroke-width="2">',
            '<rect width="100%" height="100%" fill="white"/>',
            _label(width / 2, 18, self.title),
        ]
        names = next(iter(self.panels.values()))
        for n, name in enumerate(names):
            x = _LEFT + n * (width - _LEFT) / len(names)
            lines += [
                _line([(x, 36), (x + 24, 36)], *_STYLES[n]),
                _label(x + 30, 40, name, "start"),
            ]
        for n, (title, curves) in enumerate(self.panels.items()):
            corner = f"{n % _ACROSS * across + _LEFT} {_LEGEND + n // _ACROSS * down + _ABOVE}"
            lines += [f'<g transform="translate({corner})">', *self._panel(title, curves, levels)]
            lines.append("</g>")
        return "\n".join([*lines, "</svg>\n"])
