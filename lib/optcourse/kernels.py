"""Kernels. Each takes points in rows, and returns the matrix of K(x, z), of shape (len(X), len(Z))."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as require
from ._arguments import Matrix

Kernel = Callable[[Matrix, Matrix], Matrix]


def linear(X: ArrayLike, Z: ArrayLike) -> Matrix:
    """K(x, z) = x·z.

    X and Z have a point in each row.
    """
    X, Z = require.points(X, Z)
    return X @ Z.T


def polynomial(X: ArrayLike, Z: ArrayLike, degree: int = 3, gamma: float = 1.0, coef0: float = 1.0) -> Matrix:
    """K(x, z) = (γ x·z + coef0)^degree.

    X and Z have a point in each row. gamma is γ > 0, and coef0 is at least 0.
    """
    X, Z = require.points(X, Z)
    degree, gamma = require.count("degree", degree, least=1), require.positive("gamma", gamma)
    return (gamma * X @ Z.T + require.positive("coef0", coef0, zero=True)) ** degree


def rbf(X: ArrayLike, Z: ArrayLike, gamma: float) -> Matrix:
    """K(x, z) = exp(−γ ‖x − z‖²).

    X and Z have a point in each row. gamma is γ > 0: the larger it is, the narrower the bump.
    """
    X, Z = require.points(X, Z)
    gamma = require.positive("gamma", gamma)

    # Subtract first. The shortcut ‖x‖² + ‖z‖² − 2 x·z cancels to nothing far from the origin.
    squared_distances = np.array([((Z - x) ** 2).sum(axis=1) for x in X])
    return np.exp(-gamma * squared_distances)


def is_psd(K: ArrayLike, tol: float = 1e-10) -> bool:
    """Say whether K is symmetric with no eigenvalue below −tol times the largest in size."""
    single_precision = getattr(K, "dtype", None) == np.float32
    K, tol = require.square("K", K), require.positive("tol", tol, zero=True)
    if single_precision:  # Its entries are only good to seven digits.
        tol = max(tol, 1e-6)
    eigenvalues = np.linalg.eigvalsh(K)
    return require.is_symmetric(K) and bool(eigenvalues[0] >= -tol * np.abs(eigenvalues).max())
