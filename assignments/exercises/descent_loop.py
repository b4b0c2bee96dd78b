"""Steepest descent with a step rule and a stopping test."""

from collections.abc import Callable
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


def loop(
    f: Any,
    grad: Gradient,
    x0: Array,
    step: Any,
    tol: float,
    max_iter: int,
    *,
    size: Callable[[Array], Any] = np.linalg.norm,
    slope: Callable[[Array], Any] = lambda g: -g @ g,
    has_stalled: Callable[[Array, Array, float], Any] = lambda x, new, t: np.array_equal(x, new),
    tests_the_start: bool = True,
) -> Run:
    """The right loop, with a place to put each mistake."""
    points = [x0]
    while True:
        x = points[-1]
        g = grad(x)
        is_tested = tests_the_start or len(points) > 1
        if is_tested and size(g) <= tol:
            return np.array(points), "converged"
        if len(points) > max_iter:
            return np.array(points), "max_iter"
        t = step(lambda t, x=x, g=g: f(x - t * g), slope(g))
        new = x - t * g
        if has_stalled(x, new, t):
            return np.array(points), "stalled"
        points.append(new)


SLOPE = ("03", "Descent directions")
RECORD = ("03", "Recording the path")
STOP = ("03", "When to stop")
STALL = ("04", "Stalling")


@exercise.mistake("The slope that you give to `step` is positive. What is g·d when d = −g?", *SLOPE)
def slope_has_the_wrong_sign(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, slope=lambda g: g @ g)


@exercise.mistake("The slope that you give to `step` is −‖g‖. Does d = −g have length 1?", *SLOPE)
def slope_is_not_squared(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, slope=lambda g: -np.linalg.norm(g))


@exercise.mistake("The φ that you give to `step` runs uphill. Along which direction should it look?", *SLOPE)
def phi_runs_backwards(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    def step_on_reversed_line(phi: Any, slope: float) -> float:
        return step(lambda t: phi(-t), slope)

    return loop(f, grad, x0, step_on_reversed_line, tol, max_iter)


@exercise.mistake(
    "Every row is the last point. After `x += ...` or `x -= ...`, is `x` a new array or the old one?", *RECORD
)
def every_row_is_the_last_point(
    f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int
) -> Run:
    points, status = loop(f, grad, x0, step, tol, max_iter)
    return np.array([points[-1]] * len(points)), status


@exercise.mistake("Your points leave out the start. How many points do three steps visit?", *RECORD)
def omits_the_start(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    points, status = loop(f, grad, x0, step, tol, max_iter)
    return np.array(list(points[1:])), status


@exercise.mistake("You stop as if `tol` were a bound on ‖g‖². What does it bound?", *STOP)
def tests_the_squared_norm(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, size=lambda g: g @ g)


@exercise.mistake("You stop once every entry of g is small. Is its length then at most `tol`?", *STOP)
def tests_the_largest_entry(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, size=lambda g: np.abs(g).max())


@exercise.mistake("You go on when ‖g‖ equals `tol`. Which way should that tie go?", *STOP)
def strict_test(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, size=lambda g: np.nextafter(np.linalg.norm(g), np.inf))


@exercise.mistake("You take a step although the start passes the test. Which should come first?", *STOP)
def never_tests_the_start(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, tests_the_start=False)


@exercise.mistake(
    "You report max_iter although the last step reached a point that passes the test. "
    "Is the gradient tested at every point, the last included?",
    *STOP,
)
def never_tests_the_last_point(
    f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int
) -> Run:
    points, status = loop(f, grad, x0, step, tol, max_iter)
    if len(points) > max_iter:
        status = "max_iter"
    return points, status


@exercise.mistake("You take one step too few. Does `max_iter` count steps, or points?", *STOP)
def counts_points_as_steps(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter - 1)


@exercise.mistake("You take one step too many. How many have you taken when you first test the cap?", *STOP)
def one_step_too_many(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter + 1)


@exercise.mistake(
    "You repeat one point until `max_iter`. If a step leaves x where it was, what will the next one do?",
    *STALL,
)
def never_stalls(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, has_stalled=lambda x, new, t: False)


@exercise.mistake("You notice a step of 0, but not one that rounding swallows. What is 5 + 1e-30?", *STALL)
def stalls_only_on_zero(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, has_stalled=lambda x, new, t: t == 0)


@exercise.mistake("You report stalled after a small move. Is nearly equal the same as equal?", *STALL)
def stalls_on_a_small_move(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, has_stalled=lambda x, new, t: np.allclose(x, new))


@exercise.mistake("You report stalled after a tiny move. If x is tiny too, does rounding swallow it?", *STALL)
def stalls_below_a_fixed_length(
    f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int
) -> Run:
    return loop(
        f, grad, x0, step, tol, max_iter, has_stalled=lambda x, new, t: np.linalg.norm(new - x) < 1e-15
    )


@exercise.mistake("You report stalled when one coordinate stays put. Can the others still move?", *STALL)
def stalls_on_one_coordinate(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, has_stalled=lambda x, new, t: (x == new).any())


@exercise.mistake("You report stalled whenever f fails to fall. Can x still be moving then?", *STALL)
def stalls_unless_f_falls(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    return loop(f, grad, x0, step, tol, max_iter, has_stalled=lambda x, new, t: f(new) >= f(x))


@exercise.mistake("A stalled run ends with the same point twice. Is a move to nowhere a step?", *STALL)
def records_the_stalled_point(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    points, status = loop(f, grad, x0, step, tol, max_iter)
    if status == "stalled":
        points = np.vstack([points, points[-1]])
    return points, status


@exercise.mistake(
    "The caller's `x0` has changed after the call. Is your `x` a copy of it, or another name for it?", *RECORD
)
def overwrites_the_start(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> Run:
    points, status = loop(f, grad, x0, step, tol, max_iter)
    x0[:] = points[-1]
    return points, status


@exercise.alternative
def by_recursion(f: Any, grad: Gradient, x0: Array, step: Any, tol: float, max_iter: int) -> list[Any]:
    d = -grad(x0)
    length = np.sqrt(sum(d**2))
    if length <= tol:
        return [[list(x0)], "converged"]
    if max_iter == 0:
        return [[list(x0)], "max_iter"]
    x = x0 + step(lambda t: f(x0 + d * t), -(length**2)) * d
    if list(x) == list(x0):
        return [[list(x0)], "stalled"]
    rest, status = by_recursion(f, grad, x, step, tol, max_iter - 1)
    return [[list(x0), *rest], status]
