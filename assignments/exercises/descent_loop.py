"""Steepest descent with a step rule and a stopping test."""

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

from ._paths import BOWL, BOWL_GRAD, SQUARE, SQUARE_GRAD, Array, Gradient, convex_problem, on_contours

Run = tuple[Array, str]

ARMIJO = Function("lambda phi, slope: oc.armijo(phi, slope)")
# Exact on a quadratic. Unlike Armijo's, its step changes with any error in φ or the slope.
PARABOLA = Function("lambda phi, slope: -slope / (2 * (phi(1.0) - phi(0.0) - slope))")


def descent_loop(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    trace = oc.descend(oc.Problem(f, grad), x0, step=step, tol=tol, max_iter=max_iter)
    return trace.points, trace.status


def same_run(got: Any, expected: Any, given: Any) -> str | None:
    """Judge either the way or how it ends, so that a slip in one does not cost the points for both."""
    if not (isinstance(got, tuple | list) and len(got) == 2 and isinstance(got[1], str)):
        return "It should return a pair: the points, and then the status as a string."
    points = np.array(got[0], float)
    path, status = expected
    if points.shape[1:] != path.shape[1:]:
        return f"The points have shape {points.shape}, not {path.shape}."
    allowed = 1e-7 * np.abs(path).max()
    if hasattr(given, "only_way") and len(points) >= len(path) - 1:
        right = np.array([np.abs(a - b).max() <= allowed for a, b in zip(points, path)])
        return None if right.all() else f"The first wrong point is row {right.argmin()}."
    if got[1] != status:
        return f"The status is {got[1]!r}, not {status!r}."
    if len(points) != len(path):
        return f"The number of points is {len(points)}, not {len(path)}."
    right = np.abs(points[-1] - path[-1]).max() <= allowed
    return None if right else "The last point is wrong."


def constant(t: float) -> Function:
    return Function(f"lambda phi, slope: {t}")


def on_bowl(step: Function, tol: float, max_iter: int) -> Call:
    return Call(BOWL, BOWL_GRAD, np.array([-5.0, -5.0]), step, tol, max_iter)


def halving(x0: list[float], tol: float, max_iter: int) -> Call:
    """Each step halves x. With small whole numbers this is exact, so a tie is a true one."""
    return Call(SQUARE, SQUARE_GRAD, np.array(x0, float), constant(0.25), tol, max_iter)


def searching(rng: Generator) -> Call:
    f, grad, x0 = convex_problem(rng)
    step = PARABOLA if rng.random() < 0.5 else ARMIJO
    return Call(f, grad, x0, step, 1e-12, 3).noting(only_way=True)


class SlowRun(NamedTuple):
    """Descent at the rate `lr`. The norm of the gradient clearly falls through `level` at the last step."""

    f: Function
    grad: Function
    x0: Array
    lr: float
    steps: int
    level: float


def slow_run(rng: Generator) -> SlowRun:
    f, grad, x0 = convex_problem(rng)
    lr = round(rng.uniform(0.08, 0.18), 3)
    steps = int(rng.integers(2, 7))
    norms = oc.gradient_descent(oc.Problem(f, grad), x0, lr, max_iter=steps).grad_norms
    level = float(f"{norms[-2:].mean():.4g}")
    return SlowRun(f, grad, x0, lr, steps, level)


def converging(rng: Generator) -> Call:
    run = slow_run(rng)
    max_iter = run.steps + int(rng.integers(2, 9))
    return Call(run.f, run.grad, run.x0, constant(run.lr), run.level, max_iter)


def capped(rng: Generator) -> Call:
    run = slow_run(rng)
    return Call(run.f, run.grad, run.x0, constant(run.lr), 1e-8, run.steps)


def stalling(rng: Generator) -> Call:
    run = slow_run(rng)
    step = Function(f"lambda phi, slope: {run.lr} if slope < -{run.level}**2 else 0.0")
    return Call(run.f, run.grad, run.x0, step, 1e-8, run.steps + 3)


exercise = Exercise(
    descent_loop,
    [
        Check(
            "follows the step rule, and records each point",
            4,
            [on_bowl(step, 1e-6, 3).noting(only_way=True) for step in (ARMIJO, PARABOLA)],
            searching,
            count=2,
        ),
        Check(
            "converges as soon as the gradient is small",
            3,
            [halving([3, -4], 0.28, 20), halving([3, 4], 2.5, 20), halving([0.1, 0.1], 0.5, 20)],
            converging,
            count=3,
        ),
        Check(
            "stops after max_iter steps",
            2,
            [on_bowl(constant(0.55), 1e-6, 4), on_bowl(constant(0.2), 1e-6, 0), halving([0.6, 0.8], 0.7, 2)],
            capped,
            count=2,
        ),
        Check(
            "stalls when x no longer moves",
            2,
            [
                Call(
                    Function("lambda x: (x[0] - 20)**2 / 20 + 2 * x[1]**2 + 1e6"),
                    BOWL_GRAD,
                    np.array([20.00001, 0.0]),
                    ARMIJO,
                    1e-13,
                    3,
                ),
                on_bowl(constant(1e-30), 1e-6, 3),
                on_bowl(constant(1e-11), 1e-6, 2),
                halving([3e-20, 4e-20], 1e-30, 2),
                Call(BOWL, BOWL_GRAD, np.array([10.0, 0.0]), constant(0.2), 1e-6, 2),
                Call(SQUARE, SQUARE_GRAD, np.array([1.0, 2.0]), constant(1.0), 1e-6, 2),
            ],
            stalling,
            count=2,
        ),
        Check("leaves x0 as it was", 1, [on_bowl(constant(0.2), 1e-6, 2)], capped, count=1, unchanged=True),
    ],
    accept=same_run,
    sketch=on_contours,
    forbid=[oc.descend, oc.gradient_descent],
)

# This registers the known mistakes and the alternatives.
import_module("._answers.descent_loop", __package__)
