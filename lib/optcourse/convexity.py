"""Three searches for evidence that a function is not convex.

A search can only refute. None means that no violation was found, not that f is convex:
for a proof, build f from `optcourse.atoms`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import EPS, Vector
from ._sampling import Sampler

Function = Callable[[Vector], Any]


@dataclass(frozen=True, eq=False)
class Witness:
    """At weight·x + (1 − weight)·y, the graph of f lies `gap` above the chord from x to y."""

    x: Vector
    y: Vector
    weight: float
    gap: float


@dataclass(frozen=True, eq=False)
class TangentWitness:
    """At y, the tangent plane from x lies `gap` above the graph of f."""

    x: Vector
    y: Vector
    gap: float


@dataclass(frozen=True, eq=False)
class HessianWitness:
    """At x, f has a negative `curvature` along the unit vector `direction`."""

    x: Vector
    direction: Vector
    curvature: float


def chord_gap(f: Function, x: ArrayLike, y: ArrayLike, weight: float) -> float:
    """Return f(θx + (1 − θ)y) − [θ f(x) + (1 − θ) f(y)] for θ = weight. A positive gap refutes convexity."""
    x, y = require.finite("x", x), require.finite("y", y)
    weight = require.fraction("weight", weight, zero=True, one=True)
    if x.shape != y.shape:
        raise ValueError(f"x and y must have one shape, not {x.shape} and {y.shape}.")

    chord = weight * f(x.copy()) + (1 - weight) * f(y.copy())
    return require.number("f(x)", f(weight * x + (1 - weight) * y) - chord)


@np.errstate(all="ignore")
def find_violation(f: Function, box: ArrayLike, *, seed: int = 0, samples: int = 2000) -> Witness | None:
    """Search the box [(low, high), ...] for a chord that passes below the graph of f.

    f takes a vector with one entry for each (low, high). The search draws `samples` random points, and the
    same `seed` repeats it.
    """
    sampler = Sampler(f, box, seed, samples)
    found = []
    for x, y in sampler.pairs():
        weight = sampler.rng.uniform(0.2, 0.8)
        gap = chord_gap(sampler.f, x, y, weight)
        if gap > 0:
            found.append(Witness(x, y, weight, gap))

    for w in sorted(found, key=lambda w: -w.gap):
        between = w.weight * w.x + (1 - w.weight) * w.y
        if sampler.beyond_rounding(w.gap, between, w.x, w.y):
            return w
    return None


@np.errstate(all="ignore")
def find_tangent_violation(
    f: Function, grad: Function, box: ArrayLike, *, seed: int = 0, samples: int = 2000
) -> TangentWitness | None:
    """Search the box for x and y with f(y) < f(x) + ∇f(x)·(y − x).

    grad is the gradient of f, and box is [(low, high), ...]. The search draws `samples` random points, and
    the same `seed` repeats it.
    """
    sampler = Sampler(f, box, seed, samples)
    found = []
    for x, y in sampler.pairs():
        g = require.vector("grad(x)", grad(x.copy()), x.size)
        gap = sampler.f(x) + g @ (y - x) - sampler.f(y)
        if gap > 0:
            found.append(TangentWitness(x, y, float(gap)))

    for w in sorted(found, key=lambda w: -w.gap):
        if sampler.beyond_rounding(w.gap, w.x, w.y):
            return w
    return None


@np.errstate(all="ignore")
def find_hessian_violation(
    hess: Function, box: ArrayLike, *, seed: int = 0, samples: int = 2000
) -> HessianWitness | None:
    """Search the box for a point where the Hessian has a negative eigenvalue.

    hess(x) gives the Hessian, and box is [(low, high), ...]. The search draws `samples` random points, and
    the same `seed` repeats it.
    """
    sampler = Sampler(hess, box, seed, samples)
    found, largest = [], np.zeros(1)
    for x in sampler.points():
        H = require.square("hess(x)", np.atleast_2d(hess(x.copy())))
        if len(H) != x.size:
            raise ValueError(f"hess(x) has shape {H.shape}, but the box has {x.size} variables.")
        largest = np.maximum(largest, abs(H))
        d = np.linalg.eigh((H + H.T) / 2).eigenvectors[:, 0]
        curvature = d @ H @ d
        rounding = 8 * x.size * EPS * (abs(d) @ abs(H) @ abs(d))
        if curvature < -rounding:
            found.append(HessianWitness(x, d, float(curvature)))

    for w in sorted(found, key=lambda w: w.curvature):

        def curvature_at(x: Vector, d: Vector = w.direction) -> float:
            return float(d @ np.atleast_2d(hess(x)) @ d)

        # An entry such as p − p² keeps the rounding of its terms even where it is nearly zero.
        floor = 8 * EPS * min(1.0, float(abs(w.direction) @ largest @ abs(w.direction)))
        if -w.curvature > floor and sampler.beyond_noise(-w.curvature, curvature_at, w.x):
            return w
    return None
