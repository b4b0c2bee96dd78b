"""Move a multiplier, and see the lower bound q(λ) rise to the optimum, or stop short of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial

from .. import _arguments as require
from .._arguments import Vector
from ..duality import ConstrainedProblem
from ..plots.constraints import FEASIBLE
from ..plots.panel import Panel
from ..plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, YOURS, Key, legend
from ..problem import Problem
from .attempts import attempt
from .controls import menu, slider
from .frame import Explorer, Values
from .yours import takes_yours

_XS = np.linspace(-2, 2.5, 181)
_LAMS = np.linspace(0, 4, 81).round(9)
_YOUR_LAMS = _LAMS[::10]  # Few, since each may cost a whole minimisation.
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class _Example:
    """Minimise f subject to c ≤ 0. Both are polynomials, so no valley of f + λc can be missed."""

    title: str
    f: Polynomial
    c: Polynomial
    heights: tuple[float, float] = (-3, 3.5)

    def minimiser(self) -> float:
        candidates = np.r_[_real_roots(self.f.deriv()), _real_roots(self.c)]
        return float(min(candidates[self.c(candidates) <= _TINY], key=self.f))

    def dual(self, lam: float) -> tuple[float, Vector]:
        """Return q(λ), and the stationary points at which the Lagrangian is that low."""
        L = (self.f + lam * self.c).trim(_TINY)
        if L.degree() % 2 == 1:
            return -np.inf, np.zeros(0)
        xs = _real_roots(L.deriv()) if L.degree() > 0 else _XS
        values = L(xs)
        return round(values.min(), 12) + 0.0, xs[values <= values.min() + _TINY]

    def problem(self) -> ConstrainedProblem:
        def part(p: Polynomial) -> Problem:
            return Problem(lambda x: p(x[0]), p.deriv())

        return ConstrainedProblem(part(self.f), [part(self.c)])


def _real_roots(p: Polynomial) -> Vector:
    roots = p.roots()
    return roots.real[np.abs(roots.imag) < _TINY]


_X = Polynomial([0, 1])
_EXAMPLES = {
    "active constraint": _Example(r"minimise $x^2$ subject to $1 - x \leq 0$", _X**2, 1 - _X, (-0.5, 3)),
    "inactive constraint": _Example(r"minimise $x^2$ subject to $-1 - x \leq 0$", _X**2, -1 - _X, (-8.5, 4)),
    "linear": _Example(r"minimise $x$ subject to $1 - x \leq 0$", _X, 1 - _X),
    "a gap": _Example(r"minimise $(x^2 - 1)^2 + 2x$ subject to $-x \leq 0$", (_X**2 - 1) ** 2 + 2 * _X, -_X),
    "no Slater point": _Example(r"minimise $x$ subject to $x^2 \leq 0$", _X, _X**2, (-2, 2)),
}


@takes_yours
def explore_duality(*, dual_function: Callable[..., float] | None = None) -> Explorer:
    """Watch the Lagrangian and its lowest value q(λ), for a problem from the menu.

    Give your own `dual_function(problem, lam, *, x0)` to see it drawn against the exact one. As in the
    library, `lam` is a vector and `x0` has a row for each place to start from. Controls: lam, problem.
    """
    controls = {"lam": slider("multiplier λ", 0.5, 0.0, 4.0, 0.05), "problem": menu("problem", _EXAMPLES)}

    def background(figure: Figure, v: Values) -> Sequence[Axes]:
        key: Key = {"$f$": GREY, r"$\mathcal{L} = f + \lambda c$": BLUE, r"$q(\lambda)$": ORANGE}
        key["feasible"] = FEASIBLE
        if dual_function:
            key["yours"] = YOURS
        legend(figure, key)
        return _draw_example(figure, _EXAMPLES[v.problem])

    @cache  # The curve is the same in every frame, and so is a failure to compute it.
    def yours(name: str, *lams: float) -> tuple[Vector | None, str]:
        def q(lam: float) -> float:
            assert dual_function is not None
            value = dual_function(_EXAMPLES[name].problem(), np.array([lam]), x0=np.array([[-1.0], [1.0]]))
            return require.number("q(λ)", value)

        return attempt(lambda: np.array([q(lam) for lam in lams]))

    def draw(panels: Sequence[Panel], v: Values) -> str:
        primal, dual = panels
        example, lam = _EXAMPLES[v.problem], round(v.lam, 9)
        bound, lowest = example.dual(lam)
        primal.line(np.c_[_XS, example.f(_XS) + lam * example.c(_XS)], BLUE, width=3)
        primal.line([[_XS[0], bound], [_XS[-1], bound]], ORANGE, width=1.2)
        if len(lowest) <= 2:
            primal.dots([[x, bound] for x in lowest], BLUE, size=9)
        dual.line([[lam, max(bound, -1e3)], [lam, example.f(example.minimiser())]], GREY, width=1.4)
        dual.dots([lam, bound], ORANGE, size=11)
        words = _describe(example, lam, bound, lowest)
        if dual_function is None:
            return words

        curve, trouble = yours(v.problem, *_YOUR_LAMS)
        if curve is None:
            return f"{words}\n{trouble}"
        here, trouble = yours(v.problem, lam)
        if here is None:
            return f"{words}\n{trouble}"
        dual.line(
            np.c_[_YOUR_LAMS, np.where(np.isfinite(curve), curve, np.nan)], YOURS, width=1.4, dashed=True
        )
        dual.dots([lam, here[0]], YOURS, size=16, hollow=True)
        return f"{words}\n{_compare(example, np.r_[lam, _YOUR_LAMS], np.r_[here, curve])}"

    return Explorer(controls, background, draw, redraw_on=["problem"], height=3.7)


@cache
def _bound(example: _Example, lam: float) -> float:
    return example.dual(lam)[0]


def _draw_example(figure: Figure, example: _Example) -> Sequence[Axes]:
    primal, dual = figure.subplots(1, 2, sharey=True)
    x, feasible = example.minimiser(), _XS[example.c(_XS) <= _TINY]
    primal.axvspan(feasible.min(), feasible.max(), color=GREEN, alpha=0.15, lw=3)
    primal.plot(_XS, example.f(_XS), color=GREY)
    primal.plot(x, example.f(x), "*", color=BLACK, ms=11)
    primal.set(xlim=_XS[[0, -1]], ylim=example.heights, xlabel="$x$", ylabel="value")
    primal.set_title(example.title, size=10)
    bounds = np.array([_bound(example, lam) for lam in _LAMS])
    dual.plot(_LAMS, bounds, "o" if np.isfinite(bounds).sum() == 1 else "-", color=ORANGE, ms=4)
    dual.axhline(example.f(x), color=BLACK, lw=0.8)
    dual.text(4, example.f(x), r"$f^\star$", ha="right", va="bottom")
    dual.set(xlim=(-0.1, 4.1), xlabel=r"multiplier $\lambda$")
    dual.set_title(r"the bound $q(\lambda)$", size=10)
    for axes in primal, dual:
        axes.grid(alpha=0.3)
    return primal, dual


def _describe(example: _Example, lam: float, bound: float, lowest: Vector) -> str:
    """Advise from c at the Lagrangian's minimiser, which is the slope of q."""
    if bound == -np.inf:
        return f"q({lam:g}) = −∞: the Lagrangian falls without bound. The bound is true, and useless."
    optimum, slopes = example.f(example.minimiser()) + 0.0, example.c(lowest)
    said = f"q({lam:g}) = {bound:.4g}"
    if optimum - bound < _TINY:
        said += " = f*. The bound meets the optimum, and proves it: strong duality."
        if len(lowest) > 2:
            said += " The Lagrangian is flat, so it does not tell us x*."
        return said
    said += f", which is {optimum - bound:.4g} below f* = {optimum:g}."
    where = " and ".join(f"{round(x, 9) + 0.0:.3g}" for x in lowest)
    if slopes.min() > 0:
        return f"{said} The Lagrangian is lowest at x = {where}, which is infeasible: raise λ."
    if slopes.max() < 0:
        return f"{said} The Lagrangian is lowest at x = {where}, where the constraint is slack: lower λ."
    return f"{said} The Lagrangian is lowest at both {where}. No λ does better: this is a duality gap."


def _compare(example: _Example, lams: Vector, yours: Vector) -> str:
    exact = np.array([_bound(example, lam) for lam in lams])
    same = np.isclose(yours, exact, rtol=0, atol=1e-3)
    if same.all():
        return "Yours agrees with the exact dual function."
    k = same.argmin()
    said = f"Yours differs: at λ = {lams[k]:g} it gives {yours[k]:.4g}, not {exact[k]:.4g}."
    if yours[k] > example.f(example.minimiser()) + 1e-3:
        return f"{said} That is above f*, so it is no lower bound."
    return said
