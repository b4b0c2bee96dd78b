"""Momentum. Its steps need not go downhill, so it has a loop of its own."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import Vector
from .problem import Problem
from .trace import Trace, _Run

Update = Callable[[Vector, Vector, Vector, float, float], tuple[Vector, Vector]]


def momentum_update(x: Vector, v: Vector, g: Vector, lr: float, beta: float) -> tuple[Vector, Vector]:
    """Take one heavy-ball step: v ← β v − lr g, then x ← x + v.

    x is the point, v its velocity and g the gradient. lr is the learning rate, and beta the momentum β.
    """
    x, v, g = require.finite("x", x), require.finite("v", v), require.finite("g", g)
    lr, beta = require.positive("lr", lr), require.fraction("beta", beta, zero=True)
    if not x.shape == v.shape == g.shape:
        raise ValueError(f"x, v and g must have one shape, not {x.shape}, {v.shape} and {g.shape}.")

    v = beta * v - lr * g
    return x + v, v


def heavy_ball(
    problem: Problem,
    x0: ArrayLike,
    lr: float,
    beta: float = 0.9,
    *,
    update: Update = momentum_update,
    tol: float = 1e-6,
    max_iter: int = 1000,
) -> Trace:
    """Run momentum from rest, with the gradient taken at x.

    It starts at x0, with learning rate lr and momentum beta in [0, 1). Each step is `update(x, v, g, lr,
    beta)`, which returns the next (x, v). The run ends when the gradient's norm is at most tol, or after
    max_iter steps.
    """
    return _run_momentum(problem, x0, lr, beta, update, tol, max_iter, look_ahead=False)


def nesterov(
    problem: Problem,
    x0: ArrayLike,
    lr: float,
    beta: float = 0.9,
    *,
    update: Update = momentum_update,
    tol: float = 1e-6,
    max_iter: int = 1000,
) -> Trace:
    """Run momentum from rest, with the gradient taken at x + β v, where the ball is heading.

    It starts at x0, with learning rate lr and momentum beta in [0, 1). Each step is `update(x, v, g, lr,
    beta)`, which returns the next (x, v). The run ends when the gradient's norm is at most tol, or after
    max_iter steps.
    """
    return _run_momentum(problem, x0, lr, beta, update, tol, max_iter, look_ahead=True)


@np.errstate(all="ignore")
def _run_momentum(
    problem: Problem,
    x0: ArrayLike,
    lr: float,
    beta: float,
    update: Update,
    tol: float,
    max_iter: int,
    look_ahead: bool,
) -> Trace:
    lr, beta = require.positive("lr", lr), require.fraction("beta", beta, zero=True)
    run = _Run(problem, x0, tol, max_iter)
    v = np.zeros_like(run.x)
    while not run.ending:
        g = np.atleast_1d(run.problem.grad(run.x + beta * v)) if look_ahead else run.g
        if not np.isfinite(g).all():
            run.stop("diverged", "the look-ahead point left the domain; try a smaller rate or β")
            break
        x_next, v_next = update(run.x.copy(), v.copy(), g, lr, beta)
        x_next, v_next = np.array(x_next, float), np.array(v_next, float)
        if not x_next.shape == v_next.shape == v.shape:
            raise ValueError(f"update must return (x, v), each of shape {v.shape}.")
        if np.array_equal(x_next, run.x) and np.array_equal(v_next, v):
            run.stop("stalled", "neither x nor its velocity changes any more; loosen tol")
        else:
            v = v_next
            run.move(x_next, lr)
    return run.trace()


def condition_number(A: ArrayLike) -> float:
    """Return κ = L/μ, the largest eigenvalue of a positive definite matrix A over its smallest."""
    eigenvalues = np.linalg.eigvalsh(require.symmetric("A", A))
    mu, L = eigenvalues[0], eigenvalues[-1]
    if mu <= require.EPS * L:  # Zero, but for rounding.
        raise ValueError(f"A must be positive definite, but it has the eigenvalue {mu:g}.")
    return float(L / mu)


def best_rate(mu: float, L: float) -> float:
    """Return 2/(μ + L), the best constant rate for plain descent on curvatures from μ = mu to L."""
    _require_curvatures(mu, L)
    return 2 / (mu + L)


def best_momentum(mu: float, L: float) -> tuple[float, float]:
    """Return the heavy ball's best (lr, β) on a quadratic with curvatures from μ = mu to L."""
    _require_curvatures(mu, L)
    total, difference = math.sqrt(L) + math.sqrt(mu), math.sqrt(L) - math.sqrt(mu)
    return 4 / total**2, (difference / total) ** 2


def _require_curvatures(mu: float, L: float) -> None:
    if require.positive("mu", mu) > require.positive("L", L):
        raise ValueError(f"mu is the smallest curvature and L the largest, but {mu} > {L}. Swap them.")
