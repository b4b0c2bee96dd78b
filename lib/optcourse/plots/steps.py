"""Plain figures of line searches, and of what they cost."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import _arguments as require
from ..steps import Line, StepRule, armijo
from ..trace import Trace
from .descent import _traces
from .panel import Panel, PlotPanel
from .style import BLUE, GREEN, GREY, RED, Picture, colours, legend

_KEY: dict[str, Any] = {
    r"$\varphi(t)$": BLUE,
    "tangent": {"color": GREY, "ls": "--", "lw": 1},
    "Armijo's line": GREEN,
    "refused": {"color": RED, "marker": "s", "ls": ""},
    "accepted": {"color": GREEN, "marker": "o", "ls": ""},
}


@np.errstate(all="ignore")
def line_search(phi: Line, slope: float, step: StepRule = armijo) -> Figure:
    """Draw φ with every step that a rule tries. Where φ is not finite, the figure is shaded."""
    t, trials = _watch(step, phi, slope)
    if not 0 < t < np.inf:
        raise ValueError(f"The rule returned t = {t}, so there is no step to draw.")
    trials = [*(s for s in trials if s != t), t]
    ts = np.linspace(0, 1.05 * max(trials), 400)
    curve, tried = (np.array([require.number("phi(t)", phi(s)) for s in steps]) for steps in (ts, trials))

    figure = Picture(3.2, 6.4)
    axes = figure.subplots()
    axes.plot(ts, curve, color=BLUE)
    axes.set(xlim=(0, ts[-1]), xlabel="step $t$", ylabel=r"$\varphi(t)$")
    panel, (bottom, top) = PlotPanel(axes), axes.get_ylim()
    panel.line([[0, curve[0]], [ts[-1], curve[0] + ts[-1] * slope]], GREY, width=1.2, dashed=True)
    tried[~np.isfinite(tried)] = top - 0.04 * (top - bottom)
    _draw_trials(panel, np.c_[trials, tried], [s == t for s in trials])
    key = {"tangent": _KEY["tangent"], "tried": _KEY["refused"], f"returned: {t:.4g}": _KEY["accepted"]}
    outside = ~np.isfinite(curve)
    if outside.any():
        axes.fill_between(ts, bottom, top, where=outside.tolist(), color=GREY, alpha=0.2, lw=0)
        key["outside the domain"] = {"color": GREY, "alpha": 0.2, "lw": 9}
    legend(figure, key)
    return figure


def evaluations(runs: Mapping[str, Trace]) -> Figure:
    """Compare how often labelled runs evaluated the gradient, and how often f."""
    traces = _traces(runs)
    figure = Picture(1 + 0.4 * len(traces))
    counts = {"the gradient": [t.grad_evals for t in traces], "$f$": [t.f_evals for t in traces]}
    for axes, (name, calls) in zip(figure.subplots(1, 2, sharey=True), counts.items()):
        axes.bar_label(axes.barh(list(runs), calls, color=colours(runs)), fmt="%d", padding=3)
        axes.set(xlabel=f"evaluations of {name}", xlim=(0, 1.3 * max(calls)), ylim=(len(calls) - 0.4, -0.6))
        axes.locator_params("x", nbins=4, integer=True)
    return figure


def _watch(step: StepRule, phi: Line, slope: float) -> tuple[float, list[float]]:
    """Run a rule. Return its step and, in order, the positive steps that it tried."""
    trials: list[float] = []

    def watched(t: float) -> float:
        if t > 0:
            trials.append(t)
        return phi(t)

    return step(watched, slope), trials


def _draw_trials(panel: Panel, points: ArrayLike, accepted: Sequence[bool]) -> None:
    rows, chosen = np.asarray(points), np.array(accepted)
    panel.dots(rows[~chosen], RED, size=7, square=True)
    panel.dots(rows[chosen], GREEN, size=10)
