"""SMO at scale. Three loops, each on fewer points than the one around it:

- `decompose` sets aside the points that rest firmly on a bound ("shrinking");
- `_descend` takes a working set of the worst violators among the rest;
- the inner loop runs plain SMO on that set, whose kernel matrix fits in the cache.

Residuals outside a loop catch up afterwards, by matrix products, which is where the speed comes from.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._arguments import EPS, Matrix, Vector
from ..margins import _gap
from ..pairs import _bias
from ..smo import DualStatus
from . import inner
from .fit import Fit, Progress
from .tiles import Tiles

WORKING_SET = 256

Indices = NDArray[np.intp]


@dataclass
class _Points:
    rows: Matrix
    a: Vector
    r: Vector
    low: Vector
    high: Vector

    def subset(self, chosen: Indices) -> "_Points":
        return _Points(*(part[chosen] for part in (self.rows, self.a, self.r, self.low, self.high)))

    def sides(self) -> tuple[Vector, Vector]:
        """The residuals of the points that can go up, and of those that can go down."""
        return np.where(self.a < self.high, self.r, -np.inf), np.where(self.a > self.low, self.r, np.inf)


def decompose(
    tiles: Tiles, rows: Matrix, y: Vector, C: float, tol: float, max_iter: int, progress: Progress
) -> Fit:
    points = _Points(rows, np.zeros(len(y)), y.copy(), np.minimum(0, C * y), np.maximum(0, C * y))
    status: DualStatus | None = None
    updates = 0
    while True:
        up, down = points.sides()
        top, bottom = up.max(), down.min()
        if top - bottom <= tol:
            status = "converged"
        if status or updates >= max_iter:
            break

        may_violate = (up >= bottom) | (down <= top)
        active, inactive = np.flatnonzero(may_violate), np.flatnonzero(~may_violate)
        before = points.a.copy()
        part = points.subset(active) if len(inactive) else points
        goal = tol if len(active) <= 2 * WORKING_SET else max(tol, (top - bottom) / 4)
        budget = min(max_iter, updates + (WORKING_SET if C == np.inf else 200_000))
        updates = _descend(tiles, part, goal, tol, updates, budget, progress)

        points.a[active], points.r[active] = part.a, part.r
        moved = np.flatnonzero(points.a != before)
        if len(moved) == 0:
            status = "stalled"
        points.r[inactive] -= tiles.times(rows[inactive], rows[moved], (points.a - before)[moved])
        if C == np.inf and status is None:
            status = _rescale(tiles, points, y)

    alpha, r = np.abs(points.a), points.r
    b = _bias(y, alpha, r, C)
    objective, gap = float(alpha @ (1 + y * r) / 2), _gap(y - r, y, alpha, b, C)
    return Fit(alpha, b, objective, status or "max_iter", updates, gap)


def _descend(
    tiles: Tiles, points: _Points, goal: float, tol: float, updates: int, budget: int, progress: Progress
) -> int:
    """Solve working sets until the violation is at most `goal`. Return the count of pair updates so far."""
    kept: Indices = np.zeros(0, np.intp)
    while updates < budget:
        up, down = points.sides()
        violation = up.max() - down.min()
        if violation <= goal:
            break
        progress(updates, f"largest KKT violation {violation:.2g}, aiming for {tol:g}")
        chosen = _working_set(up, down, kept)
        part = points.subset(chosen)
        K = np.ascontiguousarray(tiles.block(part.rows, part.rows))
        largest = np.abs(K.diagonal()).max()
        floor = 1e-13 * largest if largest > 0 else 1e-13
        # Solving a part exactly is wasted while the rest is far from solved.
        whole = len(chosen) == len(points.a)
        target = goal if whole else max(tol, violation / 3)
        limit = min(budget - updates, 20_000 if whole else 2000)
        updates += inner.fastest()(K, part.a, part.r, part.low, part.high, floor, target, limit)

        change = part.a - points.a[chosen]
        moved = np.flatnonzero(change)
        if len(moved) == 0:
            break
        points.a[chosen] = part.a
        if whole:
            points.r[:] = part.r
        else:
            points.r -= tiles.times(points.rows, part.rows[moved], change[moved])
        # Free points that just moved are likely to move again, and keeping them prevents a zigzag.
        free = moved[(part.low[moved] < part.a[moved]) & (part.a[moved] < part.high[moved])]
        furthest_first = free[np.argsort(-np.abs(change[free]))]
        kept = chosen[furthest_first[: WORKING_SET // 4]]
    return updates


def _working_set(up: Vector, down: Vector, kept: Indices) -> Indices:
    if len(up) <= 1.5 * WORKING_SET:
        return np.arange(len(up))
    up[kept], down[kept] = -np.inf, np.inf
    each = (WORKING_SET - len(kept)) // 2
    highest, lowest = np.argpartition(-up, each)[:each], np.argpartition(down, each)[:each]
    chosen = np.zeros(len(up), bool)
    chosen[np.concatenate([kept, highest, lowest])] = True
    return np.flatnonzero(chosen)


def _rescale(tiles: Tiles, points: _Points, y: Vector) -> DualStatus | None:
    """The hard margin's test of `smo.py`: rescale α, and see whether any margin is left."""
    support = np.flatnonzero(points.a)
    sample = points.rows[support[:WORKING_SET]]
    total, w_squared = np.abs(points.a).sum(), points.a @ (y - points.r)
    if w_squared <= 50 * EPS * total**2 * tiles.block(sample, sample).diagonal().max():
        return "not_separable"
    if total > 2 * w_squared:
        points.a *= total / w_squared
        points.r = y - tiles.times(points.rows, points.rows[support], points.a[support])
    return None
