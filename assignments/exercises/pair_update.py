"""The clipped step of SMO."""

from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optcourse.pairs import Bounds
from optgrade.authoring import Call, Check, Exercise, Function

from ._svm import FORBID, Array, State, feasible, on_a_line, random_feasible, redraw, two_classes

Pair = tuple[float, float]

SECTION = ("08", "The clipped step")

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


def with_partner(y: Array, alpha: Array, i: int, j: int, alpha_j: float) -> Pair:
    """Pair a new αⱼ with the αᵢ that keeps yᵢαᵢ + yⱼαⱼ fixed."""
    return alpha[i] + y[i] * y[j] * (alpha[j] - alpha_j), alpha_j


@exercise.mistake(
    "Your step goes downhill, or is stopped at once by a bound. "
    "Some books use the error, score minus label. How is that related to r?",
    *SECTION,
)
def slope_negated(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    return oc.pair_update(K, y, alpha, -r, i, j, C, bounds)


@exercise.mistake(
    "Your step is right when yⱼ = +1, and goes the wrong way when yⱼ = −1. "
    "The residuals say which way αⱼyⱼ should go. Which way is that for αⱼ?",
    *SECTION,
)
def slope_without_the_label(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    return oc.pair_update(K, y, alpha, y[j] * r, i, j, C, bounds)


@exercise.mistake(
    "Your step has the wrong length: your curvature subtracts Kᵢⱼ once. What is ‖xⱼ − xᵢ‖² when expanded?",
    *SECTION,
)
def cross_term_once(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    halved_off_diagonal = (K + np.diag(K.diagonal())) / 2
    return oc.pair_update(halved_off_diagonal, y, alpha, r, i, j, C, bounds)


@exercise.mistake(
    "You go to the peak even when it is out of range. What is the best that the pair can do inside the box?",
    *SECTION,
)
def never_clips(K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds) -> Pair:
    slope, curvature = slope_and_curvature(K, y, r, i, j)
    if curvature == 0:
        return oc.pair_update(K, y, alpha, r, i, j, C, bounds)
    return with_partner(y, alpha, i, j, alpha[j] + slope / curvature)


@exercise.mistake(
    "Your αⱼ is clipped, but your αᵢ moves as if it were not, so Σ αᵢyᵢ changes. "
    "From which αⱼ should αᵢ be found?",
    *SECTION,
)
def partner_found_before_clipping(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    alpha_i, _ = never_clips(K, y, alpha, r, i, j, C, bounds)
    _, alpha_j = oc.pair_update(K, y, alpha, r, i, j, C, bounds)
    return alpha_i, alpha_j


@exercise.mistake(
    "You keep αⱼ in [0, C], but that lets αᵢ leave the box. Which range keeps both of them inside?",
    "08",
    "The box and the line",
)
def clips_to_the_box(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    _, alpha_j = oc.pair_update(K, y, alpha, r, i, j, C, lambda alpha_i, alpha_j, y_i, y_j, C: (0, C))
    return with_partner(y, alpha, i, j, alpha_j)


@exercise.mistake(
    "Your αᵢ always moves against αⱼ. With opposite labels, what keeps yᵢαᵢ + yⱼαⱼ fixed?", "08", "Why pairs"
)
def keeps_the_sum_fixed(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    _, alpha_j = oc.pair_update(K, y, alpha, r, i, j, C, bounds)
    return alpha[i] + alpha[j] - alpha_j, alpha_j


@exercise.mistake(
    "Your αⱼ is right, but αᵢ moves the wrong way. What is yᵢαᵢ + yⱼαⱼ before your update, and after it?",
    "08",
    "Why pairs",
)
def partner_moves_the_wrong_way(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    alpha_i, alpha_j = oc.pair_update(K, y, alpha, r, i, j, C, bounds)
    return 2 * alpha[i] - alpha_i, alpha_j


@exercise.mistake(
    "You leave two equal points with opposite labels where they are. "
    "The dual along their line has no peak, but is it flat?",
    "08",
    "Zero curvature",
)
def skips_zero_curvature(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    _, curvature = slope_and_curvature(K, y, r, i, j)
    if curvature == 0:
        return alpha[i], alpha[j]
    return oc.pair_update(K, y, alpha, r, i, j, C, bounds)


@exercise.mistake(
    "For two equal points with equal labels you return NaN. What are the slope and the curvature there?",
    "08",
    "Zero curvature",
)
def divides_zero_by_zero(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    slope, curvature = slope_and_curvature(K, y, r, i, j)
    low, high = bounds(alpha[i], alpha[j], y[i], y[j], C)
    return with_partner(y, alpha, i, j, np.clip(alpha[j] + slope / curvature, low, high))


@exercise.mistake(
    "You move two equal points with equal labels, although that gains nothing. "
    "What should happen when the slope is 0 too?",
    "08",
    "Zero curvature",
)
def moves_along_a_flat_line(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    slope, curvature = slope_and_curvature(K, y, r, i, j)
    if slope == 0 and curvature == 0:
        low, _ = bounds(alpha[i], alpha[j], y[i], y[j], C)
        return with_partner(y, alpha, i, j, low)
    return oc.pair_update(K, y, alpha, r, i, j, C, bounds)


@exercise.mistake(
    "You use the usual range even when `bounds` returns a narrower one. Where do low and high come from?",
    "08",
    "The clipped step",
)
def ignores_bounds(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    return oc.pair_update(K, y, alpha, r, i, j, C)


@exercise.mistake(
    "An array of the caller's is different after your call. The loop still needs the old values. "
    "Can you return the new pair without storing it?",
    "08",
    "The loop",
)
def stores_the_pair(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    alpha[i], alpha[j] = oc.pair_update(K, y, alpha, r, i, j, C, bounds)
    return alpha[i], alpha[j]


@exercise.alternative
def best_of_the_candidates(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    d = np.zeros(len(y))
    d[i], d[j] = -y[i] * y[j], 1
    slope, curvature = (d * y) @ r, (d * y) @ K @ (d * y)
    low, high = np.subtract(bounds(alpha[i], alpha[j], y[i], y[j], C), alpha[j])
    candidates = [0, low, high]
    if curvature != 0 and low < slope / curvature < high:
        candidates.append(slope / curvature)
    t = max(candidates, key=lambda t: slope * t - curvature * t**2 / 2)
    return (alpha + t * d)[[i, j]].tolist()


@exercise.alternative
def with_a_least_curvature(
    K: Array, y: Array, alpha: Array, r: Array, i: int, j: int, C: float, bounds: Bounds
) -> Pair:
    errors = K @ (alpha * y) - y
    step = y[j] * (errors[i] - errors[j]) / max(K[i, i] - 2 * K[i, j] + K[j, j], 1e-12)
    low, high = bounds(alpha[i], alpha[j], y[i], y[j], C)
    alpha_j = min(max(alpha[j] + step, low), high)
    return (y[i] * alpha[i] + y[j] * (alpha[j] - alpha_j)) / y[i], alpha_j
