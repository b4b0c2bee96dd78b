"""Kernel values, a tile at a time, so that memory grows with n and not with n²."""

import numpy as np

from .. import _arguments as require
from .._arguments import Matrix, Vector
from ..kernels import Kernel
from . import exponential

_ENTRIES, _COLUMNS = 256 * 384, 384  # A tile of this size stays in the processor's cache.


class Tiles:
    """Any kernel. `prepare` turns points into the rows that `block` and `times` take."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def prepare(self, X: Matrix) -> Matrix:
        return X

    def block(self, A: Matrix, B: Matrix) -> Matrix:
        K = require.finite("The kernel matrix", self.kernel(A, B))
        if K.shape != (len(A), len(B)):
            raise ValueError(f"The kernel must return shape {len(A), len(B)}, but it returned {K.shape}.")
        return K

    def times(self, A: Matrix, B: Matrix, weights: Vector) -> Vector:
        """Return K(A, B) @ weights."""
        result = np.zeros(len(A))
        rows = _ENTRIES // max(1, min(len(B), _COLUMNS))
        for j in range(0, len(B), _COLUMNS):
            for i in range(0, len(A), rows):
                tile = self.block(A[i : i + rows], B[j : j + _COLUMNS])
                result[i : i + rows] += tile @ weights[j : j + _COLUMNS]
        return result


class LinearTiles(Tiles):
    """x·z, about the data's centre. As Σaᵢ = 0 that changes only the bias, and it avoids cancellation."""

    def __init__(self, X: Matrix) -> None:
        self.centre = X.mean(axis=0)

    def prepare(self, X: Matrix) -> Matrix:
        return X - self.centre

    def block(self, A: Matrix, B: Matrix) -> Matrix:
        return A @ B.T

    def times(self, A: Matrix, B: Matrix, weights: Vector) -> Vector:
        return A @ (weights @ B)


class GaussianTiles(Tiles):
    """exp(−γ‖x − z‖²) by one matrix product.

    With u = √(2γ)(x − centre), a point's row is (u, −‖u‖²/2, 1). Swap the last two entries of
    another point's row, and the two rows' dot product is the exponent.
    """

    def __init__(self, X: Matrix, gamma: float) -> None:
        self.centre, self.stretch = X.mean(axis=0), np.sqrt(2 * gamma)

    def prepare(self, X: Matrix) -> Matrix:
        rows = np.ones((len(X), X.shape[1] + 2))
        u = np.subtract(X, self.centre, out=rows[:, :-2])
        u *= self.stretch
        rows[:, -2] = -np.einsum("ij,ij->i", u, u) / 2
        return rows

    def block(self, A: Matrix, B: Matrix) -> Matrix:
        swapped = B.T.copy()
        swapped[-2], swapped[-1] = 1.0, B[:, -2]
        exponents = A @ swapped
        largest_terms = -A[:, -2].min() - B[:, -2].min()
        if largest_terms > 1e5:  # The product has cancelled, so subtract properly where points may be close.
            i, j = np.nonzero(exponents > -40 - 1e-12 * largest_terms)
            exponents[i, j] = -sum((a[i] - b[j]) ** 2 for a, b in zip(A.T[:-2], B.T[:-2])) / 2
        flat = exponents.ravel()
        exponential.fastest()(flat)
        return flat.reshape(exponents.shape)
