"""The descent behind `dual_function`.

Any tolerance on the gradient would suit only one scale of x and f. This goes on until f stops falling.
"""

from collections.abc import Callable

import numpy as np

from ._arguments import EPS, Matrix, Vector
from .problem import Problem
from .trace import _Run

_MAX_ITER = 1000
_FAR = 1e150  # Further out, squares overflow.


def infimum(problem: Problem, starts: list[Vector]) -> float:
    """Return the lowest value that descent reaches from any start, or raise if f may go lower there."""
    lowest, best, size = np.inf, starts[0], 0.0
    for start in starts:
        run = _Run(problem, start, tol=0, max_iter=0)  # It checks the start, and turns overflow into ∞.
        x, value = _minimise(run.problem, start, run.value)
        if value == -np.inf:
            return -np.inf
        if value < lowest:
            lowest, best = value, x
        size = max(size, abs(run.value), abs(value))

    if _stopped_early(run.problem, best, size):
        raise ValueError(
            f"Descent stopped at x = {best}, where the Lagrangian's gradient is not zero, so {lowest:g} may "
            "be above the infimum. Check the gradients. A kink or the edge of a domain can also cause this."
        )
    return float(lowest)


def _minimise(problem: Problem, start: Vector, first: float) -> tuple[Vector, float]:
    """Search along Newton's direction and then along each axis, which finds what has no curvature."""
    x, values = start, [first]
    last_move = np.zeros_like(start)
    for _ in range(_MAX_ITER):
        before, value, g = x, values[-1], problem.grad(x)
        if not np.isfinite(g).all():
            return x, value
        H, h = _hessian(problem, x, g, value, last_move)
        x, value = _search(problem.f, x, value, _safe_newton(H, g))
        for i, axis in enumerate(np.eye(x.size)):
            slope = problem.grad(x)[i]
            length = abs(slope) / H[i, i] if H[i, i] > 0 else h[i]
            x, value = _search(problem.f, x, value, -np.sign(slope) * length * axis)

        last_move = x - before
        if value == values[-1] or value == -np.inf or np.abs(x).max() > _FAR:
            return x, -np.inf if _is_unbounded(problem, start, first, x, value) else value
        values.append(value)

    if _is_unbounded(problem, start, first, x, values[-1]):
        return x, -np.inf
    if values[-10] - values[-1] > EPS * abs(first):
        raise ValueError(f"The Lagrangian was still falling at x = {x}. Check its gradients.")
    return x, values[-1]


def _hessian(
    problem: Problem, x: Vector, g: Vector, value: float, last_move: Vector
) -> tuple[Matrix, Vector]:
    """Return differences of gradients, and their steps h. Each is long enough to show above rounding."""
    h = 1e-6 * np.maximum(np.abs(x), np.abs(last_move))
    h[h == 0] = 1e-6
    H = np.zeros((x.size, x.size))
    for i, axis in enumerate(np.eye(x.size)):
        step = h[i]
        while step < _FAR:
            change = problem.grad(x + step * axis) - g
            if not np.isfinite(change).all():
                break
            H[i] = change / step
            if abs(change[i]) > 1e-9 * abs(g[i]) + 1e-14 * abs(value) / step:
                break
            step *= 1e3
    return H, h


def _safe_newton(H: Matrix, g: Vector) -> Vector:
    """Newton's direction with every curvature made positive, in units that give H a diagonal of ones."""
    diagonal = np.abs(H.diagonal())
    units = np.where(diagonal > 0, 1 / np.sqrt(diagonal), 0.0)
    scaled = np.nan_to_num(units[:, None] * (H + H.T) / 2 * units, posinf=0, neginf=0)
    curvatures, axes = np.linalg.eigh(scaled)
    return -units * (axes @ (axes.T @ (units * g) / np.maximum(np.abs(curvatures), 1e-12)))


def _search(f: Callable[[Vector], float], x: Vector, value: float, d: Vector) -> tuple[Vector, float]:
    """Halve or double the step d to find a point below value = f(x). Return x if there is none."""
    if not d.any() or not np.isfinite(d).all():
        return x, value
    trial = f(x + d)
    while trial == value and np.abs(d).max() < _FAR:  # Too short a step to see.
        d = 16 * d
        trial = f(x + d)
    while not trial < value:  # Too long a step. NaN counts as too high.
        if trial == value:
            return x, value
        d = d / 2
        trial = f(x + d)
    while np.abs(d).max() < _FAR:
        further = f(x + 2 * d)
        if not further < trial:
            break
        d, trial = 2 * d, further
    return x + d, trial


def _is_unbounded(problem: Problem, start: Vector, first: float, x: Vector, value: float) -> bool:
    """Say whether f was still falling when the descent ran out of range or of digits."""
    g, fall = problem.grad(x), first - value
    if np.abs(x).max() > _FAR:
        levelled_out = np.abs(g * x).sum() <= EPS * fall
        return not levelled_out

    # In a slanting trough, rounding stops the descent long before x overflows.
    first_slope = np.abs(problem.grad(start)).max()
    size = abs(first) if first != 0 else first_slope
    still_steep = np.abs(g).max() > 1e-4 * first_slope
    return bool(x.size > 1 and still_steep and fall > 1e9 * size)


def _stopped_early(problem: Problem, x: Vector, size: float) -> bool:
    """Say whether the slope at x is more than rounding, for a function whose values are of this size.

    Go downhill until the tangent has fallen by far more than rounding. Past a smooth minimum the slope is
    then much steeper, and towards a floor that is never reached it is much flatter.
    """
    g, fall = problem.grad(x), 1e-9 * size
    if not np.isfinite(g).all():
        return x.size > 1
    if not g.any() or fall == 0:
        return False
    d = -g / np.abs(g).max()
    slope = g @ d
    t = min(fall / -slope, _FAR)
    if x.size == 1:  # On a line, a kink or an edge is a minimum too, unless the gradient has the wrong sign.
        return bool(problem.f(x - t * d) < problem.f(x) - fall / 100)
    while not np.isfinite(problem.f(x + t * d)):
        t /= 2
    return bool(1e-3 < abs(problem.grad(x + t * d) @ d / slope) < 1e2)
