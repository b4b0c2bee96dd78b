"""Points in the plane to classify. Each function returns (X, y), with labels −1 and +1 in turn."""

import numpy as np

from . import _arguments as require
from ._arguments import Matrix, Vector


def blobs(n: int = 200, noise: float = 0.5, *, seed: int = 0) -> tuple[Matrix, Vector]:
    """Two round clouds, at (−1, −1) and (1, 1). `noise` is their standard deviation.

    There are n points, and `seed` fixes their scatter.
    """
    y, _ = _labels_and_positions(n)
    return _jitter(np.c_[y, y], noise, seed), y


def moons(n: int = 200, noise: float = 0.1, *, seed: int = 0) -> tuple[Matrix, Vector]:
    """Two interlocking crescents.

    There are n points, `noise` is the standard deviation of their scatter, and `seed` fixes it.
    """
    y, along = _labels_and_positions(n)
    arc = np.c_[np.cos(np.pi * along) - 0.5, np.sin(np.pi * along) - 0.25]
    return _jitter(y[:, None] * arc, noise, seed), y


def spirals(n: int = 200, noise: float = 0.05, *, turns: float = 1.5, seed: int = 0) -> tuple[Matrix, Vector]:
    """Two spirals that wind around each other, out to radius 2.

    Each makes `turns` turns. There are n points, `noise` is the standard deviation of their scatter, and
    `seed` fixes it.
    """
    y, along = _labels_and_positions(n)
    angle, radius = 2 * np.pi * require.positive("turns", turns) * along, 0.2 + 1.8 * along
    return _jitter((y * radius)[:, None] * np.c_[np.cos(angle), np.sin(angle)], noise, seed), y


def _labels_and_positions(n: int) -> tuple[Vector, Vector]:
    n = require.count("n", n, least=2)
    return np.resize([-1.0, 1.0], n), np.linspace(0, 1, n)


def _jitter(X: Matrix, noise: float, seed: int) -> Matrix:
    return X + require.positive("noise", noise, zero=True) * np.random.default_rng(seed).normal(size=X.shape)
