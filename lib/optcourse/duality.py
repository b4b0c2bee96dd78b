"""Constrained problems: minimise f(x) subject to cᵢ(x) ≤ 0 and hⱼ(x) = 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import Vector
from ._infimum import infimum
from .problem import Problem


@dataclass(frozen=True, eq=False)
class ConstrainedProblem:
    """The objective f, the inequalities cᵢ and the equalities hⱼ, each as a Problem with its gradient."""

    objective: Problem
    inequalities: Sequence[Problem] = ()
    equalities: Sequence[Problem] = ()

    def __post_init__(self) -> None:
        groups = ([self.objective], self.inequalities, self.equalities)
        if not all(isinstance(g, Sequence) and all(isinstance(p, Problem) for p in g) for g in groups):
            raise ValueError("Give the objective as Problem(f, grad), and the constraints as lists of those.")


class KKTResiduals(NamedTuple):
    """How far each KKT condition is from holding. All four are zero at a KKT point."""

    stationarity: float
    primal_feasibility: float
    dual_feasibility: float
    complementary_slackness: float


def lagrangian(problem: ConstrainedProblem, lam: ArrayLike = (), nu: ArrayLike = ()) -> Problem:
    """Fix the multipliers in 𝓛(x, λ, ν) = f(x) + Σ λᵢ cᵢ(x) + Σ νⱼ hⱼ(x), leaving a problem in x.

    lam has a multiplier for each inequality of the problem, and nu one for each equality.
    """
    lam = require.vector("lam, one multiplier for each inequality,", lam, len(problem.inequalities))
    nu = require.vector("nu, one multiplier for each equality,", nu, len(problem.equalities))

    terms = [(1.0, problem.objective), *zip(lam, problem.inequalities), *zip(nu, problem.equalities)]
    return Problem(
        f=lambda x: sum(m * require.number("f(x)", p.f(np.asarray(x, float))) for m, p in terms),
        grad=lambda x: sum(m * np.atleast_1d(p.grad(np.asarray(x, float))) for m, p in terms),
        name="Lagrangian",
    )


def kkt_residuals(
    problem: ConstrainedProblem, x: ArrayLike, lam: ArrayLike = (), nu: ArrayLike = ()
) -> KKTResiduals:
    """Measure ∇ₓ𝓛 = 0, feasibility of x, λ ≥ 0 and λᵢ cᵢ(x) = 0, each by its largest violation.

    lam has a multiplier for each inequality of the problem, and nu one for each equality.
    """
    combined, x = lagrangian(problem, lam, nu), require.vector("x", x)
    lam = require.vector("lam", lam, len(problem.inequalities))
    c = np.array([require.number("c(x)", p.f(x)) for p in problem.inequalities])
    h = np.array([require.number("h(x)", p.f(x)) for p in problem.equalities])

    def largest(violations: Vector) -> float:
        return float(np.max(violations, initial=0.0)) + 0.0  # Adding 0 turns −0 into 0.

    return KKTResiduals(
        stationarity=largest(np.abs(combined.grad(x))),
        primal_feasibility=largest(np.r_[c, np.abs(h)]),
        dual_feasibility=largest(-lam),
        complementary_slackness=largest(np.abs(lam * c)),
    )


@np.errstate(all="ignore")
def dual_function(
    problem: ConstrainedProblem, lam: ArrayLike = (), nu: ArrayLike = (), *, x0: ArrayLike
) -> float:
    """Return q(λ, ν) = inf over x of 𝓛(x, λ, ν), which may be −∞. It bounds the optimum from below.

    lam has a multiplier for each inequality of the problem, and nu one for each equality.

    The infimum is found by descent from x0 and from points around it. That is reliable when 𝓛 is
    smooth and convex in x. Otherwise give x0 one row for each valley: a missed valley makes q too high.
    A descent that gets stuck on a slope, as it can at a kink, raises a ValueError.
    """
    combined = lagrangian(problem, lam, nu)
    if (np.asarray(lam) < 0).any():
        raise ValueError(f"The multipliers lam of inequalities must not be negative, but they are {lam!r}.")
    starts = np.atleast_2d(require.finite("x0", x0))
    nudge = np.random.default_rng(0).normal(size=starts.shape) * (1 + np.abs(starts)) / 2
    around = [
        x
        for x in (*(starts + nudge), *(starts - nudge))
        if np.isfinite(combined.f(x)) and np.isfinite(np.linalg.norm(combined.grad(x)))
    ]
    return infimum(combined, [*starts, *around])
