"""Known mistakes in `is_psd`, and right answers in other styles."""

from typing import Any

import numpy as np

import optcourse as oc

from ..is_psd import exercise

PSD = ("09", "Positive semidefinite matrices")
TESTING = ("09", "Testing a Gram matrix")


def symmetric(K: Any) -> bool:
    return np.array_equal(K, K.T)


def spectrum(K: Any) -> tuple[float, float]:
    """Return the smallest eigenvalue, and the largest in size."""
    eigenvalues = np.linalg.eigvalsh(K)
    return eigenvalues[0], np.abs(eigenvalues).max()


@exercise.mistake(
    "You accept a matrix that is not symmetric. Can K(x, z) differ from K(z, x), and does anything in your "
    "code notice when it does?",
    *TESTING,
)
def never_tests_symmetry(K: Any, tol: float = 1e-10) -> bool:
    return oc.is_psd((K + K.T) / 2, tol)


@exercise.mistake(
    "You reject even the zero matrix. Semidefinite allows an eigenvalue of 0, and equality with the "
    "threshold passes. Is your comparison strict, or do you divide by 0?",
    *TESTING,
)
def strict_comparison(K: Any, tol: float = 1e-10) -> bool:
    least, size = spectrum(K)
    return symmetric(K) and least > -tol * size


@exercise.mistake(
    "You accept only matrices whose eigenvalues are all positive. Two equal points give a Gram matrix two "
    "equal rows. What is its smallest eigenvalue, and does your test leave room for that, and a little "
    "below?",
    *TESTING,
)
def wants_a_definite_matrix(K: Any, tol: float = 1e-10) -> bool:
    least, size = spectrum(K)
    return symmetric(K) and least > tol * size


@exercise.mistake(
    "You reject even tiny negative eigenvalues. A computed zero can land on either side of 0. Does `tol` "
    "put your threshold below 0, and which eigenvalue sets how far?",
    *TESTING,
)
def no_tolerance(K: Any, tol: float = 1e-10) -> bool:
    return oc.is_psd(K, 0)


@exercise.mistake(
    "Your verdict changes when K is multiplied by a positive number. Rounding errors grow with the matrix. "
    "Does your threshold?",
    *TESTING,
)
def absolute_tolerance(K: Any, tol: float = 1e-10) -> bool:
    least, _ = spectrum(K)
    return symmetric(K) and least >= -tol


@exercise.mistake(
    "You are right with the default `tol`, but a larger one changes nothing. Does your threshold use the "
    "argument?",
    *TESTING,
)
def ignores_tol(K: Any, tol: float = 1e-10) -> bool:
    return oc.is_psd(K)


@exercise.mistake(
    "Your threshold is too generous when several eigenvalues are large, as if it used them all. "
    "A trace does, and so does `np.linalg.norm(K)`. Which single eigenvalue should scale `tol`?",
    *TESTING,
)
def scales_by_all_the_eigenvalues(K: Any, tol: float = 1e-10) -> bool:
    least, _ = spectrum(K)
    return symmetric(K) and least >= -tol * np.linalg.norm(K)


@exercise.mistake(
    "You accept [[1, 2], [2, 1]] and reject [[2, −1], [−1, 2]], as the signs of the entries suggest. What is "
    "uᵀKu for each, with u = (1, −1)?",
    *PSD,
)
def reads_the_entries(K: Any, tol: float = 1e-10) -> bool:
    return symmetric(K) and K.min() >= 0


@exercise.mistake(
    "You accept any symmetric matrix with one eigenvalue that is not negative. How many must pass?", *PSD
)
def reads_the_largest_eigenvalue(K: Any, tol: float = 1e-10) -> bool:
    _, size = spectrum(K)
    greatest = np.linalg.eigvalsh(K)[-1]
    return symmetric(K) and greatest >= -tol * size


@exercise.mistake(
    "The caller's matrix is different after your call. Which of your operations work in place, as `/=` does?",
    "03",
    "Recording the path",
)
def rescales_in_place(K: Any, tol: float = 1e-10) -> bool:
    verdict = oc.is_psd(K, tol)
    if K.any():
        K /= np.abs(K).max()
    return verdict


@exercise.alternative
def by_cholesky(K: Any, tol: float = 1e-10) -> bool:
    if not K.any():
        return True
    try:
        np.linalg.cholesky(K + tol * np.linalg.norm(K, 2) * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return False
    return (K == K.T).all()


@exercise.alternative
def by_general_eigenvalues(K: Any, tol: float = 1e-10) -> bool:
    if any(abs(K[i, j] - K[j, i]) > 1e-9 for i in range(len(K)) for j in range(i)):
        return False
    eigenvalues = np.linalg.eigvals(K).real
    return not any(e + tol * max(map(abs, eigenvalues)) < 0 for e in eigenvalues)
