"""A problem in two variables, seen from above, beside the curve that shows a run converging."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import _arguments as require
from .._arguments import Matrix, Vector
from ..descent import descend
from ..problem import Problem
from .panel import Panel
from .style import BLACK, YOURS

CONTOURS = "#b9bec4"
_OUTSIDE = "#e8e8e8"  # Where f is not defined.


class Landscape:
    """The start and the box come from the arguments, else from the problem, else from a look downhill.

    `problem` is the one given, except that outside its domain it returns NaN and does not raise.
    """

    def __init__(self, problem: Problem, x0: ArrayLike | None = None, *, include: ArrayLike = ()) -> None:
        if not isinstance(problem, Problem):
            raise ValueError("problem must be a Problem. Wrap your functions: Problem(f, grad).")
        self._given, self.problem = problem, replace(problem, f=self.height, grad=self._gradient)
        start = next(s for s in (x0, problem.start, (1.5, 1.0)) if s is not None)
        self.start = require.vector("The start of a problem to draw", start, 2)
        descend(problem, self.start, max_iter=0)  # A fault at the start must raise, not pass for NaN.
        self.low, self.high = self._box(np.reshape(include, (-1, 2)))
        self.lowest = None if problem.minimiser is None else self.height(np.asarray(problem.minimiser, float))

    def _box(self, include: Matrix) -> tuple[Vector, Vector]:
        if self.problem.box is not None:
            low, high = require.box(self.problem.box)
            margin = (high - low) / 20
            return np.minimum(low, self.start - margin), np.maximum(high, self.start + margin)
        seen = np.vstack([self.start, include if len(include) else self._downhill()])
        if self.problem.minimiser is not None:
            seen = np.vstack([seen, self.problem.minimiser])
        centre, extent = (seen.min(0) + seen.max(0)) / 2, np.ptp(seen, axis=0)
        half_width = 0.75 * max(extent[0], 4 / 3 * extent[1])
        if half_width == 0:
            half_width = 1.0
        half = half_width * np.array([1, 0.75])
        return centre - half, centre + half

    def _downhill(self) -> Matrix:
        run = descend(self.problem, self.start, max_iter=200)
        return run.points[:2] if run.status == "diverged" else run.points

    @np.errstate(all="ignore")
    def height(self, x: Vector) -> float:
        try:
            return require.number("f(x)", self._given.f(x))
        except (ArithmeticError, ValueError):  # The math module raises outside a function's domain.
            return np.nan

    @np.errstate(all="ignore")
    def _gradient(self, x: Vector) -> Vector:
        try:
            return require.floats("grad(x)", self._given.grad(x))
        except (ArithmeticError, ValueError):
            return np.full(2, np.nan)

    @np.errstate(all="ignore")
    def safe_rate(self) -> float:
        """Return a round rate near 1/L, with L the largest curvature at the start."""
        grad, h = self.problem.grad, 1e-6 * (self.high - self.low).max()
        H = np.array([np.subtract(grad(self.start + e), grad(self.start)) / h for e in h * np.eye(2)])
        L = float(np.linalg.norm(np.nan_to_num(H), 2))
        if L == 0:
            L = 1.0
        return float(10 ** (np.floor(20 * np.log10(0.8 / L)) / 20))

    def grid(self, size: int = 90) -> tuple[Vector, Vector, Matrix]:
        xs, ys = np.linspace(self.low, self.high, size).T
        return xs, ys, np.array([[self.height(np.array([x, y])) for x in xs] for y in ys])

    def draw_map(self, axes: Axes, *, contours: bool = True) -> None:
        if contours:
            xs, ys, Z = self.grid()
            # Squared quantiles spread the curves evenly around a minimum, however steep f is.
            heights = np.append(Z[np.isfinite(Z)], self.height(self.start))
            levels = np.unique(np.quantile(heights, np.linspace(0.06, 0.97, 12) ** 2))
            if not np.isfinite(Z).all():
                axes.contourf(xs, ys, np.isfinite(Z).astype(float), [-0.5, 0.5], colors=_OUTSIDE)
            axes.contour(
                xs, ys, np.ma.masked_invalid(Z), levels, colors=CONTOURS, linewidths=0.8, linestyles="-"
            )
        if self.problem.minimiser is not None:
            axes.plot(*np.asarray(self.problem.minimiser), "*", color=BLACK, ms=10)
        x_range, y_range = zip(self.low, self.high)
        axes.set(xlim=x_range, ylim=y_range, xlabel="$x_1$", ylabel="$x_2$", aspect="equal")

    @np.errstate(all="ignore")
    def errors(self, points: Matrix) -> Vector:
        """Return f − f* at each point or, where the minimiser is unknown, the gradient's norm."""
        if self.lowest is not None:
            return np.array([self.height(x) for x in points]) - self.lowest
        return np.array(
            [np.linalg.norm(self.problem.grad(x)) if np.isfinite(self.height(x)) else np.nan for x in points]
        )

    def draw_both(self, figure: Figure, iterations: int, *, contours: bool = True) -> Sequence[Axes]:
        """Lay out the map and the empty convergence chart, on scales that no run will change."""
        on_map, chart = figure.subplots(1, 2, width_ratios=[3, 2])
        self.draw_map(on_map, contours=contours)
        self.draw_chart(chart, iterations)
        return on_map, chart

    def draw_chart(self, chart: Axes, iterations: int) -> None:
        top = np.nan_to_num(self.errors(self.start[None])[0])
        if top == 0:
            top = 1.0
        label = r"$\|\nabla f(x_k)\|$" if self.lowest is None else r"$f(x_k) - f^\star$"
        chart.set(yscale="log", xlim=(0, iterations), ylim=(abs(top) * 1e-10, abs(top) * 1e2))
        chart.set(xlabel="iteration $k$", ylabel=label)
        chart.grid(alpha=0.3)

    def draw_run(self, panels: Sequence[Panel], points: Matrix, colour: str) -> None:
        """Draw a path on the map and, if there is a second panel, its convergence curve."""
        yours = colour == YOURS
        width = 1.4 if yours else 2.2
        panels[0].line(points, colour, width=width, dashed=yours)
        panels[0].dots(points[:300], colour, size=3 if yours else 4.5)
        panels[0].dots(points[[0, -1]], colour, size=10, hollow=True)
        if len(panels) > 1:
            curve = np.c_[np.arange(len(points)), np.maximum(self.errors(points), 1e-300)]
            panels[1].line(curve, colour, width=width, dashed=yours)
            panels[1].dots(curve[-1], colour)
