"""The first point at which the Hessian has a negative eigenvalue, and the direction that shows it."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

from ._in_turn import in_turn

Found = tuple[int, Any] | None


def hessian_test(hess: Any, points: Any) -> Found:
    for index, x in enumerate(points):
        eigenvalues, eigenvectors = np.linalg.eigh(hess(x))
        if eigenvalues[0] < -1e-9:
            return index, eigenvectors[:, 0]
    return None


def accept(got: Any, expected: Any, given: Any) -> str | None:
    if got is None:
        if expected is None:
            return None
        return f"It returned None, but the test fails at points[{expected[0]}]."
    index, direction = got
    if expected is None:
        return "No eigenvalue here is below −1e-9, so it should return None."
    expected_index, expected_direction = expected
    if np.asarray(index).item() != expected_index:
        return f"The first point that fails has index {expected_index}."
    if not hasattr(given, "with_direction"):
        return None
    d = np.reshape(direction, expected_direction.shape)
    error = min(np.abs(d - expected_direction).max(), np.abs(d + expected_direction).max())
    if error <= 1e-6:
        return None
    return "The index is right, but the direction is not the expected one, or its negative."


def symptom(got: Any, expected: Any, given: Any) -> Any:
    if got is None:
        return "nothing found"
    if expected is None or got[0] != expected[0]:
        return got[0]
    d = np.ravel(got[1])
    H = given.hess(given.points[expected[0]])
    if not np.isclose(d @ d, 1):
        return "not of length 1"
    if np.allclose(H @ d, (d @ H @ d) * d):
        return "another eigenvector"
    return "not an eigenvector"


def symmetric(rng: Generator, size: int, diagonal: float) -> Any:
    upper = np.triu(rng.uniform(1, 3, (size, size)) * rng.choice([-1, 1], (size, size)), 1)
    return (upper + upper.T + diagonal * np.eye(size)).round(1)


def coupled(rng: Generator, size: int, fails: bool = True) -> Call:
    """Draw Hessians with a positive diagonal, and eigenvalues that are clear of zero and of each other."""
    diagonal = 3 if fails else 2 * size
    while True:
        hess = Function("lambda x: A + np.diag(x)", A=symmetric(rng, size, diagonal))
        points = rng.uniform(-2.5, 2.5, (4, size)).round(1)
        spectra = np.linalg.eigvalsh([hess(x) for x in points])
        well_separated = np.abs(spectra).min() > 0.05 and np.diff(spectra).min() > 0.05
        some_negative = spectra.min() < 0
        if well_separated and some_negative == fails:
            return Call(hess, points)


def for_the_direction(rng: Generator) -> Call:
    """Draw until the first eigenvector that `eig` lists is not the one wanted, as it can be by luck."""
    while True:
        call = coupled(rng, 3)
        hess, points = call.args
        found = hessian_test(hess, points)
        if found is None:
            continue
        index, _ = found
        if np.linalg.eigvals(hess(points[index])).argmin() != 0:
            return call.noting(with_direction=True)


def separable(rng: Generator, fails: bool = True) -> Call:
    """Draw diagonal Hessians. One coordinate is bad at two of the points, and worse at the second."""
    size = rng.integers(1, 4)
    edge = round(rng.uniform(-2, 2), 1)
    points = edge + rng.uniform(0.5, 3, (6, size))
    if fails:
        rows = np.sort(rng.choice(6, 2, replace=False))
        points[rows, rng.integers(size)] = edge - rng.uniform([0.2, 1.5], [1, 3])
    return Call(Function("lambda x: np.diag(x - edge)", edge=edge), points.round(1))


def nearly_singular(rng: Generator, shift: str) -> Call:
    """Draw the Hessians of exp(a·x), which have rank 1, less a small multiple of the identity."""
    a = (rng.uniform(0.5, 1, 3) * rng.choice([-1, 1], 3)).round(1)
    hess = Function(f"lambda x: np.exp(a @ x) * np.outer(a, a) - {shift} * np.eye(3)", a=a)
    return Call(hess, rng.uniform(-0.5, 0.5, (3, 3)).round(1))


def constant_hessian(*rows: list[float]) -> Call:
    return Call(Function("lambda x: A", A=np.array(rows, float)), np.zeros((1, len(rows))))


DOUBLE_WELL = Function("lambda x: np.diag([12 * x[0]**2 - 4, 2])")

exercise = Exercise(
    hessian_test,
    [
        Check(
            "finds the first point that fails",
            2,
            [
                Call(DOUBLE_WELL, np.array([[1.0, 0.0], [0.5, 0.0], [0.0, 0.0], [-0.4, 1.0]])),
                Call(DOUBLE_WELL, np.array([[1.0, 0.0], [-2.0, 3.0]])),
                Call(Function("lambda x: np.array([[6 * x[0]]])"), np.array([[-1.0], [2.0]])),
            ],
            in_turn(separable, separable, lambda rng: separable(rng, fails=False)),
            count=3,
        ),
        Check(
            "judges the whole matrix",
            2,
            [
                constant_hessian([1, 2], [2, 1]),
                constant_hessian([2, -1], [-1, 2]),
                constant_hessian([-2, 1], [1, -2]),
            ],
            in_turn(
                lambda rng: coupled(rng, 2),
                lambda rng: coupled(rng, 4),
                lambda rng: coupled(rng, 3, fails=False),
            ),
            count=3,
        ),
        Check(
            "keeps to the tolerance, and lets flat directions pass",
            1,
            [
                constant_hessian([1, 0], [0, 0]),
                constant_hessian([1, 0], [0, -1e-12]),
                constant_hessian([1, 0], [0, -1e-7]),
            ],
            in_turn(lambda rng: nearly_singular(rng, "1e-12"), lambda rng: nearly_singular(rng, "1e-7")),
            count=2,
        ),
        Check(
            "gives the direction of least curvature",
            2,
            [
                constant_hessian([4, 1, 2], [1, 1, 3], [2, 3, 2]).noting(with_direction=True),
                constant_hessian([5, -1, 0], [-1, 2, 3], [0, 3, 1]).noting(with_direction=True),
                # Two eigenvalues are negative, and `eig` lists the greater one first.
                constant_hessian([-1, 0, 0], [0, -3, 0], [0, 0, 5]).noting(with_direction=True),
            ],
            for_the_direction,
            count=3,
        ),
    ],
    accept=accept,
    symptom=symptom,
    forbid=[oc.find_hessian_violation, oc.is_psd],
)

# This registers the known mistakes and the alternatives.
import_module("._answers.hessian_test", __package__)
