"""Exact line search, on any φ with one valley."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

Line = Callable[[float], float]


def three_figures(value: float) -> float:
    return float(f"{value:.3g}")


def parabola(rng: Generator) -> Call:
    a, b, c = rng.uniform([0.05, 0.5, 1], [0.95, 9, 5]).round(3).tolist()
    return Call(Function(f"lambda t: {b} * (t - {a})**2 - {c}"), -2 * a * b)


def with_minimum(low: float, high: float) -> Callable[[Generator], Call]:
    """Draw a φ that is no parabola. It is finite for all t ≥ 0, and its bottom is sharp enough to find."""

    def draw(rng: Generator) -> Call:
        a = three_figures(low * (high / low) ** rng.random())
        b = round(rng.uniform(1, 9), 1)
        shapes = [
            (f"{b} * ((t / {a})**4 - 4 * t / {a})", -4 * b / a),
            (f"np.sqrt(1 + {b} * (t / {a} - 1)**2)", -b / a / math.sqrt(1 + b)),
            (f"np.log(1 + {b} * (t / {a} - 1)**2)", -2 * b / a / (1 + b)),
        ]
        formula, slope = shapes[rng.integers(len(shapes))]
        return Call(Function(f"lambda t: {formula}"), slope)

    return draw


def uphill(rng: Generator) -> Call:
    slope = round(rng.uniform(0.01, 5), 2)
    return Call(Function(f"lambda t: t**2 + {slope} * t"), slope)


def near_enough(got: Any, expected: Any, given: Any) -> str | None:
    if got is None:
        return "It returned None. Is a `return` missing?"
    error = abs(np.asarray(got).item() - expected) / expected
    # A little over the stated 1e-4, since the reference has an error of its own.
    if error <= 1.01e-4:
        return None
    message = f"Its relative error is {error:.3g}, and at most 0.0001 is allowed."
    if error * expected < 1e-4:
        message += " The error is below 0.0001 only in absolute terms."
    return message


def kind_of_miss(got: Any, expected: Any, given: Any) -> Any:
    """Searches with the same fault stop at different numbers, so compare the way in which they miss."""
    if expected < 1e-3 and abs(got - expected) < 1e-4:
        return "near, but only in absolute terms"
    if any(math.isclose(got, limit, rel_tol=1e-3) for limit in (5, 10, 20, 50, 100)) and got < expected:
        return "at a fixed limit"
    return got


exercise = Exercise(
    oc.exact,
    [
        Check(
            "finds the bottom of a parabola",
            1,
            [Call(Function("lambda t: (t - 0.3)**2 + 2"), -0.6)],
            parabola,
            count=2,
        ),
        Check(
            "finds the bottom of other valleys",
            3,
            [Call(Function("lambda t: t**4 - 2 * t"), -2.0)],
            with_minimum(0.03, 0.9),
            count=2,
        ),
        Check(
            "finds a minimum beyond t = 1",
            3,
            [
                Call(Function("lambda t: (t - 250)**2"), -500.0),
                Call(Function("lambda t: t**3 - 5 * t"), -5.0),
                Call(Function("lambda t: np.log(1 + (t / 9000 - 1)**2)"), -1 / 9000),
            ],
            with_minimum(150, 9000),
            count=2,
        ),
        Check(
            "finds a tiny step to the same relative accuracy",
            2,
            [Call(Function("lambda t: (9000 * t)**4 - 36000 * t"), -36000.0)],
            with_minimum(1.2e-4, 5e-4),
            count=2,
        ),
        Check(
            "refuses a slope that is not negative",
            1,
            [Call(Function("lambda t: (t + 1)**2"), 2.0), Call(Function("lambda t: t**2"), 0.0)],
            uphill,
            count=2,
            raises=True,
        ),
    ],
    rtol=1e-4,
    accept=near_enough,
    symptom=kind_of_miss,
)

SECTION = ("04", "Bracketing the minimum")


def ternary_search(phi: Line, low: float, high: float, width: float) -> float:
    while high - low > width:
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        if phi(left) < phi(right):
            high = right
        else:
            low = left
    return (low + high) / 2


def double_while_falling(phi: Line) -> float:
    t = 1.0
    while phi(2 * t) < phi(t):
        t *= 2
    return t


@exercise.mistake(
    "You return 1 whenever the minimum lies beyond 1. How could you find an interval that must hold it?",
    *SECTION,
)
def searches_only_up_to_one(phi: Line, slope: float) -> float:
    return min(oc.exact(phi, slope), 1.0)


FIXED_LIMIT = (
    "Your search stops at a fixed limit while φ is still falling. "
    "What would tell you that an interval reaches past the minimum?"
)


@exercise.mistake(FIXED_LIMIT, *SECTION)
def searches_a_fixed_interval(phi: Line, slope: float) -> float:
    return min(oc.exact(phi, slope), 100.0)


@exercise.mistake(FIXED_LIMIT, *SECTION)
def searches_only_up_to_a_thousand(phi: Line, slope: float) -> float:
    return min(oc.exact(phi, slope), 1000.0)


@exercise.mistake(
    "You return a trial point just past the minimum. If φ(256) is below both φ(128) and φ(512), "
    "on which side of 256 can the minimum lie?",
    *SECTION,
)
def bracket_starts_too_late(phi: Line, slope: float) -> float:
    low = double_while_falling(phi)
    if low == 1:
        low = 0.0
    return max(oc.exact(phi, slope), low)


@exercise.mistake(
    "You return a trial point just short of the minimum. If φ(1) is below both φ(0) and φ(2), "
    "on which side of 1 can the minimum lie?",
    *SECTION,
)
def bracket_ends_too_soon(phi: Line, slope: float) -> float:
    return min(oc.exact(phi, slope), double_while_falling(phi))


@exercise.mistake(
    "For a tiny step your error is small, but not small beside the step itself. "
    "Should the search end at the same width for t = 0.0001 as for t = 1?",
    *SECTION,
)
def absolute_tolerance(phi: Line, slope: float) -> float:
    if slope >= 0:
        raise ValueError(slope)
    return ternary_search(phi, 0.0, 2 * double_while_falling(phi), 1e-6)


@exercise.mistake(
    "You return the bottom of the parabola that fits φ(0), φ′(0) and φ(1). What if φ is not a parabola?",
    *SECTION,
)
def assumes_a_parabola(phi: Line, slope: float) -> float:
    if slope >= 0:
        raise ValueError(slope)
    curvature = 2 * (phi(1.0) - phi(0.0) - slope)
    return -slope / curvature


@exercise.mistake("You return the least value of φ. Is a step a height, or a place on the line?", *SECTION)
def returns_the_value(phi: Line, slope: float) -> float:
    return phi(oc.exact(phi, slope))


@exercise.mistake(
    "You raise no ValueError when the slope is positive. Is there anything to search for then?",
    "04",
    "Uphill slopes",
)
def accepts_uphill(phi: Line, slope: float) -> float:
    if slope >= 0:
        return 0.0
    return oc.exact(phi, slope)


@exercise.mistake(
    "You raise no ValueError when the slope is exactly 0. Is that a descent direction?",
    "04",
    "Uphill slopes",
)
def accepts_zero_slope(phi: Line, slope: float) -> float:
    if slope == 0:
        return 0.0
    return oc.exact(phi, slope)


@exercise.alternative
def thirds_of_the_whole_range(phi: Line, slope: float) -> float:
    if slope >= 0:
        raise ValueError(slope)
    return ternary_search(phi, 0.0, 1e4, 1e-8)


@exercise.alternative
def bisecting_the_slope(phi: Line, slope: float) -> float:
    if slope >= 0:
        raise ValueError(slope)
    low, high = 1e-4, 1e4
    while high / low > 1.0001:
        t = math.sqrt(low * high)
        if phi(t * 1.00001) > phi(t * 0.99999):
            high = t
        else:
            low = t
    return math.sqrt(low * high)


@exercise.alternative
def finer_and_finer_grids(phi: Line, slope: float) -> float:
    if slope >= 0:
        raise ValueError(slope)
    grid = np.geomspace(1e-5, 1e5, 11)
    for _ in range(8):
        k = np.argmin([phi(t) for t in grid[1:-1]]) + 1
        grid = np.geomspace(grid[k - 1], grid[k + 1], 11)
    return grid[5]
