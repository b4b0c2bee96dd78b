"""The pieces of one SMO step: who may move, which pair, how far, and the bias.

They share the residuals r = y − K(αy). rᵢ is the bias that would put point i exactly on its margin,
and also the rate at which the dual rises with αᵢyᵢ. So α is optimal when no point whose αᵢyᵢ can go
up has a larger residual than a point whose αᵢyᵢ can go down. The bias then lies between the two.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as require
from ._arguments import Matrix, Vector

Bounds = Callable[[float, float, float, float, float], tuple[float, float]]

_ROUNDING = 1e-13  # A multiplier this close to a bound, for its size, is at the bound.


def residuals(K: ArrayLike, y: ArrayLike, alpha: ArrayLike) -> Vector:
    """Return r = y − K(αy).

    K is the kernel matrix, y holds the labels ±1, and alpha the multipliers.
    """
    K, y, alpha = require.dual(K, y, alpha)
    return y - K @ (alpha * y)


def movable(y: Vector, alpha: Vector, C: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return two masks: the points whose αᵢyᵢ can go up, and those whose αᵢyᵢ can go down.

    y holds the labels ±1, and alpha the multipliers, each in [0, C].
    """
    y, alpha = np.asarray(y), np.asarray(alpha)
    below_C, above_0 = alpha < C * (1 - _ROUNDING), alpha > _ROUNDING * alpha.max()
    return np.where(y > 0, below_C, above_0), np.where(y > 0, above_0, below_C)


def _bias_interval(y: Vector, alpha: Vector, r: Vector, C: float) -> tuple[float, float]:
    """The KKT conditions ask for low ≤ b ≤ high. Until α is optimal, low exceeds high."""
    up, down = movable(y, alpha, C)
    return float(r[up].max(initial=-np.inf)), float(r[down].min(initial=np.inf))


def kkt_violation(K: ArrayLike, y: ArrayLike, alpha: ArrayLike, C: float) -> float:
    """Return the largest rᵢ − rⱼ over i that can go up and j that can go down, or 0 if that is negative.

    K is the kernel matrix, y holds the labels ±1, and alpha the multipliers, each in [0, C].
    """
    K, y, alpha = require.dual(K, y, alpha)
    low, high = _bias_interval(y, alpha, y - K @ (alpha * y), require.positive("C", C, infinite=True))
    return max(0.0, low - high)


def choose_pair(K: Matrix, y: Vector, alpha: Vector, r: Vector, C: float) -> tuple[int, int]:
    """Take the worst violator i, and the partner j that promises the most: (rᵢ − rⱼ)² / curvature.

    K is the kernel matrix, y holds the labels ±1, and alpha the multipliers, each in [0, C]. r holds their
    residuals.
    """
    up, down = movable(y, alpha, C)
    i = int(np.where(up, r, -np.inf).argmax())
    curvature = K[i, i] + K.diagonal() - 2 * K[i]
    least_curvature = _ROUNDING * np.abs(curvature).max()
    if least_curvature == 0:  # All the points are equal, so only the residuals can decide.
        least_curvature = 1.0
    gain = (r[i] - r) ** 2 / np.maximum(curvature, least_curvature)
    j = int(np.where(down & (r < r[i]), gain, -1.0).argmax())
    return i, j


def pair_bounds(alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float) -> tuple[float, float]:
    """Return the range open to αⱼ while yᵢαᵢ + yⱼαⱼ stays fixed and both stay in [0, C].

    alpha_i and alpha_j are the pair's multipliers now, and y_i and y_j their labels ±1.
    """
    C = require.positive("C", C, infinite=True)
    if not (y_i in (-1, 1) and y_j in (-1, 1)):
        raise ValueError(f"The labels must be -1 or +1, not {y_i} and {y_j}. For 0/1 labels use 2 * y - 1.")
    if not all(-1e-9 * min(C, 1) <= a <= C * (1 + 1e-9) for a in (alpha_i, alpha_j)):
        raise ValueError(f"alpha_i and alpha_j must lie in [0, {C:g}], not at {alpha_i} and {alpha_j}.")

    if y_i == y_j:
        return max(0.0, alpha_i + alpha_j - C), min(C, alpha_i + alpha_j)
    return max(0.0, alpha_j - alpha_i), min(C, C + alpha_j - alpha_i)


def pair_update(
    K: Matrix, y: Vector, alpha: Vector, r: Vector, i: int, j: int, C: float, bounds: Bounds = pair_bounds
) -> tuple[float, float]:
    """Return the (αᵢ, αⱼ) that maximise the dual while every other multiplier stays put.

    K is the kernel matrix, y holds the labels ±1, and alpha the multipliers, each in [0, C]. r holds their
    residuals, i and j are the pair's indices, and `bounds` is called like `pair_bounds`.
    """
    low, high = bounds(alpha[i], alpha[j], y[i], y[j], C)
    slope = y[j] * (r[j] - r[i])
    curvature = K[i, i] + K[j, j] - 2 * K[i, j]
    if curvature > 0:
        alpha_j = min(max(alpha[j] + slope / curvature, low), high)
    elif slope > 0:  # Equal points: the dual is a straight line, so go to its higher end.
        alpha_j = high
    elif slope < 0:
        alpha_j = low
    else:
        alpha_j = alpha[j]
    alpha_i = alpha[i] + y[i] * y[j] * (alpha[j] - alpha_j)
    return float(min(max(alpha_i, 0.0), C)), float(alpha_j)


def bias(K: ArrayLike, y: ArrayLike, alpha: ArrayLike, C: float) -> float:
    """Return b: the mean residual of the free vectors (0 < αᵢ < C), or the middle of the KKT interval.

    K is the kernel matrix, y holds the labels ±1, and alpha the multipliers, each in [0, C].
    """
    K, y, alpha = require.dual(K, require.labels(y, np.size(y), both=True), alpha)
    return _bias(y, alpha, y - K @ (alpha * y), require.positive("C", C, infinite=True))


def _bias(y: Vector, alpha: Vector, r: Vector, C: float) -> float:
    up, down = movable(y, alpha, C)
    free = up & down
    if free.any():
        return float(r[free].mean())
    low, high = _bias_interval(y, alpha, r, C)
    return (low + high) / 2
