"""The exercise soft_threshold. This file never reaches students."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from optgrade.authoring import Call, Check, Exercise


def soft_threshold(x: ArrayLike, t: float) -> NDArray[np.float64]:
    """The reference: what every answer is compared with."""
    if t < 0:
        raise ValueError("t must not be negative")
    return np.asarray(x) - np.clip(x, -t, t)


def mixed(rng: np.random.Generator) -> Call:
    return Call(rng.uniform(-5, 5, rng.integers(4, 9)).round(2), round(rng.uniform(0.5, 2), 2))


def negative(rng: np.random.Generator) -> Call:
    return Call(rng.uniform(-5, 5, 3).round(2), -round(rng.uniform(0.1, 2), 2))


example = Call(np.array([3.0, -0.5, -2.0]), 1.0)

exercise = Exercise(
    soft_threshold,
    [
        Check("shrinks each entry towards zero", 3, [example, Call(np.array([2.0]), 0.0)], mixed),
        Check("refuses a negative t", 1, [Call(np.array([1.0]), -1.0)], negative, raises=True),
        Check("does not modify x", 1, [example], mixed, unchanged=True),
    ],
)


@exercise.mistake("Small entries become 0, but large ones stay as they are. How far should each one move?")
def hard_threshold(x: NDArray[np.float64], t: float) -> NDArray[np.float64]:
    return np.where(soft_threshold(x, t) == 0, 0.0, x)


@exercise.alternative
def with_a_loop(x: NDArray[np.float64], t: float) -> list[float]:
    if not t >= 0:
        raise ValueError(t)
    return [v - t if v > t else v + t if v < -t else 0 for v in x]
