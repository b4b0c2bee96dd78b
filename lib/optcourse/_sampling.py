"""Where the convexity searches look, and how they tell a violation from rounding."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as require
from ._arguments import EPS, Vector

_SINGLE_EPS = float(np.finfo(np.float32).eps)
_LOW_STAIR = 1e-9  # Cancellation between doubles of everyday size leaves lower stairs than this.
_HIGH_STAIR = 1e-3  # The same, in single precision.


class Sampler:
    def __init__(self, function: Callable[[Vector], Any], box: ArrayLike, seed: int, samples: int) -> None:
        self.function = function
        self.low, self.high = require.box(box)
        self.width = self.high - self.low
        self.samples = require.count("samples", samples, least=1)
        self.rng = np.random.default_rng(seed)

    def f(self, x: Vector) -> float:
        value = require.number("f(x)", self.function(x.copy()))
        if np.isnan(value):
            raise ValueError(f"f is NaN at {x}. Choose a box that lies inside the domain of f.")
        return value

    def points(self) -> Iterator[Vector]:
        """Spread points over the box. Some hug its faces or its centre, where uniform ones rarely fall."""
        for k in range(self.samples):
            u = self.rng.random(self.low.size)
            if k % 4 == 2:
                u = np.sin(np.pi * u / 2) ** 2
            elif k % 4 == 3:
                u = 0.5 + (u - 0.5) * 10 ** self.rng.uniform(-3, 0)
            yield self.low + self.width * np.clip(u, 1e-9, 1 - 1e-9)

    def pairs(self) -> Iterator[tuple[Vector, Vector]]:
        """Yield chords of all lengths: long ones show a faint, wide bend and short ones a narrow dent."""
        n = self.low.size
        guided = max(4, self.samples // (4 * n * n)) if 1 < n <= 50 else 0
        for k, x in enumerate(self.points()):
            d = self.width * self.rng.normal(size=n)
            if k % 5 == 4:  # Along one axis only.
                d = np.where(np.arange(n) == self.rng.integers(n), d, 0.0)
            yield x, self._along(x, d, min(1.0, 10 ** self.rng.uniform(-4, 1)))
            if k < guided:
                d = self._least_curved(x)
                yield from ((x, self._along(x, d, reach)) for reach in (1, -1, 0.1, -0.01))

    def _along(self, x: Vector, d: Vector, reach: float) -> Vector:
        """Go from x along ±d for a fraction of the way to the edge of the box."""
        d = d * np.sign(reach)
        room = np.where(d > 0, self.high - x, x - self.low) / np.abs(d)
        return x + 0.999 * abs(reach) * room.min() * d

    def _least_curved(self, x: Vector) -> Vector:
        """Estimate the Hessian's lowest eigenvector, which random chords miss in many dimensions."""
        steps = np.diag(1e-3 * self.width * np.where(2 * x < self.low + self.high, 1, -1))
        once = np.array([self.f(x + a) for a in steps])
        twice = np.array([[self.f(x + a + b) for b in steps] for a in steps])
        H = np.nan_to_num(twice - once - once[:, None] + self.f(x), posinf=0, neginf=0)
        return steps @ np.linalg.eigh(H).eigenvectors[:, 0]

    def beyond_rounding(self, gap: float, *points: Vector) -> bool:
        """Say whether a gap is too large to come from the rounding of f at these points."""
        if gap == np.inf:  # A hole in the domain, between two points that are in it.
            return True
        if any(gap <= 4 * self._rounding_error(x) for x in points):
            return False
        if all(self._is_level(x) for x in points):
            # f moves in stairs. Those of floor(x) are real. Those of log(1 + u), for a tiny u, are not.
            single_precision = 4 * _SINGLE_EPS * max(abs(self.f(x)) for x in points)
            if gap < self._lowest_real_stair(points[0]):
                return False
            if gap > max(_HIGH_STAIR, single_precision):
                return True
        return self.beyond_noise(gap, self.f, *points)

    def _extended(self, x: Vector) -> NDArray[Any]:
        """Ask for f(x) in extended precision. The type of the answer shows how many digits f kept."""
        try:
            return np.asarray(self.function(x.astype(np.longdouble)))
        except Exception:  # np.linalg refuses such numbers, and other code may do so in any way.
            return np.asarray(self.f(x))

    def _rounding_error(self, x: Vector) -> float:
        """Return the part of the rounding of f(x) that extended precision shows."""
        error = abs(require.number("f(x)", self._extended(x)) - self.f(x))
        return error if np.isfinite(error) else 0.0

    def _lowest_real_stair(self, x: Vector) -> float:
        """Values alone cannot tell a real stair from a rounded one, so go by the precision of f."""
        dtype = self._extended(x).dtype
        if dtype == np.float32:
            return _HIGH_STAIR
        if dtype == np.longdouble and np.finfo(np.longdouble).eps < EPS:
            return 0.0  # The extra digits would have shown any rounding.
        return _LOW_STAIR

    def _is_level(self, x: Vector) -> bool:
        """Say whether f is exactly constant for a short way from x."""
        step = np.maximum(1e-7 * self.width, 100 * np.spacing(np.abs(x))) * self._inward(x)
        value = self.f(x)
        return all(self.f(np.clip(x + k * step, self.low, self.high)) == value for k in range(1, 10))

    def _inward(self, x: Vector) -> Vector:
        """Draw a direction that leads from x away from the nearer faces of the box."""
        return np.where(2 * x < self.low + self.high, 1, -1) * self.rng.uniform(0.2, 1, x.size)

    def beyond_noise(self, gap: float, f: Callable[[Vector], float], *points: Vector) -> bool:
        """Say whether a gap is far larger than the scatter of f near these points."""
        return all(gap > 16 * self._noise(f, x) for x in points)

    def _noise(self, f: Callable[[Vector], float], x: Vector) -> float:
        """Measure the rounding of f near x: fourth differences remove the trend and leave the noise.

        A bound from |f(x)| alone would miss cancellation inside f, as in (x + 1e8) − 1e8.
        """
        inward = self._inward(x)
        noise = 0.0
        for spacing in (1e-7, 1e-5, 1e-3):
            values = np.array([f(x + k * spacing * self.width * inward) for k in range(10)])
            noise = max(noise, np.abs(np.diff(values, 4)).max() / 4, EPS * np.abs(values).max())
            if spacing >= 1e-5 and len(set(values)) == len(values):
                return noise
        # Repeated values mean that f moves in stairs, as log(1 + u) does for a tiny u.
        return max(noise, EPS)
