"""What the kernel exercises share."""

from typing import Any

from numpy.random import Generator


def two_sets(rng: Generator, reach: float = 1.0) -> tuple[Any, Any]:
    """Draw two sets of points, with different numbers of rows."""
    rows_of_X, rows_of_Z = rng.choice([1, 2, 3, 4, 5], 2, replace=False)
    columns = rng.integers(2, 5)
    X = rng.uniform(-reach, reach, (rows_of_X, columns)).round(1)
    Z = rng.uniform(-reach, reach, (rows_of_Z, columns)).round(1)
    return X, Z
