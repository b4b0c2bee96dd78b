"""Two classes of points, a line between them, and the loss for being on its wrong side."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .._arguments import Matrix, Vector
from ..margins import hinge
from .panel import Panel
from .style import GREEN, GREY, NEGATIVE, POSITIVE, YOURS, Picture, legend

BOUNDARY = GREEN
CLASSES: dict[str, Any] = {
    "$y = +1$": {"color": POSITIVE, "marker": "o", "ls": ""},
    "$y = -1$": {"color": NEGATIVE, "marker": "s", "ls": ""},
}

_HALF_LENGTH = 50.0  # Half the length of a drawn line: beyond the edge of any picture.


def hinge_loss() -> Figure:
    """Draw the hinge loss above the count of mistakes that it stands in for."""
    figure = Picture(2.8, 6.4)
    axes = figure.subplots()
    axes.plot([-2, 0, 0, 3], [1, 1, 0, 0], color=GREY, lw=4)
    axes.plot([-2, 1, 3], hinge([-2, 1, 3]), color=BOUNDARY, lw=2)
    for middle, words in {-1.0: "misclassified", 0.5: "in the street", 2.0: "clear of it"}.items():
        axes.text(middle, 2.8, words, ha="center")
    for edge in (0, 1):
        axes.axvline(edge, color=GREY, lw=0.8, ls=":")
    axes.set(xlim=(-2, 3), xlabel="functional margin $m$", ylabel="loss")
    legend(figure, {r"hinge: $\max(0, 1 - m)$": BOUNDARY, "1 for a mistake, else 0": GREY})
    return figure


def ring(colour: str) -> dict[str, Any]:
    """Return the legend's entry for a hollow dot."""
    return {"color": colour, "marker": "o", "mfc": "none", "ms": 9, "ls": ""}


def draw_plane(axes: Axes, across: tuple[float, float], up: tuple[float, float]) -> None:
    axes.set(xlim=across, ylim=up, xlabel="$x_1$", ylabel="$x_2$", aspect="equal")


def draw_classes(panel: Panel, points: Matrix, y: Vector, size: float = 8) -> None:
    panel.dots(points[y > 0], POSITIVE, size=size)
    panel.dots(points[y < 0], NEGATIVE, size=size - 1, square=True)


def level_line(w: Vector, b: float, level: float = 0.0) -> Matrix:
    """Return two distant points on the line w·x + b = level. With w = 0 there is none, so they are NaN."""
    length = float(np.linalg.norm(w))
    if not length > 1e-5:
        return np.full((2, 2), np.nan)
    foot = w * (level - b) / length**2
    along = _HALF_LENGTH * np.array([-w[1], w[0]]) / length
    return np.array([foot - along, foot + along])


def draw_street(panel: Panel, w: ArrayLike, b: float, colour: str, kerb: float = 1.0) -> None:
    """Draw the boundary w·x + b = 0, and the street that lies between the levels ±kerb."""
    w, yours = np.asarray(w, float), colour == YOURS
    low, high = level_line(w, b, -kerb), level_line(w, b, kerb)
    if not yours and np.isfinite(low).all():
        panel.area(np.vstack([low, high[::-1]]), colour=colour, opacity=0.12)
    for edge in (low, high):
        panel.line(edge, colour, width=1, dashed=yours)
    panel.line(level_line(w, b), colour, width=1.5 if yours else 2.5, dashed=yours)
