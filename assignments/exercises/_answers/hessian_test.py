"""Known mistakes in `hessian_test`, and right answers in other styles."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..hessian_test import Found, exercise, hessian_test

HESSIAN = ("02", "The Hessian test")
ROUNDING = ("02", "Rounding is not a violation")


def first_failure(hess: Any, points: Any, fails: Callable[[Any], Any]) -> Found:
    for index, x in enumerate(points):
        H = hess(x)
        if fails(H):
            return index, np.linalg.eigh(H).eigenvectors[:, 0]
    return None


@exercise.mistake(
    "You pass [[1, 2], [2, 1]], and fail a matrix only when its diagonal has a negative entry. That is the "
    "curvature along the axes. What is it along (1, −1)?",
    *HESSIAN,
)
def reads_the_diagonal(hess: Any, points: Any) -> Found:
    return first_failure(hess, points, lambda H: H.diagonal().min() < -1e-9)


@exercise.mistake(
    "You fail a matrix when it has a negative entry. But [[2, −1], [−1, 2]] curves up in every direction. "
    "Which numbers decide that?",
    *HESSIAN,
)
def reads_the_entries(hess: Any, points: Any) -> Found:
    return first_failure(hess, points, lambda H: H.min() < -1e-9)


@exercise.mistake(
    "You pass a matrix with two negative eigenvalues. Does your test look at the smallest eigenvalue, or at "
    "something in which two signs cancel, such as the determinant?",
    *HESSIAN,
)
def reads_the_determinant(hess: Any, points: Any) -> Found:
    return first_failure(hess, points, lambda H: np.linalg.det(H) < -1e-9)


@exercise.mistake(
    "You fail a matrix only when all its eigenvalues are negative. How many directions must curve down to "
    "refute convexity?",
    *HESSIAN,
)
def reads_the_largest_eigenvalue(hess: Any, points: Any) -> Found:
    return first_failure(hess, points, lambda H: np.linalg.eigvalsh(H)[-1] < -1e-9)


@exercise.mistake(
    "You fail an eigenvalue of exactly 0. A plane has no other kind, and it is convex. Does your test leave "
    "room at 0, and just below it?",
    *HESSIAN,
)
def refuses_flat_directions(hess: Any, points: Any) -> Found:
    return first_failure(hess, points, lambda H: np.linalg.eigvalsh(H)[0] <= 0)


@exercise.mistake(
    "You fail an eigenvalue of −10⁻¹². A computed zero can land on either side of 0. How far below 0 must an "
    "eigenvalue be to count?",
    *ROUNDING,
)
def no_tolerance(hess: Any, points: Any) -> Found:
    return first_failure(hess, points, lambda H: np.linalg.eigvalsh(H)[0] < 0)


@exercise.mistake("You pass an eigenvalue of −10⁻⁷. What do you compare it with?", *ROUNDING)
def tolerance_too_large(hess: Any, points: Any) -> Found:
    return first_failure(hess, points, lambda H: np.linalg.eigvalsh(H)[0] < -1e-6)


@exercise.mistake(
    "You return None whenever the first point passes. Does one good point say anything about the others?",
    *HESSIAN,
)
def stops_at_the_first_point(hess: Any, points: Any) -> Found:
    return hessian_test(hess, points[:1])


@exercise.mistake(
    "The point that you return does fail, but so does an earlier one. When can the search stop?", *HESSIAN
)
def returns_the_worst_point(hess: Any, points: Any) -> Found:
    worst = int(np.argmin([np.linalg.eigvalsh(hess(x))[0] for x in points]))
    found = hessian_test(hess, points[[worst]])
    if found is None:
        return None
    _, direction = found
    return worst, direction


@exercise.mistake(
    "The point that you return does fail, but so does an earlier one. Does a later failure replace the one "
    "that you found first?",
    *HESSIAN,
)
def returns_the_last_point(hess: Any, points: Any) -> Found:
    found = hessian_test(hess, points[::-1])
    if found is None:
        return None
    index_from_the_end, direction = found
    return len(points) - 1 - index_from_the_end, direction


@exercise.mistake(
    "Your direction has length 1, but it is not an eigenvector of the Hessian at that point. Do you take it "
    "from that matrix's eigenvectors, and does NumPy return those as rows or as columns?",
    *HESSIAN,
)
def takes_a_row(hess: Any, points: Any) -> Found:
    found = hessian_test(hess, points)
    if found is None:
        return None
    index, _ = found
    return index, np.linalg.eigh(hess(points[index])).eigenvectors[0]


@exercise.mistake(
    "Your direction is an eigenvector, but not that of the smallest eigenvalue. Which eigenvalue do you "
    "pick, and is its vector still in the same position? `eigh` sorts them, and `eig` does not.",
    *HESSIAN,
)
def takes_another_eigenvector(hess: Any, points: Any) -> Found:
    found = hessian_test(hess, points)
    if found is None:
        return None
    index, _ = found
    return index, np.linalg.eigh(hess(points[index])).eigenvectors[:, -1]


@exercise.mistake(
    "When two eigenvalues are negative, you return an eigenvector of the wrong one. Which is the smaller?",
    *HESSIAN,
)
def takes_any_negative_eigenvalue(hess: Any, points: Any) -> Found:
    found = hessian_test(hess, points)
    if found is None:
        return None
    index, _ = found
    values, vectors = np.linalg.eig(hess(points[index]))
    first_negative = np.argmax(values.real < -1e-9)
    return index, vectors.real[:, first_negative]


@exercise.alternative
def unsorted_and_all_at_once(hess: Any, points: Any) -> Any:
    values, vectors = np.linalg.eig(np.array([hess(x) for x in points]))
    failing = np.flatnonzero(values.real.min(axis=1) < -1e-9 * np.abs(values).max(axis=1))
    if failing.size == 0:
        return None
    index = failing[0]
    direction = -vectors[index, :, values[index].argmin()]
    return [index, list(direction)]


@exercise.alternative
def by_cholesky(hess: Any, points: Any) -> Found:
    for index in range(len(points)):
        H = hess(points[index].tolist())
        try:
            np.linalg.cholesky(H + 1e-9 * np.eye(len(H)))
        except np.linalg.LinAlgError:
            # The least eigenvalue of H becomes the greatest singular value.
            reflected = np.abs(H).sum() * np.eye(len(H)) - H
            return index, np.linalg.svd(reflected).Vh[0]
    return None
