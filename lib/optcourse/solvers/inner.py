"""SMO on one working set, written twice: with arrays for NumPy, and with loops for numba.

Each updates a and r in place, and returns the number of pair updates. A pair's curvature is raised to
`floor` if it is lower.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from .._arguments import Matrix, Vector
from .compiling import compiled

InnerLoop = Callable[[Matrix, Vector, Vector, Vector, Vector, float, float, int], int]


def with_arrays(
    K: Matrix, a: Vector, r: Vector, low: Vector, high: Vector, floor: float, tol: float, limit: int
) -> int:
    diagonal = K.diagonal()
    curvatures = np.maximum(diagonal[:, None] + diagonal - 2 * K, floor)
    # Adding infinity is quicker than masking: it hides the points that cannot move that way.
    no_up, no_down = np.where(a < high, 0, -np.inf), np.where(a > low, 0, np.inf)
    for k in range(limit):
        rising = r + no_up
        i = rising.argmax()
        drops = np.maximum(rising[i] - (r + no_down), 0)
        if drops[drops.argmax()] <= tol:
            return k
        j = (drops * drops / curvatures[i]).argmax()

        room_i, room_j = high[i] - a[i], a[j] - low[j]
        t = min(drops[j] / curvatures[i, j], room_i, room_j)
        a[i] = high[i] if t == room_i else a[i] + t  # A sum could round to just short of the bound.
        a[j] = low[j] if t == room_j else a[j] - t
        r -= t * (K[i] - K[j])
        for m in (i, j):
            no_up[m] = 0 if a[m] < high[m] else -np.inf
            no_down[m] = 0 if a[m] > low[m] else np.inf
    return limit


def with_loops(
    K: Matrix, a: Vector, r: Vector, low: Vector, high: Vector, floor: float, tol: float, limit: int
) -> int:
    n, diagonal, gains = len(a), np.diag(K).copy(), np.empty(len(a))
    no_up, no_down = np.where(a < high, 0, -np.inf), np.where(a > low, 0, np.inf)
    for k in range(limit):
        i, top, bottom = 0, -np.inf, np.inf
        for m in range(n):
            bottom = min(bottom, r[m] + no_down[m])
            if r[m] + no_up[m] > top:
                i, top = m, r[m] + no_up[m]
        if top - bottom <= tol:
            return k
        row = K[i]
        for m in range(n):
            drop = max(top - (r[m] + no_down[m]), 0.0)
            gains[m] = drop * drop / max(diagonal[i] + diagonal[m] - 2 * row[m], floor)
        j, best = 0, -1.0
        for m in range(n):
            if gains[m] > best:
                j, best = m, gains[m]

        room_i, room_j = high[i] - a[i], a[j] - low[j]
        curvature = max(diagonal[i] + diagonal[j] - 2 * row[j], floor)
        t = min((top - r[j]) / curvature, room_i, room_j)
        a[i] = high[i] if t == room_i else a[i] + t
        a[j] = low[j] if t == room_j else a[j] - t
        other = K[j]
        for m in range(n):
            r[m] -= t * (row[m] - other[m])
        for m in (i, j):
            no_up[m] = 0 if a[m] < high[m] else -np.inf
            no_down[m] = 0 if a[m] > low[m] else np.inf
    return limit


@cache
def fastest() -> InnerLoop:
    return compiled(with_loops) or with_arrays
