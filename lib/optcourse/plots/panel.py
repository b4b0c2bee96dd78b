"""The marks that move in an explorer. The same calls paint on matplotlib axes, or write quick SVG."""

from abc import ABC, abstractmethod
from html import escape
from math import isnan

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from .._arguments import Matrix

_FAR = 1e5  # Pixels. Browsers give up on paths with larger coordinates.


class Panel(ABC):
    """Draws in the data coordinates of some axes, and never changes their scale.

    Points are rows (x, y). Sizes are in pixels. A row with NaN breaks a line.
    """

    def __init__(self, axes: Axes) -> None:
        self.axes = axes

    @abstractmethod
    def line(self, points: ArrayLike, colour: str, *, width: float = 2, dashed: bool = False) -> None: ...

    @abstractmethod
    def dots(
        self, points: ArrayLike, colour: str, *, size: float = 6, square: bool = False, hollow: bool = False
    ) -> None: ...

    @abstractmethod
    def area(self, *rings: ArrayLike, colour: str, opacity: float = 0.2) -> None:
        """Fill polygons. One that runs the other way round, inside another, is a hole."""

    @abstractmethod
    def text(self, point: ArrayLike, words: str, colour: str = "#000000", *, align: str = "left") -> None:
        """Write just above a point."""

    def contour(
        self, xs: ArrayLike, ys: ArrayLike, Z: ArrayLike, levels: ArrayLike, colour: str,
        *, width: float = 1, dashed: bool = False,
    ) -> None:  # fmt: skip
        """Draw the level curves of Z, which has a row for each y and a column for each x."""
        curves = contour_generator(xs, ys, np.ma.masked_invalid(Z), line_type="Separate")
        gap = np.full((1, 2), np.nan)
        parts = [part for level in np.ravel(levels) for line in curves.lines(level) for part in (line, gap)]
        if parts:
            self.line(np.vstack(parts), colour, width=width, dashed=dashed)  # type: ignore[arg-type]

    def region(
        self, xs: ArrayLike, ys: ArrayLike, Z: ArrayLike, low: float, high: float, colour: str,
        *, opacity: float = 0.2,
    ) -> None:  # fmt: skip
        """Shade where low < Z ≤ high."""
        shapes = contour_generator(xs, ys, np.ma.masked_invalid(Z), fill_type="OuterOffset").filled(low, high)
        rings = [ring for points, cuts in zip(*shapes) for ring in np.split(points, cuts[1:-1])]
        if rings:
            self.area(*rings, colour=colour, opacity=opacity)


def _rows(points: ArrayLike) -> Matrix:
    return np.asarray(points, dtype=float).reshape(-1, 2)


class PlotPanel(Panel):
    """Paints on the axes themselves, for plain figures."""

    _POINTS = 0.72  # In a pixel.

    def __init__(self, axes: Axes) -> None:
        super().__init__(axes)
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
        self._layer = 2.0

    def _next_layer(self) -> float:
        self._layer += 1e-3
        return self._layer

    def line(self, points: ArrayLike, colour: str, *, width: float = 2, dashed: bool = False) -> None:
        rows = _rows(points)
        x, y = np.where(np.isfinite(rows), np.clip(rows, -1e100, 1e100), np.nan).T
        style = "--" if dashed else "-"
        self.axes.plot(x, y, style, color=colour, lw=width * self._POINTS, zorder=self._next_layer())

    def dots(
        self, points: ArrayLike, colour: str, *, size: float = 6, square: bool = False, hollow: bool = False
    ) -> None:
        x, y = _rows(points).T
        self.axes.plot(
            x, y, "s" if square else "o", color=colour, ms=size * self._POINTS, mew=1 if hollow else 0,
            mfc="none" if hollow else colour, zorder=self._next_layer(),
        )  # fmt: skip

    def area(self, *rings: ArrayLike, colour: str, opacity: float = 0.2) -> None:
        closed = [Path(np.vstack([r, r[:1]]), closed=True) for r in map(_rows, rings) if len(r)]
        shape = Path.make_compound_path(*closed)
        self.axes.add_artist(PathPatch(shape, fc=colour, lw=0, alpha=opacity, zorder=self._next_layer()))

    def text(self, point: ArrayLike, words: str, colour: str = "#000000", *, align: str = "left") -> None:
        label = self.axes.annotate(
            words, tuple(_rows(point)[0]), (0, 6 * self._POINTS), textcoords="offset points", color=colour,
            ha=align, size=13 * self._POINTS, clip_on=True, parse_math=False, zorder=self._next_layer(),
        )  # fmt: skip
        label.set_in_layout(False)


