"""A run in a descent explorer: its rate, what is said about it, and a student's run beside it."""

from collections.abc import Callable, Sequence

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

from .. import _arguments as require
from .._arguments import Matrix
from ..examples import bowl
from ..plots.landscape import Landscape
from ..plots.panel import Panel
from ..plots.style import YOURS
from ..trace import Trace
from .attempts import attempt
from .controls import log_slider, slider


def rate_slider(landscape: Landscape) -> widgets.Widget:
    """Offer round rates on the bowl, and elsewhere a wide range around one that is safe at the start."""
    if landscape.problem.name == bowl().name:
        return slider("rate η", 0.2, 0.01, 1.0, 0.01)
    rate = landscape.safe_rate()
    return log_slider("rate η", rate, min(rate / 100, 0.1), max(rate * 10, 1.0))


def describe(trace: Trace) -> str:
    k, value = len(trace.steps), trace.values[-1]
    steps = "1 step" if k == 1 else f"{k} steps"
    if trace.status != "max_iter":
        return f"{trace.status} after {steps}, at f = {value:.4g}: {trace.reason}."
    rises = int((np.diff(trace.values) > 0).sum())
    said = f"not converged after {steps}: f = {value:.4g}"
    if value > trace.values[0]:
        return f"{said}, above where it began. It may be diverging."
    return f"{said}; f rose on {rises} of them." if rises else f"{said}; f never rose."


def draw_yours(
    panels: Sequence[Panel],
    landscape: Landscape,
    run: Callable[[], Trace | ArrayLike],
    reference: Matrix | None,
    steps: int,
) -> str:
    """Draw a student's run, given as a Trace or as rows of points, and say how it compares."""

    def checked() -> tuple[Matrix, str]:
        result = run()
        if isinstance(result, Trace):
            return result.points, describe(result)
        points = require.floats("The path", result)
        if points.ndim != 2 or points.shape[1] != 2 or not len(points):
            raise ValueError(f"A path has one row (x₁, x₂) for each point, but its shape is {points.shape}.")
        value = landscape.height(points[-1])
        words = f"f = {value:.4g} after {len(points) - 1} steps."
        bounded = value < 1e8 * (1 + abs(landscape.height(points[0])))  # False for NaN too.
        if not bounded:
            words = f"diverged: {words}"
        if len(points) != steps + 1:
            words += f" It has {len(points)} rows, but the start and {steps} steps make {steps + 1}."
        return points, words

    outcome, trouble = attempt(checked)
    if outcome is None:
        return trouble
    points, words = outcome
    landscape.draw_run(panels, points, YOURS)
    return f"Yours: {words}" if reference is None else f"Yours: {words} {_compare(points, reference)}"


def _compare(points: Matrix, reference: Matrix) -> str:
    k = min(len(points), len(reference))
    first_move = np.abs(reference[:2] - reference[0]).max()
    same = np.isclose(points[:k], reference[:k], rtol=1e-4, atol=1e-4 * first_move).all(axis=1)
    if not same.all():
        words = f"It leaves the library's path at step {same.argmin()}."
        if k > 1 and (points == points[0]).all():
            words += " Every row is the same point."
        return words
    if not np.allclose(points[k - 1], reference[-1], rtol=1e-4, atol=1e-4 * first_move):
        return f"It stops at step {k - 1}, where the library's path goes on."
    return "It follows the library's path."
