"""Plain figures that explain the duality gap and the KKT conditions."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import _arguments as require
from ..duality import ConstrainedProblem
from .constraints import FEASIBLE, draw_problem
from .style import BLACK, BLUE, GREEN, ORANGE, RED, Picture, legend


def supporting_lines(
    problems: Mapping[str, ConstrainedProblem], lam: float, interval: tuple[float, float]
) -> Figure:
    """Draw the curve (c(x), f(x)) for x in the interval, resting on a line of slope −λ.

    Each titled problem has one variable and one inequality. The line meets c = 0 at height q(λ),
    provided that the interval holds the Lagrangian's minimiser.
    """
    if not problems or any(len(p.inequalities) != 1 or p.equalities for p in problems.values()):
        raise ValueError("Give each problem a title, exactly one inequality, and no equality.")
    lam, xs = require.positive("lam", lam, zero=True), np.linspace(*require.box([interval]), 801)
    figure = Picture()
    for axes, (title, p) in zip(figure.subplots(1, len(problems), squeeze=False)[0], problems.items()):
        c, f = (np.ravel([part.f(x) for x in xs]) for part in (p.inequalities[0], p.objective))
        bound = (f + lam * c).min()
        axes.plot(c, f, color=BLUE)
        axes.plot(c, bound - lam * c, color=ORANGE)
        axes.plot(0, bound, "o", color=ORANGE)
        allowed = np.flatnonzero(c <= 1e-12)
        if allowed.size:
            best = allowed[f[allowed].argmin()]
            axes.plot(c[best], f[best], "*", color=BLACK, ms=9)
            axes.axvspan(c.min(), 0, color=GREEN, alpha=0.15, lw=0)
        axes.set(title=title, xlim=(c.min(), c.max()), xlabel="$c(x)$", ylabel="$f(x)$")
    star, dot = {"color": BLACK, "marker": "*", "ls": ""}, {"color": ORANGE, "marker": "o"}
    line = rf"slope $-{lam:g}$, dot at $q({lam:g})$"
    legend(figure, {"$(c(x), f(x))$": BLUE, line: dot, r"$f^\star$": star, "feasible": FEASIBLE})
    return figure


def kkt_balance(problem: ConstrainedProblem, x: ArrayLike, lam: ArrayLike, box: ArrayLike) -> Figure:
    """Draw the pull −∇f at x, and each inequality's push −λᵢ∇cᵢ. At a KKT point they cancel."""
    figure = Picture(4.0, width=6.4)
    axes = draw_problem(figure.subplots(), problem, box).axes
    if problem.equalities:
        raise ValueError("This figure shows inequalities only. Write h(x) = 0 as h(x) ≤ 0 and −h(x) ≤ 0.")
    x, lam = require.vector("x", x, 2), require.vector("lam", lam, len(problem.inequalities))
    pushes = [(-m * np.asarray(c.grad(x)), RED) for m, c in zip(lam, problem.inequalities)]
    forces = [(-np.asarray(problem.objective.grad(x)), BLUE), *pushes]
    # One scale for all the arrows keeps their sum honest, and the longest about half as long as the box.
    scale = max(float(np.linalg.norm(force)) for force, _ in forces) / (0.55 * np.ptp(axes.get_ylim()))
    for force, colour in forces:
        if force.any():
            axes.quiver(*x, *force, color=colour, angles="xy", scale_units="xy", scale=scale, zorder=3)
    axes.plot(*x, "o", color=BLACK, ms=5, zorder=4)
    legend(figure, {r"pull $-\nabla f$": BLUE, r"push $-\lambda_i \nabla c_i$": RED, "feasible": FEASIBLE})
    return figure
