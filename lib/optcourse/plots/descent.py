"""Plain figures of descent runs."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..directions import newton
from ..momentum import best_rate
from ..problem import Problem
from ..trace import Trace
from .landscape import Landscape
from .panel import PlotPanel
from .style import BLACK, BLUE, GREY, METHODS, ORANGE, RED, SKY, Picture, colours, legend


def paths(problem: Problem, runs: Mapping[str, Trace]) -> Figure:
    """Draw labelled runs on the contours of a problem in two variables, beside their convergence."""
    traces = _traces(runs)
    landscape, figure = _around(problem, traces), Picture()
    iterations = max(1, *(len(t.steps) for t in traces))
    panels = [PlotPanel(axes) for axes in landscape.draw_both(figure, iterations)]
    for trace, colour in zip(traces, colours(runs)):
        landscape.draw_run(panels, trace.points, colour)
    legend(figure, dict(zip(runs, colours(runs))))
    return figure


def convergence(runs: Mapping[str, Trace], lowest: float | None = None) -> Figure:
    """Draw f − lowest against the iteration or, without `lowest`, the gradient's norm."""
    figure = Picture()
    axes = figure.subplots()
    for trace, colour in zip(_traces(runs), colours(runs)):
        errors = trace.grad_norms if lowest is None else trace.values - lowest
        axes.semilogy(np.where(errors > 0, errors, np.nan), "o-", color=colour, ms=5, markevery=[-1])
    axes.set(
        xlabel="iteration $k$", ylabel=r"$\|\nabla f(x_k)\|$" if lowest is None else r"$f(x_k) - f^\star$"
    )
    axes.grid(alpha=0.3)
    legend(figure, dict(zip(runs, colours(runs))))
    return figure


def descent_directions(problem: Problem, x: ArrayLike) -> Figure:
    """Shade the descent directions at x, and mark the gradient, the steepest direction and Newton's."""
    landscape, figure = Landscape(problem, x), Picture(3.6, 7)
    x, g = landscape.start, np.asarray(problem.grad(landscape.start), float)
    if not g.any():
        raise ValueError("The gradient is zero at x, so no direction has a negative slope. Move x.")
    axes = figure.subplots()
    landscape.draw_map(axes)
    panel, size = PlotPanel(axes), (landscape.high - landscape.low).min()
    up = 10 * size * g / np.linalg.norm(g)
    along = np.array([-up[1], up[0]])
    panel.area(x + [along, along - up, -along - up, -along], colour=SKY, opacity=0.15)
    panel.contour(*landscape.grid(), [landscape.height(x)], BLACK)
    arrows = {"gradient $g$": (g, GREY), "steepest, $-g$": (-g, BLUE)}
    if problem.hess is not None and np.linalg.eigvalsh(problem.hess(x))[0] > 0:
        arrows["Newton"] = (newton(problem, x, g), METHODS["newton"])
    for d, colour in arrows.values():
        tip = x + 0.3 * size * d / np.linalg.norm(d)
        look = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0}
        axes.annotate("", tuple(tip), tuple(x), arrowprops=look)
    panel.dots(x, BLACK)
    shade = {"color": SKY, "alpha": 0.3, "lw": 9}
    legend(figure, {r"downhill: $g \cdot d < 0$": shade, **{name: c for name, (_, c) in arrows.items()}})
    return figure


def rate_factors(mu: float, L: float) -> Figure:
    """Draw |1 − ηe|, what one step multiplies an error by, for the curvatures e = μ and e = L."""
    best, figure = best_rate(mu, L), Picture(width=6.4)
    axes, rates = figure.subplots(), np.linspace(0, 2.4 / L, 241)
    axes.plot(rates, abs(1 - rates * mu), color=BLUE)
    axes.plot(rates, abs(1 - rates * L), color=ORANGE)
    axes.plot(best, 1 - best * mu, "o", color=BLACK, ms=5)
    axes.axhline(1, color=GREY, lw=0.8)
    axes.axvspan(2 / L, rates[-1], color=RED, alpha=0.12, lw=0)
    axes.text(2.2 / L, 0.1, "diverges", ha="center")
    axes.set_xticks([0, 1 / L, 2 / L], ["0", f"$1/L$ = {1 / L:.3g}", f"$2/L$ = {2 / L:.3g}"])
    axes.set(xlim=(0, rates[-1]), ylim=(0, 1.4), xlabel=r"rate $\eta$", ylabel=r"$|1 - \eta e|$")
    dot = {"color": BLACK, "marker": "o", "ms": 5, "ls": ""}
    legend(
        figure, {f"flat: $e$ = {mu:g}": BLUE, f"steep: $e$ = {L:g}": ORANGE, f"best rate, {best:.3g}": dot}
    )
    return figure


def _around(problem: Problem, traces: list[Trace]) -> Landscape:
    """Choose a map that holds these runs, but not the flight of one that diverged."""
    seen = np.vstack([t.points[:2] if t.status == "diverged" else t.points for t in traces])
    return Landscape(problem, traces[0].points[0], include=seen)


def _traces(runs: Mapping[str, Trace]) -> list[Trace]:
    if not isinstance(runs, Mapping) or not runs or not all(isinstance(t, Trace) for t in runs.values()):
        raise ValueError('runs must give each Trace a label, as in {"Armijo": descend(problem, x0)}.')
    return list(runs.values())
