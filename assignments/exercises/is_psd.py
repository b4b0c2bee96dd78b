"""Whether a matrix could be a Gram matrix."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._in_turn import in_turn


def case(*rows: list[float], **settings: float) -> Call:
    return Call(np.array(rows, float), **settings)


def gram(rng: Generator, size: int, rank: int) -> Any:
    """Draw a Gram matrix of whole numbers, so that it is exact."""
    features = rng.integers(1, 5, (size, rank)) * rng.choice([-1.0, 1.0], (size, rank))
    return features @ features.T


def definite(rng: Generator) -> Any:
    size = int(rng.integers(3, 6))
    return gram(rng, size, size) + np.eye(size)


def indefinite(rng: Generator) -> Any:
    """Draw a matrix with a positive diagonal and a clearly negative eigenvalue."""
    while True:
        size = int(rng.integers(3, 6))
        K = gram(rng, size, size) - gram(rng, size, 1)
        if K.diagonal().min() > 0 and np.linalg.eigvalsh(K)[0] < -1:
            return K


def asymmetric(rng: Generator, *, above_diagonal: bool) -> Call:
    """Change one entry, so little that either triangle would still give a definite matrix."""
    K = definite(rng)
    i, j = np.sort(rng.choice(len(K), 2, replace=False))
    if above_diagonal:
        K[i, j] += 0.5
    else:
        K[j, i] += 0.5
    return Call(K)


def near_the_threshold(rng: Generator, scale: float, ratio: float) -> Call:
    """Make the smallest eigenvalue −ratio times the threshold, by shifting a singular matrix."""
    K = gram(rng, size=4, rank=2)
    tol = float(rng.choice([1e-4, 1e-3, 1e-2]))
    shift = float(f"{ratio * tol * np.linalg.norm(K, 2):.2g}")
    return Call(scale * (K - shift * np.eye(4)), tol=tol)


exercise = Exercise(
    oc.is_psd,
    [
        Check(
            "tells definite from indefinite",
            2,
            [
                case([2, -1], [-1, 2]),
                case([2, 1], [1, 3]),
                case([1, 2], [2, 1]),
                case([-2, 1], [1, -2]),
                case([1, 0], [0, -1]),
                case([3]),
            ],
            in_turn(lambda rng: Call(definite(rng)), lambda rng: Call(indefinite(rng))),
            count=2,
        ),
        Check(
            "accepts a singular Gram matrix",
            2,
            [case([0, 0], [0, 0]), case([1, 1, 1], [1, 1, 1], [1, 1, 1]), case([0, 1], [1, 0])],
            in_turn(lambda rng: Call(gram(rng, 8, 2)), lambda rng: Call(indefinite(rng))),
            count=2,
        ),
        Check(
            "rejects a matrix that is not symmetric",
            1,
            [case([2, 1], [0, 2]), case([2, 1], [1, 2])],
            in_turn(
                lambda rng: asymmetric(rng, above_diagonal=True),
                lambda rng: asymmetric(rng, above_diagonal=False),
                lambda rng: Call(definite(rng)),
            ),
            count=3,
        ),
        Check(
            "scales tol by the largest eigenvalue",
            2,
            [
                case([1e6, 0], [0, -1e-6]),
                case([1e-3, 0], [0, -1e-12]),
                case([1, 0], [0, -1e-12]),
                case([1, 0], [0, -0.001], tol=0.01),
                case([1, 1.015], [1.015, 1], tol=0.01),
                case([1, 0], [0, -0.02], tol=0.01),
                case([1, 0, 0], [0, 1, 0], [0, 0, -0.012], tol=0.01),
            ],
            in_turn(
                lambda rng: near_the_threshold(rng, scale=100, ratio=0.8),
                lambda rng: near_the_threshold(rng, scale=1e-4, ratio=1.25),
            ),
            count=2,
        ),
        Check(
            "leaves K as it was",
            1,
            [case([2, 1], [1, 2])],
            lambda rng: Call(definite(rng)),
            count=1,
            unchanged=True,
        ),
    ],
)

# This registers the known mistakes and the alternatives.
import_module("._answers.is_psd", __package__)
