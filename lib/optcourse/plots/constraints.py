"""Plain figures of constrained problems in two variables."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import _arguments as require
from ..duality import ConstrainedProblem
from ..problem import Problem
from .landscape import Landscape
from .panel import PlotPanel
from .style import GREEN, Picture, colours, legend

FEASIBLE = {"color": GREEN, "lw": 8, "alpha": 0.3}  # The feasible set's entry in a key.


def feasible_set(
    problem: ConstrainedProblem, box: ArrayLike, paths: Mapping[str, ArrayLike] | None = None
) -> Figure:
    """Draw the constraints over the contours of f, with labelled paths given as rows of points."""
    figure, paths = Picture(4.0, width=6.4), paths or {}
    panel = draw_problem(figure.subplots(), problem, box)
    for points, colour in zip(paths.values(), colours(paths)):
        points = require.matrix("A path", np.atleast_2d(points), 2)
        panel.line(points, colour, width=2.4)
        panel.dots(points, colour, size=7)
    legend(figure, {"inequalities hold": FEASIBLE, **dict(zip(paths, colours(paths)))})
    return figure


def draw_problem(axes: Axes, problem: ConstrainedProblem, box: ArrayLike) -> PlotPanel:
    """Draw the contours of f, shade where every cᵢ ≤ 0, and trace each hⱼ = 0."""
    if not isinstance(problem, ConstrainedProblem):
        raise ValueError("problem must be a ConstrainedProblem(objective, inequalities, equalities).")
    low, high = require.box(box)
    if low.size != 2:
        raise ValueError(f"A map needs a box for two variables, but this one has {low.size}.")

    def landscape(part: Problem) -> Landscape:
        return Landscape(Problem(part.f, part.grad, box=list(zip(low, high))), (low + high) / 2)

    landscape(problem.objective).draw_map(axes)
    panel = PlotPanel(axes)
    if problem.inequalities:
        grids = [landscape(c).grid(120) for c in problem.inequalities]
        xs, ys, _ = grids[0]
        panel.region(xs, ys, np.max([Z for _, _, Z in grids], axis=0), -np.inf, 0, GREEN)
    for h in problem.equalities:
        panel.contour(*landscape(h).grid(), [0], GREEN, width=3)
    return panel
