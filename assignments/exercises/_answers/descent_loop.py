"""Known mistakes in `descent_loop`, and right answers in other styles."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._paths import Array, Gradient
from ..descent_loop import Run, exercise

SLOPE = ("03", "Descent directions")
RECORD = ("03", "Recording the path")
STOP = ("03", "When to stop")
STALL = ("04", "Stalling")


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
