"""SMO, one update at a time: the pair, its box and line, and the gap that is left."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import _arguments as require
from .. import pairs
from .._arguments import Matrix, Vector
from ..datasets import blobs
from ..kernels import linear
from ..margins import _gap
from ..pairs import Bounds, choose_pair, movable, pair_bounds, pair_update
from ..plots.margins import BOUNDARY, CLASSES, draw_classes, draw_plane, draw_street
from ..plots.panel import Panel
from ..plots.smo import draw_box, on_line
from ..plots.style import BLACK, GREY, PINK, RED, YOURS, legend
from ..smo import Choice, PairUpdate, SMOStep, smo_steps
from .attempts import attempt
from .controls import StepSlider, log_slider, menu, play
from .frame import Explorer, Values
from .margins import infeasibility
from .yours import takes_yours

Bias = Callable[[Matrix, Vector, Vector, float], float]

_X, _Y = blobs(16, 1.0, seed=3)
_K = linear(_X, _X)
_SHOWN, _ALLOWED = 100, 2000  # Updates on the slider, and in a run of the student's.


@dataclass(frozen=True)
class _Run:
    steps: list[SMOStep]
    biases: list[float]
    gaps: Vector


@takes_yours
def explore_smo(
    *,
    choose: Choice | None = None,
    update: PairUpdate | None = None,
    bounds: Bounds | None = None,
    bias: Bias | None = None,
) -> Explorer:
    """Step through SMO on 16 points.

    Give your own `choose`, `update`, `bounds` or `bias`, with the signatures of choose_pair, pair_update,
    pair_bounds and bias, to see a run that uses them against the library's. Controls: iteration, C, pairs.
    """
    yours = choose or update or bounds or bias
    controls = {
        "iteration": StepSlider("update k", 1, _SHOWN),
        "C": log_slider("price C", 1.0, 0.1, 10.0, per_decade=10),
        "pairs": menu("choice of pair", ["best partner", "worst violators", "random violators"]),
    }

    def background(figure: Figure, v: Values) -> Sequence[Axes]:
        plane, box, chart = figure.subplots(1, 3, width_ratios=[1.15, 1, 1])
        draw_plane(plane, (-3.0, 3.8), (-4.0, 3.0))
        draw_box(box, 1.0)
        box.set(xlabel=r"$\alpha_i / C$", ylabel=r"$\alpha_j / C$", xticks=[0, 1], yticks=[0, 1])
        chart.set(yscale="log", xlim=(-3, _SHOWN), ylim=(5e-6, 1e3), xlabel="update $k$")
        chart.set(ylabel="gap and violation", box_aspect=1.15)
        chart.grid(alpha=0.3)
        key = CLASSES | {"duality gap": RED, "KKT violation": PINK}
        if yours:
            key["yours"] = YOURS
        legend(figure, key)
        return plane, box, chart

    @lru_cache(maxsize=8)
    def your_run(C: float, rule: str) -> tuple[tuple[_Run, str] | None, str]:
        return attempt(lambda: _student_run(C, choose or _rule(rule), update, bounds, bias))

    def draw(panels: Sequence[Panel], v: Values) -> str:
        run = _library_run(v.C, v.pairs)
        k = min(v.iteration, len(run.steps) - 1)
        step = run.steps[k]
        _draw_run(panels, run, k, BOUNDARY)
        panels[2].line(_curve([s.violation for s in run.steps[: k + 1]]), PINK, width=1.5)
        draw_classes(panels[0], _X, _Y, 7)
        words = "The start: every multiplier is 0, so w = 0 and there is no line yet."
        if step.pair:
            words = f"Update {k} {_draw_update(panels, run.steps[k - 1].alpha, step.alpha, *step.pair, v.C)}"
        words += (
            f"\nDual {step.objective:.4f}, primal {step.objective + run.gaps[k]:.4f}, "
            f"gap {max(0.0, round(run.gaps[k], 10)):.3g}, KKT violation {round(step.violation, 10):.3g}. "
        )
        words += f"Converged after {k} updates." if step.status == "converged" else "Not converged yet."
        outcome, trouble = your_run(v.C, v.pairs) if yours else (None, "")
        if outcome is None:
            controls["iteration"].end_at(len(run.steps) - 1)
            return f"{words}\n{trouble}" if trouble else words

        own, verdict = outcome
        controls["iteration"].end_at(max(len(run.steps), len(own.steps)) - 1)
        _draw_run(panels, own, min(v.iteration, len(own.steps) - 1), YOURS)
        if step.pair and (update or bounds):
            verdict += _try_pieces(panels[1], run.steps[k - 1].alpha, *step.pair, v.C, update, bounds)
        return f"{words}\n{verdict}"

    buttons = play(controls["iteration"], 500)
    return Explorer(controls, background, draw, extras=[buttons], height=3.4)


def _rule(name: str) -> Choice:
    """Make a fresh rule, so that every random run draws the same numbers."""
    rng = np.random.default_rng(0)

    def worst(K: Matrix, y: Vector, alpha: Vector, r: Vector, C: float) -> tuple[int, int]:
        up, down = movable(y, alpha, C)
        return int(np.where(up, r, -np.inf).argmax()), int(np.where(down, r, np.inf).argmin())

    def random(K: Matrix, y: Vector, alpha: Vector, r: Vector, C: float) -> tuple[int, int]:
        up, down = movable(y, alpha, C)
        violating = np.argwhere(up[:, None] & down & (r[:, None] - r > 1e-4))
        i, j = violating[rng.integers(len(violating))]
        return int(i), int(j)

    rules: dict[str, Choice] = {"worst violators": worst, "random violators": random}
    return rules.get(name, choose_pair)


def _measure(steps: list[SMOStep], C: float, bias: Bias | None = None) -> _Run:
    biases, gaps = [], []
    for step in steps[: _SHOWN + 1]:
        scores = _K @ (step.alpha * _Y)
        if bias:
            biases.append(require.number("The bias", _on_copies(bias, _K, _Y, step.alpha, C)))
        else:
            biases.append(pairs._bias(_Y, step.alpha, _Y - scores, C))
        gaps.append(_gap(scores, _Y, step.alpha, biases[-1], C))
    return _Run(steps[: _SHOWN + 1], biases, np.array(gaps))


@lru_cache(maxsize=64)
def _library_run(C: float, rule: str) -> _Run:
    return _measure(list(smo_steps(_K, _Y, C, choose=_rule(rule), max_iter=_SHOWN)), C)


def _on_copies(function: Callable[..., Any], *arguments: object) -> Any:
    """A student's function may write to its arguments, which the library's run shares."""
    return function(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))


def _student_run(
    C: float, choose: Choice, update: PairUpdate | None, bounds: Bounds | None, bias: Bias | None
) -> tuple[_Run, str]:
    def pick(*state: object) -> tuple[int, int]:
        i, j = _on_copies(choose, *state)
        return i, j

    def move(*state: object) -> tuple[float, float]:
        new_i, new_j = require.vector("The new pair", _on_copies(update or pair_update, *state), 2)
        return new_i, new_j

    steps: list[SMOStep] = []
    for step in smo_steps(
        _K, _Y, C, max_iter=_ALLOWED, choose=pick, update=move, bounds=bounds or pair_bounds
    ):
        fault = infeasibility(_Y, step.alpha, C)
        if not fault and steps and step.objective < steps[-1].objective - 1e-9:
            fault = f"the dual fell from {steps[-1].objective:.4g} to {step.objective:.4g}"
        if fault:
            return _measure(steps, C, bias), f"Yours went wrong at update {step.iteration}: {fault}."
        steps.append(step)

    run, last = _measure(steps, C, bias), steps[-1]
    if last.status == "stalled":
        return run, f"Yours stalled: update {last.iteration} moved nothing."
    if last.status != "converged":
        return run, f"Yours has not converged after {_ALLOWED} updates."
    words = f"Yours converged after {last.iteration} updates, with dual {last.objective:.4f}."
    if not np.isfinite(run.biases).all():
        return run, f"{words} But your bias is not finite after update {np.isfinite(run.biases).argmin()}."
    # Only at the optimum must two correct ways to find the bias agree.
    b, right = _measure([last], C, bias).biases[0], pairs.bias(_K, _Y, last.alpha, C)
    if abs(b - right) <= 2e-3:
        return run, words
    return run, f"{words} But your bias is {b:.3f}, not {right:.3f}."


def _curve(values: Sequence[float] | Vector) -> Matrix:
    """Rest a zero on the floor of the chart, where a logarithmic scale would lose it."""
    return np.c_[np.arange(len(values)), np.maximum(values, 1e-5)]


def _draw_run(panels: Sequence[Panel], run: _Run, k: int, colour: str) -> None:
    yours = colour == YOURS
    draw_street(panels[0], (run.steps[k].alpha * _Y) @ _X, run.biases[k], colour)
    curve = _curve(run.gaps[: k + 1])
    panels[2].line(curve, YOURS if yours else RED, width=1.4 if yours else 2.2, dashed=yours)
    panels[2].dots(curve[-1], YOURS if yours else RED, size=4 if yours else 7)


def _draw_update(panels: Sequence[Panel], old: Vector, new: Vector, i: int, j: int, C: float) -> str:
    plane, box, _ = panels
    plane.dots(_X[[i, j]], BLACK, size=15, hollow=True)
    plane.text(_X[i] + [-0.3, 0], "i", align="right")
    plane.text(_X[j] + [0.3, 0], "j")

    sign, r = _Y[i] * _Y[j], _Y - _K @ (old * _Y)
    low, high = pair_bounds(old[i], old[j], _Y[i], _Y[j], C)
    peak = old[j] + _Y[j] * (r[j] - r[i]) / (_K[i, i] + _K[j, j] - 2 * _K[i, j])
    box.line(on_line(old[i], old[j], sign, [-C, 2 * C]) / C, GREY, width=1)
    box.line(on_line(old[i], old[j], sign, [low, high]) / C, BOUNDARY, width=3)
    box.dots(old[[i, j]] / C, GREY, size=11, hollow=True)
    box.dots(new[[i, j]] / C, BOUNDARY, size=10)
    box.text([0.5, 1.06], "○ before   ● after", align="center")

    clipped = not low <= peak <= high
    ending = f"clipped: the peak is at {peak:.3f}" if clipped else "the peak"
    return (
        f"takes i = {i} and j = {j}, with {'equal' if sign > 0 else 'opposite'} labels. "
        f"αⱼ may lie in [{low:.3f}, {high:.3f}], and goes from {old[j]:.3f} to {new[j]:.3f} ({ending})."
    )


def _try_pieces(
    box: Panel, alpha: Vector, i: int, j: int, C: float, update: PairUpdate | None, bounds: Bounds | None
) -> str:
    """Give the student's pieces the library's pair, so that the two can be compared in one box."""
    r = _Y - _K @ (alpha * _Y)
    pair = (alpha[i], alpha[j], _Y[i], _Y[j], C)
    state = (_K, _Y, alpha, r, i, j, C)

    def ask() -> tuple[Vector, Vector]:
        ends = require.vector("The bounds", (bounds or pair_bounds)(*pair), 2)
        moved = _on_copies(update or pair_update, *state, bounds or pair_bounds)
        return ends, require.vector("The new pair", moved, 2)

    answers, trouble = attempt(ask)
    if answers is None:
        return f" {trouble}"
    ends, moved = answers
    box.line(on_line(alpha[i], alpha[j], _Y[i] * _Y[j], ends) / C, YOURS, width=1.4, dashed=True)
    box.dots(moved / C, YOURS, size=15, hollow=True)
    if not np.allclose(ends, pair_bounds(*pair), atol=1e-7):
        return f" For this pair your bounds are [{ends[0]:.3f}, {ends[1]:.3f}]."
    if not np.allclose(moved, pair_update(*state), atol=1e-7):
        return f" For this pair you give αᵢ = {moved[0]:.3f} and αⱼ = {moved[1]:.3f}."
    return ""
