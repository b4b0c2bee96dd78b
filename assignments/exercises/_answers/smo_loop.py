"""Known mistakes in `smo_loop`, and right answers in other styles."""

from itertools import combinations
from typing import Any

import numpy as np

import optcourse as oc

from .._svm import Array, most_violating_pair
from ..smo_loop import UPDATE, Callback, exercise, smo_loop

SECTION = ("08", "The loop")


def run_smo(
    K: Array,
    y: Array,
    C: float,
    alpha: Array,
    tol: float,
    *,
    updates: int = 999,
    refresh_residuals: bool = True,
) -> Array:
    """The right loop from a given α, with a place to put each mistake."""
    r = oc.residuals(K, y, alpha)
    for _ in range(updates):
        i, j = most_violating_pair(K, y, alpha, r, C)
        new = np.array(UPDATE(K, y, alpha, r, i, j, C), alpha.dtype)
        if oc.kkt_violation(K, y, alpha, C) <= tol or (new == alpha[[i, j]]).all():
            break
        alpha[[i, j]] = new
        if refresh_residuals:
            r = oc.residuals(K, y, alpha)
    return alpha


@exercise.mistake(
    "You return α = 0, the start, where the violation is 2. Does your loop make an update and store it? Can "
    "your first pair move: is r label minus score, and are i and j of opposite classes, as positions in all "
    "of `y` and not in a masked part of it?",
    *SECTION,
)
def never_leaves_the_start(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    return run_smo(K, y, C, np.zeros(len(y)), tol, updates=0)


@exercise.mistake(
    "Only one pair has moved, and the conditions are still violated. Does your loop end after its first "
    "update, or go on choosing a pair that cannot move? Does each pass use the current α and its residuals?",
    *SECTION,
)
def stops_after_one_update(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    return run_smo(K, y, C, np.zeros(len(y)), tol, updates=1)


@exercise.mistake(
    "Every multiplier ends at 0 or C, and that is not the optimum. Are your residuals right for the current "
    "α after each update? Do you choose one of the pair from those that can go up, and the other from those "
    "that can go down?",
    *SECTION,
)
def stale_residuals(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    return run_smo(K, y, C, np.zeros(len(y)), tol, refresh_residuals=False)


@exercise.mistake(
    "Your multipliers are negative for the class −1. Are you asked for αᵢyᵢ, or for αᵢ?", *SECTION
)
def returns_signed_multipliers(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    return y * smo_loop(K, y, C, update, violation, tol)


@exercise.mistake(
    "You get below a violation of 0.001, but not down to `tol`. Is it `tol` that ends your loop, or a fixed "
    "threshold or number of updates?",
    *SECTION,
)
def ignores_tol(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    return run_smo(K, y, C, np.zeros(len(y)), 1e-3)


@exercise.mistake(
    "With float labels you reach the optimum, but with integer labels α stays at 0. "
    "What type has an array made in the likeness of `y`, and what does it do to 0.4?",
    *SECTION,
)
def integer_multipliers(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    return run_smo(K, y, C, np.zeros_like(y), tol)


@exercise.mistake(
    "With integer labels, an update in place fails. Does your r or your α take its type from `y`, and can "
    "it then hold a fraction?",
    *SECTION,
)
def integer_residuals(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    alpha = smo_loop(K, y, C, update, violation, tol)
    r = y.copy()
    r -= K @ (alpha * y)
    return alpha


@exercise.mistake(
    "You raise no ValueError for labels that are not −1 or +1. What does a label of 0 do to its point's "
    "share of w? Is one such label enough for your code to refuse?",
    "08",
    "Labels must be signs",
)
def accepts_any_labels(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    return smo_loop(K, np.where(y == y.max(), 1.0, -1.0), C, update, violation, tol)


@exercise.mistake(
    "Your call fails although its labels are valid. Does your own test let −1 and +1 through? Do the labels "
    "change as your residuals do, as they can after `r = y`?",
    *SECTION,
)
def residuals_share_the_labels(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    alpha = run_smo(K, y, C, np.zeros(len(y)), tol, updates=1)
    y -= K @ (alpha * y)
    violation(K, y, alpha, C)
    return alpha


@exercise.alternative
def sweeping_all_pairs(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Any:
    if set(y) - {-1, 1}:
        raise ValueError(y)
    alpha = [0.0] * len(y)
    while violation(K, y, alpha, C) > tol:
        for i, j in combinations(range(len(y)), 2):
            alpha[i], alpha[j] = update(K, y, alpha, y - K @ (alpha * y), i, j, C)
    return alpha


@exercise.alternative
def without_the_pieces(
    K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3
) -> Array:
    """Work in u = αy, where an update moves an amount from one entry to another."""
    if (y * y != 1).any():
        raise ValueError(y)
    u = np.zeros(len(y))
    top, bottom = np.maximum(0, C * y), np.minimum(0, C * y)
    while True:
        r = y - K @ u
        allowed = np.outer(u < top - 1e-12, u > bottom + 1e-12)
        rises = np.subtract.outer(r, r) * allowed
        i, j = max(np.ndindex(rises.shape), key=lambda pair: (rises[pair], pair))
        if rises[i, j] <= tol:
            return u * y
        curvature = K[i, i] + K[j, j] - 2 * K[i, j] + 1e-12
        amount = min(rises[i, j] / curvature, top[i] - u[i], u[j] - bottom[j])
        u[i] += amount
        u[j] -= amount
