"""Draw a student's path or decision boundary against the expected one.

A sketch has a "path" (rows x₁, x₂), or "scores" on the grid "xs" by "ys", whose zero level is the
boundary. It may add "heights" on that grid, for contours, and "points" with their "labels".
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..plots.landscape import CONTOURS
from ..plots.panel import PlotPanel
from ..plots.style import GREEN, NEGATIVE, POSITIVE, YOURS, Picture, legend


def compare(expected: dict[str, Any], yours: dict[str, Any]) -> bytes | None:
    """Return a PNG, or None if the student's result has a shape that cannot be drawn."""
    figure = Picture(height=3.2, width=5.2)
    try:
        with np.errstate(all="ignore"):
            right, theirs = ({k: np.array(v, float) for k, v in s.items()} for s in (expected, yours))
            _draw(figure.subplots(), right, theirs)
            legend(figure, {"expected": GREEN, "yours": YOURS})
            return figure.png()
    except (ValueError, TypeError, KeyError, IndexError, OverflowError):
        return None


def _draw(axes: Axes, expected: dict[str, Any], yours: dict[str, Any]) -> None:
    if "xs" in expected:
        xs, ys = expected["xs"], expected["ys"]
        axes.set(xlim=(xs[0], xs[-1]), ylim=(ys[0], ys[-1]))
    else:  # Keep a path that flies off from shrinking the expected one to a dot.
        low, high = np.nanmin(expected["path"], axis=0), np.nanmax(expected["path"], axis=0)
        reach = (high - low).max() or 1.0
        both = np.clip(np.vstack([expected["path"], yours["path"]]), low - reach, high + reach)
        xlim, ylim = zip(np.nanmin(both, axis=0) - reach / 8, np.nanmax(both, axis=0) + reach / 8)
        axes.set(xlim=xlim, ylim=ylim)
    axes.set(xlabel="$x_1$", ylabel="$x_2$")
    panel = PlotPanel(axes)
    if "heights" in expected:
        levels = np.nanquantile(expected["heights"], np.linspace(0.1, 0.95, 9) ** 2)
        panel.contour(xs, ys, expected["heights"], levels, CONTOURS)
    if "points" in expected:
        panel.dots(expected["points"][expected["labels"] > 0], POSITIVE, size=8)
        panel.dots(expected["points"][expected["labels"] < 0], NEGATIVE, size=8, square=True)
    for sketch, colour, width in ((expected, GREEN, 3.5), (yours, YOURS, 1.5)):
        if "path" in sketch:
            panel.line(sketch["path"], colour, width=width, dashed=colour == YOURS)
            panel.dots(sketch["path"], colour, size=2 * width + 2)
        else:
            panel.contour(xs, ys, sketch["scores"], [0], colour, width=width, dashed=colour == YOURS)
