"""The clipped step of SMO."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

from ._svm import FORBID, Array, State, feasible, on_a_line, random_feasible, redraw, two_classes

Pair = tuple[float, float]


PAIR = "alpha_i, alpha_j, y_i, y_j, C"
BOUNDS = Function(f"lambda {PAIR}: oc.pair_bounds({PAIR})")

START = on_a_line([1, 3], [-1, 1], [0, 0], 1.0)
THREE = on_a_line([1, 2, 4], [-1, 1, 1], [0.75, 0.5, 0.25], 2.0)
SMALL_C = THREE._replace(C=1.0)
EQUAL_POINTS = on_a_line([2, 2, 1], [1, 1, -1], [0.25, 0.5, 0.75], 1.0)


def within(reach: float) -> Function:
    """Make a `bounds` that lets αⱼ move by no more than `reach`."""
    return Function(
        f"lambda {PAIR}: tuple(np.clip(oc.pair_bounds({PAIR}), alpha_j - {reach}, alpha_j + {reach}))"
    )


def call(state: State, i: int, j: int, bounds: Function = BOUNDS) -> Call:
    return Call(state.K, state.y, state.alpha, state.r, i, j, state.C, bounds)


def slope_and_curvature(K: Array, y: Array, r: Array, i: int, j: int) -> Pair:
    """The slope and the curvature of the dual along the pair's line."""
    return y[j] * (r[j] - r[i]), K[i, i] + K[j, j] - 2 * K[i, j]


def moving_pair(rng: Generator, *, clipped: bool) -> tuple[State, int, int]:
    """Draw a pair that moves by more than 0.1, and stops at its peak or short of it."""
    while True:
        state = random_feasible(rng)
        K, y, alpha, C = state
        i, j = rng.choice(len(y), 2, replace=False).tolist()
        slope, curvature = slope_and_curvature(K, y, state.r, i, j)
        _, alpha_j = oc.pair_update(K, y, alpha, state.r, i, j, C)
        step = alpha_j - alpha[j]
        if curvature <= 0 or abs(step) <= 0.1:
            continue
        stops_short = abs(slope / curvature - step) > 1e-9
        if stops_short == clipped:
            return state, i, j


def peak_in_range(rng: Generator) -> Call:
    state, i, j = moving_pair(rng, clipped=False)
    return call(state, i, j)


def peak_out_of_range(rng: Generator) -> Call:
    state, i, j = moving_pair(rng, clipped=True)
    return call(state, i, j)


def equal_points(rng: Generator) -> Call:
    X, y = two_classes(rng)
    i, j = rng.choice(len(y), 2, replace=False).tolist()
    X[j] = X[i]
    state = redraw(rng, lambda rng: feasible(rng, X, y), lambda state: state.free[[i, j]].all())
    return call(state, i, j)


def with_narrow_bounds(rng: Generator) -> Call:
    state, i, j = moving_pair(rng, clipped=False)
    reach = round(rng.uniform(0.02, 0.09), 2)
    return call(state, i, j, within(reach))


def symptom(got: Any, expected: Any, given: Any) -> Any:
    """On a flat line, a move to either end is the same mistake."""
    K, y, i, j = given.K, given.y, given.i, given.j
    line_is_flat = y[i] == y[j] and (K[i] == K[j]).all()
    if line_is_flat and np.isfinite(got).all():
        return "moved"
    return got


exercise = Exercise(
    oc.pair_update,
    [
        Check(
            "moves to the peak when it is in range",
            2,
            [
                call(START, 0, 1),
                call(THREE, 2, 0),
                call(on_a_line([-1, 1, 0], [1, 1, -1], [0.25, 0.75, 1], 2.0), 0, 1),
                call(on_a_line([0.5, 1], [-1, 1], [0, 0], 10.0), 0, 1),
            ],
            peak_in_range,
            count=3,
        ),
        Check(
            "stops at the end of the range, and stays on the line",
            2,
            [
                call(SMALL_C, 0, 1),
                call(SMALL_C, 1, 2),
                call(SMALL_C, 2, 1),
                call(START._replace(C=0.25), 1, 0),
            ],
            peak_out_of_range,
            count=4,
        ),
        Check(
            "copes with zero curvature",
            1,
            [
                call(on_a_line([1, 1], [-1, 1], [0, 0], 1.0), 0, 1),
                call(on_a_line([1, 1], [-1, 1], [0, 0], 3.0), 1, 0),
                call(EQUAL_POINTS, 0, 1),
            ],
            equal_points,
            count=2,
        ),
        Check(
            "takes its range from bounds", 1, [call(START, 1, 0, within(0.1))], with_narrow_bounds, count=2
        ),
        Check(
            "leaves its arguments unchanged",
            1,
            [call(THREE, 0, 2)],
            peak_in_range,
            count=1,
            unchanged=True,
        ),
    ],
    symptom=symptom,
    forbid=FORBID,
)

# This registers the known mistakes and the alternatives.
import_module("._answers.pair_update", __package__)