class SvgPanel(Panel):
    """Writes SVG to lay over a picture of the axes, which therefore needs no redrawing."""

    def __init__(self, axes: Axes) -> None:
        super().__init__(axes)
        self._marks: list[str] = []
        self._height = axes.figure.bbox.height

    def svg(self) -> str:
        left, bottom, width, height = self.axes.bbox.bounds
        frame = (f"{value:.1f}" for value in (left, self._height - bottom - height, width, height))
        window = '<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">'.format(*frame)
        return window + "".join(self._marks) + "</svg>"

    @np.errstate(all="ignore")
    def _pixels(self, points: ArrayLike) -> Matrix:
        rows = _rows(points)
        pixels = self.axes.transData.transform(rows) * [1, -1] + [0, self._height]
        pixels[~np.isfinite(rows).all(axis=1)] = np.nan
        # Pull far points straight in, so that a line to one keeps its direction.
        return pixels / np.maximum(1, np.abs(pixels).max(axis=1, keepdims=True) / _FAR)

    def _path(self, points: ArrayLike) -> str:
        parts, command = [], "M"  # SVG's M moves to a point, and its L draws a line to one.
        for x, y in self._pixels(points).tolist():
            if isnan(x) or isnan(y):
                command = "M"
            else:
                parts.append(f"{command}{x:.1f} {y:.1f}")
                command = "L"
        return "".join(parts)

    def line(self, points: ArrayLike, colour: str, *, width: float = 2, dashed: bool = False) -> None:
        path = self._path(points)
        dashes = ""
        if dashed:
            length = np.nansum(np.abs(np.diff(self._pixels(points), axis=0)))
            # A browser lays out every dash, even off screen, which takes seconds on a diverging path.
            if length < _FAR:
                dashes = ' stroke-dasharray="7 4"'
        stroke = f'stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"'
        self._marks.append(f'<path d="{path}" fill="none" {stroke}{dashes}/>')

    def dots(
        self, points: ArrayLike, colour: str, *, size: float = 6, square: bool = False, hollow: bool = False
    ) -> None:
        r = size / 2
        if square:
            shape = f"m{-r} {-r}h{size}v{size}h{-size}z"
        else:
            shape = f"m{-r} 0a{r} {r} 0 1 0 {size} 0a{r} {r} 0 1 0 {-size} 0"
        pixels = self._pixels(points)
        centres = pixels[~np.isnan(pixels).any(axis=1)]
        path = "".join(f"M{x:.1f} {y:.1f}{shape}" for x, y in centres.tolist())
        paint = f'fill="none" stroke="{colour}" stroke-width="1.4"' if hollow else f'fill="{colour}"'
        self._marks.append(f'<path d="{path}" {paint}/>')

    def area(self, *rings: ArrayLike, colour: str, opacity: float = 0.2) -> None:
        path = "".join(f"{outline}z" for outline in map(self._path, rings) if outline)
        self._marks.append(f'<path d="{path}" fill="{colour}" opacity="{opacity}"/>')

    def text(self, point: ArrayLike, words: str, colour: str = "#000000", *, align: str = "left") -> None:
        x, y = self._pixels(point)[0]
        anchor = {"left": "start", "center": "middle", "right": "end"}[align]
        if np.isfinite(x + y):
            place = f'x="{x:.1f}" y="{y - 6:.1f}" text-anchor="{anchor}"'
            self._marks.append(f'<text {place} fill="{colour}" font-size="13">{escape(words)}</text>')
