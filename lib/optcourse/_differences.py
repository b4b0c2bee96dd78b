"""Central differences, with a step chosen to suit the function's own scale."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ._arguments import EPS


@dataclass(frozen=True)
class Estimate:
    """A derivative from differences of step h, and how far off it may be."""

    h: float
    slope: float
    error: float

    def within(self, share: float) -> bool:
        return self.error < share * abs(self.slope)


ACCURATE = 1e-8
_ROUGHLY_RIGHT = 1e-2
_LONGEST_STEP = 1e150


def derivative(f: Callable[[float], float], x: float) -> Estimate:
    """Estimate f′(x). The formula's error is of order h², and rounding adds one of order ε/h."""
    value = f(x)
    h = EPS ** (1 / 3) * max(1.0, abs(x))  # This balances the two, if f bends on the scale of x or of 1.
    best = _estimate(f, x, value, h)

    while not best.within(ACCURATE):  # Perhaps f bends sooner, or its domain ends.
        h /= 10
        if x + h / 10 == x or _value(f, x - h) == value == _value(f, x + h):
            break
        trial = _estimate(f, x, value, h)
        if trial.error < best.error or (trial.within(_ROUGHLY_RIGHT) and not best.within(_ROUGHLY_RIGHT)):
            best = trial

    h = best.h
    while not best.within(ACCURATE) and 0 < best.error < math.inf and h < _LONGEST_STEP:
        h *= 10  # Perhaps f changes so slowly that rounding hides it.
        trial = _estimate(f, x, value, h)
        if trial.error > 100 * best.error:
            break
        if trial.error < best.error:
            best = trial
    return best


def _estimate(f: Callable[[float], float], x: float, value: float, h: float) -> Estimate:
    """Take three steps and see how well they agree. At a whole ratio, their rounding could agree too."""
    steps = h / math.e ** np.arange(3)
    right, left = x + steps, x - steps
    values = np.array([[_value(f, u) for u in side] for side in (right, left)])
    slopes = (values[0] - values[1]) / (right - left)
    error = np.ptp(slopes) + EPS * np.abs(values).max() / steps[-1]
    if math.isfinite(value):
        # The slopes to the right and to the left differ by f″h. Anything more is a kink between the points.
        bends = (values[0] - value) / (right - x) - (value - values[1]) / (x - left)
        error += abs(bends[-1] - bends[-2] / math.e)
    if not np.isfinite(error):
        return Estimate(h, math.nan, math.inf)
    return Estimate(h, float(slopes[-1]), float(error))


def _value(f: Callable[[float], float], x: float) -> float:
    try:
        return f(x)
    except (ArithmeticError, ValueError):  # Outside its domain, `math` raises where NumPy gives NaN.
        return math.nan
