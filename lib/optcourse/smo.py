"""Sequential minimal optimization, the textbook version. It solves the SVM dual,

    maximise  Σ αᵢ − ½ Σᵢⱼ αᵢ αⱼ yᵢ yⱼ Kᵢⱼ   subject to  0 ≤ αᵢ ≤ C  and  Σ αᵢ yᵢ = 0,

two multipliers at a time, since the equality pins down any single one. `pairs.py` has the pieces.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import Matrix, Vector
from .pairs import Bounds, _bias_interval, bias, choose_pair, pair_bounds, pair_update

DualStatus = Literal["converged", "max_iter", "stalled", "not_separable"]
Choice = Callable[[Matrix, Vector, Vector, Vector, float], tuple[int, int]]
PairUpdate = Callable[[Matrix, Vector, Vector, Vector, int, int, float, Bounds], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class DualSolution:
    """The multipliers and the bias, with decision = K @ (alpha * y) + bias."""

    alpha: Vector
    bias: float
    objective: float
    status: DualStatus
    iterations: int


@dataclass(frozen=True, eq=False)
class SMOStep:
    """The state after updating `pair`. The first has no pair, and only the last has a status."""

    iteration: int
    pair: tuple[int, int] | None
    alpha: Vector
    objective: float
    violation: float
    status: DualStatus | None


def smo(
    K: ArrayLike,
    y: ArrayLike,
    C: float,
    *,
    tol: float = 1e-3,
    max_iter: int = 200_000,
    choose: Choice = choose_pair,
    update: PairUpdate = pair_update,
    bounds: Bounds = pair_bounds,
    bias: Callable[[Matrix, Vector, Vector, float], float] = bias,
) -> DualSolution:
    """Solve the dual until the largest KKT violation is at most tol. C = ∞ is the hard margin.

    K is the kernel matrix, y holds the labels ±1, and max_iter caps the pair updates. To try your own
    pieces, pass choose, update, bounds or bias. They are called like `choose_pair`, `pair_update`,
    `pair_bounds` and `bias`.
    """
    steps = smo_steps(K, y, C, tol=tol, max_iter=max_iter, choose=choose, update=update, bounds=bounds)
    last = deque(steps, maxlen=1).pop()
    assert last.status is not None
    b = bias(np.asarray(K, float), np.asarray(y, float), last.alpha.copy(), C)
    return DualSolution(last.alpha, b, last.objective, last.status, last.iteration)


def smo_steps(
    K: ArrayLike,
    y: ArrayLike,
    C: float,
    *,
    tol: float = 1e-3,
    max_iter: int = 200_000,
    choose: Choice = choose_pair,
    update: PairUpdate = pair_update,
    bounds: Bounds = pair_bounds,
) -> Iterator[SMOStep]:
    """Yield the start, α = 0, and then the state after each update.

    The arguments are those of `smo`.
    """
    K = require.symmetric("The kernel matrix K", K)
    y, C = require.labels(y, len(K), both=True), require.positive("C", C, infinite=True)
    tol, max_iter = require.positive("tol", tol), require.count("max_iter", max_iter)
    return _climb(K, y, C, tol, max_iter, choose, update, bounds)


def _climb(
    K: Matrix,
    y: Vector,
    C: float,
    tol: float,
    max_iter: int,
    choose: Choice,
    update: PairUpdate,
    bounds: Bounds,
) -> Iterator[SMOStep]:
    alpha, r = np.zeros(len(y)), y.copy()
    pair: tuple[int, int] | None = None
    status: DualStatus | None = None
    for k in range(max_iter + 1):
        low, high = _bias_interval(y, alpha, r, C)
        violation = max(0.0, low - high)
        if low - high <= tol:
            status = "converged"
        elif status is None and k == max_iter:
            status = "max_iter"
        objective = float(alpha @ (1 + y * r) / 2)
        yield SMOStep(k, pair, alpha.copy(), objective, violation, status)
        if status:
            return

        pair = choose(K, y, alpha, r, C)
        i, j = pair
        new_i, new_j = update(K, y, alpha, r, i, j, C, bounds)
        if C == np.inf and new_j == np.inf:
            status = "not_separable"
        elif (new_i, new_j) == (alpha[i], alpha[j]) or not np.isfinite(new_i + new_j):
            status = "stalled"
        else:
            r -= (new_i - alpha[i]) * y[i] * K[i] + (new_j - alpha[j]) * y[j] * K[j]
            alpha[i], alpha[j] = new_i, new_j
            if C == np.inf:
                alpha, r, status = _rescale(K, y, alpha, r)


def _rescale(K: Matrix, y: Vector, alpha: Vector, r: Vector) -> tuple[Vector, Vector, DualStatus | None]:
    """Tell whether a hard margin exists, without waiting for α to crawl to infinity.

    No margin is wider than ‖w‖ / Σα, so the classes overlap once that is lost in rounding.
    Scaling α by Σα / ‖w‖², the best multiple for the dual, gets there geometrically.
    """
    total, w_squared = alpha.sum(), (alpha * y) @ (y - r)
    if w_squared <= 1e-14 * total**2 * K.diagonal().max():
        return alpha, r, "not_separable"
    if total > 2 * w_squared:
        alpha = alpha * total / w_squared
        r = y - K @ (alpha * y)
    return alpha, r, None
