"""Known mistakes in `pair_update`, and right answers in other styles."""

import numpy as np

import optcourse as oc
from optcourse.pairs import Bounds

from .._svm import Array
from ..pair_update import Pair, exercise, slope_and_curvature

SECTION = ("08", "The clipped step")


def with_partner(y: Array, alpha: Array, i: int, j: int, alpha_j: float) -> Pair:
    """Pair a new αⱼ with the αᵢ that keeps yᵢαᵢ + yⱼαⱼ fixed."""
    return alpha[i] + y[i] * y[j] * (alpha[j] - alpha_j), alpha_j


@exercise.mistake(
    "Your step goes downhill, or is stopped at once by a bound. Which sign is reversed: the slope's, the "
    "curvature's or the step's? Some books use the error, score minus label, where we use r.",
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
