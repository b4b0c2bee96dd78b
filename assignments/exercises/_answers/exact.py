"""Known mistakes in `exact`, and right answers in other styles."""

import math
from collections.abc import Callable

import numpy as np

import optcourse as oc

from ..exact import exercise

Line = Callable[[float], float]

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


def search_as_if_symmetric(phi: Line, slope: float, start: float) -> float:
    """If φ is symmetric about its minimiser, φ(3t) < φ(t) means that the minimiser lies beyond 2t."""
    if slope >= 0:
        raise ValueError(slope)
    t = start
    while phi(3 * t) < phi(t):
        t *= 2
    return ternary_search(phi, t, 2 * t, 1e-7 * t)


ASSUMES_SYMMETRY = (
    "You are right on parabolas, but miss the minimum when one side of the valley is much steeper. "
    "Of two trial points, must the lower one be nearer to the minimum? Which interval is sure to hold it?"
)


# Where such a search misses depends on its first trial, so each usual start needs outputs of its own.
@exercise.mistake(ASSUMES_SYMMETRY, *SECTION)
def bracket_assumes_symmetry(phi: Line, slope: float) -> float:
    return search_as_if_symmetric(phi, slope, start=1e-4)


@exercise.mistake(ASSUMES_SYMMETRY, *SECTION)
def bracket_assumes_symmetry_from_a_smaller_start(phi: Line, slope: float) -> float:
    return search_as_if_symmetric(phi, slope, start=1e-5)


@exercise.mistake(
    "For a tiny step your error is small, but not small beside the step itself. Whether a width or a count "
    "of rounds ends your search, is it as good for t = 0.0001 as for t = 1?",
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
