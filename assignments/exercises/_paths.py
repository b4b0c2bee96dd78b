"""What the exercises on paths share: problems to walk on, and how a path is judged and drawn."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from optgrade.authoring import Function

Array = NDArray[np.float64]
Gradient = Callable[[Array], Array]

BOWL = Function("lambda x: (x[0] - 20)**2 / 20 + 2 * x[1]**2")
BOWL_GRAD = Function("lambda x: np.array([(x[0] - 20) / 10, 4 * x[1]])")
SQUARE = Function("lambda x: x @ x")
SQUARE_GRAD = Function("lambda x: 2 * x")


def positive_definite(rng: Generator, n: int) -> Array:
    """Draw an exactly symmetric matrix, with eigenvalues between about 0.5 and 4."""
    rotation = np.linalg.qr(rng.normal(size=(n, n))).Q
    A = rotation @ np.diag(rng.uniform(0.5, 4, n)) @ rotation.T
    return ((A + A.T) / 2).round(2)


def convex_problem(rng: Generator) -> tuple[Function, Function, Array]:
    """Draw f, its gradient and a start. f is convex but not quadratic, and L is below 5.1."""
    n = int(rng.integers(2, 6))
    A = positive_definite(rng, n)
    b = rng.uniform(-1, 1, n).round(2)
    f = Function("lambda x: x @ A @ x / 2 + b @ x + np.sqrt(1 + x @ x)", A=A, b=b)
    grad = Function("lambda x: A @ x + b + x / np.sqrt(1 + x @ x)", A=A, b=b)
    x0 = (rng.choice([-1, 1], n) * rng.uniform(3, 9, n)).round(2)
    return f, grad, x0


def as_integers(rng: Generator, x0: Array) -> Any:
    """Truncate x0, and return it as an array of integers or as a list of them."""
    integers = x0.astype(int)
    return integers if rng.random() < 0.5 else integers.tolist()


def same_path(got: Any, expected: Any, given: Any) -> str | None:
    """Compare every row, or only the last if the case says so: a slip in the record then costs once."""
    if got is None:
        return "It returned None. Is a `return` missing?"
    path = np.array(got, float)
    only_end = hasattr(given, "only_end")
    wrong_width = path.shape[1:] != expected.shape[1:]
    if wrong_width or (not only_end and len(path) != len(expected)):
        return f"The result has shape {path.shape}, not {expected.shape}."
    allowed = 1e-7 * np.abs(expected).max()
    if only_end:
        right = np.abs(path[-1] - expected[-1]).max() <= allowed
        return None if right else f"The last row is not the point after {given.steps} steps."
    right = np.abs(path - expected).max(axis=1) <= allowed
    return None if right.all() else f"The first wrong row is row {right.argmin()}."


def on_contours(value: Any, given: Any) -> dict[str, Any]:
    """Draw a path in the plane, or the path of a pair (points, status), over the contours of f."""
    has_status = isinstance(value[-1], str)
    path = np.array(value[0] if has_status else value, float)
    if path.shape[1:] != (2,):
        return {}
    low, high = path.min(axis=0), path.max(axis=0)
    margin = (high - low).max() / 2
    if margin == 0:
        margin = 1.0
    xs, ys = np.linspace(low - margin, high + margin, 40).T
    heights = [[given.f(np.array([x1, x2])) for x1 in xs] for x2 in ys]
    return {"path": path, "xs": xs, "ys": ys, "heights": heights}
