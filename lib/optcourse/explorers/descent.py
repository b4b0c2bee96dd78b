"""Descent on a map: the rate, the start, the direction and the step rule."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..descent import descend
from ..directions import Direction, newton, scaled, steepest
from ..examples import bowl
from ..plots.landscape import Landscape
from ..plots.panel import Panel
from ..plots.style import METHODS, YOURS, legend
from ..problem import Problem
from ..steps import StepRule, armijo, constant, exact
from ..trace import Trace
from .controls import int_slider, menu, start_sliders
from .frame import Explorer, Values
from .runs import describe, draw_yours, rate_slider
from .yours import takes_yours

_ITERATIONS = 100


@takes_yours
def explore_descent(
    problem: Problem | None = None,
    x0: ArrayLike | None = None,
    *,
    direction: Direction | None = None,
    step: StepRule | None = None,
    path: Callable[..., ArrayLike] | None = None,
) -> Explorer:
    """Watch descent on a problem in two variables (by default, the bowl).

    Give your own `direction`, `step` rule, or whole `path(grad, x0, lr, steps)`, to see it drawn
    against the library's. Controls: lr, iteration, x1, x2, direction, step.
    """
    landscape = Landscape(problem or bowl(), x0)
    problem = landscape.problem
    # A whole path is gradient descent at a constant rate, so the menus offer nothing else beside it.
    directions: dict[str, Direction] = {"steepest": steepest} if path else _directions(landscape)
    yours = direction or step or path
    if path or step is None:
        rule = "constant"
    elif "exact" in getattr(step, "__name__", ""):
        rule = "exact"
    else:
        rule = "Armijo"
    matching = next((d for d in directions if d.lower() in getattr(direction, "__name__", "")), None)
    controls = {
        "lr": rate_slider(landscape),
        "iteration": int_slider("iteration k", 50, 0, _ITERATIONS),
        **start_sliders(landscape),
        "direction": menu("direction", directions, matching),
        "step": menu("step rule", ["constant"] if path else ["constant", "Armijo", "exact"], rule),
    }

    def colour(v: Values) -> str:
        method = v.step if v.direction == "steepest" else v.direction
        return METHODS[method.lower()]

    def background(figure: Figure, v: Values) -> Sequence[Axes]:
        key = {f"{v.direction} direction, {v.step} step": colour(v)}
        if yours:
            key["yours"] = YOURS
        legend(figure, key)
        return landscape.draw_both(figure, _ITERATIONS)

    def draw(panels: Sequence[Panel], v: Values) -> str:
        controls["lr"].disabled = v.step != "constant"
        start, chosen = np.array([v.x1, v.x2]), directions[v.direction]
        rules: dict[str, StepRule] = {"constant": constant(v.lr), "Armijo": armijo, "exact": exact}
        try:
            trace = descend(problem, start, direction=chosen, step=rules[v.step], max_iter=v.iteration)
            points, words = trace.points, describe(trace)
            landscape.draw_run(panels, trace.points, colour(v))
        except ValueError as error:
            points, words = None, f"stopped. {error}"
            landscape.draw_run(panels, start[None], colour(v))
        if not yours:
            return words[0].upper() + words[1:]

        def run() -> Trace | ArrayLike:
            if path:
                return path(problem.grad, start.copy(), v.lr, v.iteration)
            rule = step or rules[v.step]
            return descend(problem, start, direction=direction or chosen, step=rule, max_iter=v.iteration)

        return f"Library: {words}\n{draw_yours(panels, landscape, run, points, v.iteration)}"

    return Explorer(controls, background, draw, redraw_on=["direction", "step"])


def _directions(landscape: Landscape) -> dict[str, Direction]:
    """Offer what the problem allows. The scaling is one over the Hessian's diagonal at the start."""
    if landscape.problem.hess is None:
        return {"steepest": steepest}
    diagonal = np.abs(np.diagonal(landscape.problem.hess(landscape.start)))
    return {"steepest": steepest, "scaled": scaled(1 / np.where(diagonal > 0, diagonal, 1)), "Newton": newton}
