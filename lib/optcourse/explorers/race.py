"""Four solvers on one SVM, timed afresh whenever a control is released."""

from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import _arguments as require
from .._arguments import Matrix, Vector
from ..plots.panel import Panel
from ..plots.race import RACERS
from ..plots.style import YOURS
from ..timing import _ENDINGS, Result, _dual, _gram, best_time, clouds, race
from .attempts import attempt
from .controls import int_slider, log_slider, menu
from .frame import Explorer, Values
from .margins import infeasibility
from .yours import takes_yours

Solver = Callable[[Matrix, Vector, float], ArrayLike]

_KERNELS = {"Gaussian": "rbf", "linear": "linear"}
_PATIENCE = 0.05  # Only quick runs are repeated, so that the slowest setting takes about two seconds.
_CLOSE = 1e-3  # A dual within this share of the best counts as the optimum.


@takes_yours
def explore_race(*, solver: Solver | None = None) -> Explorer:
    """Race `smo`, `interior_point`, `SVM` and scikit-learn's `SVC` on two clouds with 20 features.

    Give your own `solver(K, y, C)`, which returns α, to race it too. Controls: n, C, stretch, kernel.
    """
    controls = {
        "n": int_slider("points n", 200, 100, 1000, 100),
        "C": log_slider("price C", 1.0, 0.01, 1000.0, per_decade=2),
        "stretch": log_slider("feature 1 times", 1.0, 1.0, 100.0, per_decade=2),
        "kernel": menu("kernel", _KERNELS),
    }
    for name in ("n", "C", "stretch"):
        controls[name].continuous_update = False
    controls["C"].readout_format = ".4g"  # Three digits would show 1000 as 1.00e+3.
    names = [*RACERS, "yours"] if solver else list(RACERS)

    def background(figure: Figure, v: Values) -> Sequence[Axes]:
        times, counts = figure.subplots(1, 2, sharey=True)
        times.set(xscale="log", xlim=(1e-4, 30), xlabel="seconds, kernel values included")
        counts.set(xscale="log", xlim=(1, 1e6), xlabel="pair updates or Newton steps")
        times.set(ylim=(len(names) - 0.6, -0.8), yticks=range(len(names)), yticklabels=names)
        for axes in (times, counts):
            axes.grid(axis="x", alpha=0.3)
        return times, counts

    def draw(panels: Sequence[Panel], v: Values) -> str:
        (X, y), kernel = clouds(v.n, v.stretch), _KERNELS[v.kernel]
        results = race(X, y, v.C, kernel, racers=RACERS, patience=_PATIENCE)
        for row, r in enumerate(results):
            short = r.status != "converged"
            words = _duration(r.seconds)
            if short:
                words += f", {_ENDINGS[r.status]}"
            unit = "Newton steps" if _takes_newton_steps(r.racer, kernel) else "updates"
            _bar(panels[0], row, r.seconds, words, RACERS[r.racer], short)
            _bar(panels[1], row, r.iterations, f"{r.iterations:,} {unit}", RACERS[r.racer], short)
        best = max(r.dual for r in results)
        words = _verdict(results, best)
        if solver is None:
            return words

        outcome, trouble = attempt(lambda: _time_yours(solver, X, y, v.C, kernel))
        if outcome is None:
            if "did not finish" in trouble and results[0].status != "converged":
                trouble += " It may be right: this problem defeats oc.smo too."
            return f"{words}\n{trouble}"
        seconds, alpha = outcome
        fault = _fault(X, y, alpha, v.C, kernel, best)
        label = _duration(seconds)
        if fault:
            label += ", not the optimum"
        _bar(panels[0], len(results), seconds, label, YOURS, bool(fault))
        ending = f"but that does not count: {fault}" if fault else "and reached the optimum"
        return f"{words}\nYours took {_duration(seconds)}, {ending}."

    return Explorer(controls, background, draw, height=2.9)


def _takes_newton_steps(racer: str, kernel: str) -> bool:
    return racer == "oc.interior_point" or (racer, kernel) == ("oc.SVM", "linear")


def _duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def _bar(panel: Panel, row: int, value: float, words: str, colour: str, short: bool) -> None:
    """Draw a bar, with its label at the start, where no value can push it off the chart."""
    left, right = panel.axes.get_xlim()
    end = (min(max(value, left), right), row)
    yours = colour == YOURS
    panel.line([(left, row), end], colour, width=2 if short or yours else 5, dashed=yours)
    panel.dots(end, colour, size=11, hollow=short)
    panel.text((1.25 * left, row - 0.08), words)


def _verdict(results: Sequence[Result], best: float) -> str:
    finished = sorted((r for r in results if r.status == "converged"), key=lambda r: r.seconds)
    words = f"The best dual is {best:.6g}, and {len(finished)} of {len(results)} racers converged"
    if len(finished) > 1:
        first, last = finished[0], finished[-1]
        words += f". Of those, {first.racer} was quickest, and {last.racer} took"
        words += f" {last.seconds / first.seconds:.1f} times as long"
    stopped = [
        f"{r.racer} {_ENDINGS[r.status]}, {_share(r.shortfall)} short of that dual."
        for r in results
        if r.status != "converged"
    ]
    return f"{words}.\n{' '.join(stopped)}".strip()


def _share(shortfall: float) -> str:
    return f"{shortfall:.1%}" if shortfall >= _CLOSE else f"less than {_CLOSE:.1%}"


def _time_yours(solver: Solver, X: Matrix, y: Vector, C: float, kernel: str) -> tuple[float, Vector]:
    seconds, alpha = best_time(lambda: solver(_gram(X, X, kernel), y.copy(), C), _PATIENCE)
    return seconds, require.vector("alpha", alpha, len(y))


def _fault(X: Matrix, y: Vector, alpha: Vector, C: float, kernel: str, best: float) -> str:
    """Say why α is not the optimum, if it is not."""
    broken = infeasibility(y, alpha, C)
    if broken:
        return broken
    shortfall = 1 - _dual(X, y, alpha, kernel) / best
    return f"its dual is {_share(shortfall)} short" if shortfall >= _CLOSE else ""
