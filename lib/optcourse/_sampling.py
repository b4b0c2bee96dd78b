"""Where the convexity searches look, and how they tell a violation from rounding."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import EPS, Vector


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

    def beyond_rounding(self, gap: float, f: Callable[[Vector], float], *points: Vector) -> bool:
        """Say whether a gap is too large to come from the rounding of f at these points."""
        if gap == np.inf:  # A hole in the domain, between two points that are in it.
            return True
        return all(gap > 16 * self._noise(f, x) for x in points)

    def _noise(self, f: Callable[[Vector], float], x: Vector) -> float:
        """Measure the rounding of f near x: fourth differences remove the trend and leave the noise.

        A bound from |f(x)| alone would miss cancellation inside f, as in (x + 1e8) − 1e8.
        """
        inward = np.where(2 * x < self.low + self.high, 1, -1) * self.rng.uniform(0.2, 1, x.size)
        noise = 0.0
        for spacing in (1e-7, 1e-5, 1e-3):
            values = np.array([f(x + k * spacing * self.width * inward) for k in range(10)])
            noise = max(noise, np.abs(np.diff(values, 4)).max() / 4, EPS * np.abs(values).max())
            if spacing >= 1e-5 and len(set(values)) == len(values):
                return noise
        # Repeated values mean that f moves in stairs, as log(1 + u) does for a tiny u.
        return max(noise, EPS)
