"""Constrained problems: minimise f(x) subject to cᵢ(x) ≤ 0 and hⱼ(x) = 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import Vector
from .descent import descend
from .problem import Problem
from .steps import exact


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

    The infimum is found by descent from x0 and from points around it. That is reliable when 𝓛 is
    smooth and convex in x. Otherwise give x0 one row for each valley: a missed valley makes q too high.
    """
    combined = lagrangian(problem, lam, nu)
    if (np.asarray(lam) < 0).any():
        raise ValueError(f"The multipliers lam of inequalities must not be negative, but they are {lam!r}.")
    starts = np.atleast_2d(require.finite("x0", x0))
    nudge = np.random.default_rng(0).normal(size=starts.shape) * (1 + np.abs(starts)) / 2
    around = [x for x in (*(starts + nudge), *(starts - nudge)) if np.isfinite(combined.f(x))]

    lowest = np.inf
    for start in (*starts, *around):
        trace = descend(combined, start, direction=_safe_newton, step=exact, tol=1e-9, max_iter=200)
        if trace.status == "diverged" or trace.values[-1] < -1e15 * (1 + abs(trace.values[0])):
            return -np.inf
        if trace.status == "max_iter" and trace.values[-10] - trace.values[-1] > 1e-9:
            raise ValueError(f"The Lagrangian was still falling at x = {trace.x}. Check its gradients.")
        lowest = min(lowest, trace.values[-1])
    return float(lowest)


def _safe_newton(problem: Problem, x: Vector, g: Vector) -> Vector:
    """Newton's direction from differences of gradients, with every curvature made positive."""
    h = 1e-6 * np.maximum(1.0, np.abs(x))
    H = np.array([problem.grad(x + e) - g for e in np.diag(h)]) / h[:, None]
    if not np.isfinite(H).all() or not H.any():
        return -g
    curvatures, axes = np.linalg.eigh((H + H.T) / 2)
    return -axes @ (axes.T @ g / np.maximum(np.abs(curvatures), 1e-12 * np.abs(H).max()))
