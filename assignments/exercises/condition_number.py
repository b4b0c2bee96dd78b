"""The condition number of a positive definite matrix."""

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._paths import Array, positive_definite


def matrix(rows: object) -> Call:
    return Call(np.array(rows, float))


def diagonal(rng: Generator) -> Call:
    return Call(np.diag((10 ** rng.uniform(-2, 2, rng.integers(2, 6))).round(3)))


def rotated(rng: Generator) -> Call:
    A = positive_definite(rng, int(rng.integers(2, 7)))
    scale = 10.0 ** rng.integers(-1, 3)
    return Call((A * scale).round(3))


def indefinite(rng: Generator) -> Call:
    """Draw a saddle whose diagonal is positive."""
    A = positive_definite(rng, int(rng.integers(2, 6)))
    A[0, 1] = A[1, 0] = round(A[0, 0] + A[1, 1], 2)
    return Call(A)


def asymmetric(rng: Generator) -> Call:
    A = positive_definite(rng, int(rng.integers(2, 6)))
    A[0, -1] = round(A[0, -1] + rng.uniform(0.1, 0.3), 2)
    return Call(A)


exercise = Exercise(
    oc.condition_number,
    [
        Check(
            "is right for a diagonal matrix",
            2,
            [matrix([[0.1, 0], [0, 4]]), matrix(np.diag([2, 9, 1, 3])), matrix([[5]])],
            diagonal,
            count=3,
        ),
        Check(
            "is right for a valley at any angle",
            4,
            [matrix([[5, 4], [4, 5]]), matrix([[3, -1, 0], [-1, 3, -1], [0, -1, 2]])],
            rotated,
        ),
        Check(
            "refuses a matrix that is not positive definite",
            2,
            [
                matrix([[1, 2], [2, 1]]),
                matrix([[3, 0], [0, 0]]),
                matrix([[-1, 0], [0, -4]]),
                # Its diagonal and its determinant are both positive.
                matrix([[1, 2, 2], [2, 1, 2], [2, 2, 1]]),
            ],
            indefinite,
            count=2,
            raises=True,
        ),
        Check(
            "refuses a matrix that is not symmetric",
            1,
            [matrix([[2, 1], [0, 3]]), matrix([[4, 1, 0], [1, 4, 0], [0, 1, 4]])],
            asymmetric,
            count=2,
            raises=True,
        ),
        Check("leaves A as it was", 1, [matrix([[5, 4], [4, 5]])], rotated, count=1, unchanged=True),
    ],
    forbid=["numpy.linalg._linalg.cond"],
)

SECTION = ("05", "The condition number")


@exercise.mistake("Your κ is one over the right one. Can a condition number be below 1?", *SECTION)
def upside_down(A: Array) -> float:
    return 1 / oc.condition_number(A)


@exercise.mistake(
    "You return √κ, the ratio of a contour's axes. Which two numbers is κ the ratio of?", *SECTION
)
def axis_ratio(A: Array) -> float:
    return oc.condition_number(A) ** 0.5


@exercise.mistake("You return κ². Are the curvatures the eigenvalues, or their squares?", *SECTION)
def squared(A: Array) -> float:
    return oc.condition_number(A) ** 2


@exercise.mistake(
    "You compare the diagonal entries. Turning a valley changes those: which numbers stay the same?", *SECTION
)
def reads_the_diagonal(A: Array) -> float:
    oc.condition_number(A)  # Refuse what the reference refuses.
    return np.diag(A).max() / np.diag(A).min()


UNSORTED = "You divide two eigenvalues, but not always the greatest by the least. Is their order promised?"


@exercise.mistake(UNSORTED, *SECTION)
def assumes_rising_order(A: Array) -> float:
    oc.condition_number(A)  # Refuse what the reference refuses.
    eigenvalues = np.linalg.eigvals(A).real
    return eigenvalues[-1] / eigenvalues[0]


@exercise.mistake(UNSORTED, *SECTION)
def assumes_falling_order(A: Array) -> float:
    return 1 / assumes_rising_order(A)


def eigenvalue_ratio(A: Array, refuse: object) -> float:
    if refuse or not np.allclose(A, A.T):
        raise ValueError("no condition number")
    eigenvalues = np.linalg.eigvalsh(A)
    return eigenvalues[-1] / eigenvalues[0]


@exercise.mistake(
    "You raise no ValueError when an eigenvalue is negative. Has such a quadratic a minimiser?", *SECTION
)
def accepts_negative_eigenvalues(A: Array) -> float:
    return eigenvalue_ratio(A, refuse=False)


@exercise.mistake("You raise no ValueError when the least eigenvalue is 0. What is L/μ then?", *SECTION)
def accepts_a_zero_eigenvalue(A: Array) -> float:
    return eigenvalue_ratio(A, refuse=np.linalg.eigvalsh(A)[0] < 0)


@exercise.mistake(
    "You accept a matrix with a positive diagonal and a negative eigenvalue. "
    "Which numbers decide whether it is positive definite?",
    *SECTION,
)
def tests_only_the_diagonal(A: Array) -> float:
    return eigenvalue_ratio(A, refuse=np.diag(A).min() <= 0)


@exercise.mistake(
    "You accept a matrix with two negative eigenvalues. Does your test look at each eigenvalue, or at "
    "something in which two signs cancel, such as their product?",
    *SECTION,
)
def tests_only_the_determinant(A: Array) -> float:
    return eigenvalue_ratio(A, refuse=np.linalg.det(A) <= 0)


@exercise.mistake(
    "You raise no ValueError for a matrix that is not symmetric. NumPy's eigenvalue routines do not "
    "complain about one. Do you test for it, and is one mismatched pair of entries enough to refuse A?",
    *SECTION,
)
def accepts_an_unsymmetric_matrix(A: Array) -> float:
    return oc.condition_number((A + A.T) / 2)


@exercise.mistake(
    "`A` has changed after the call. Which of your operations work in place?", "03", "Recording the path"
)
def rescales_in_place(A: Array) -> float:
    A /= np.abs(A).max()
    return oc.condition_number(A)


@exercise.alternative
def by_cholesky(A: Array) -> float:
    if (A != A.T).any():
        raise ValueError("not symmetric")
    factor = np.linalg.cholesky(A)  # Its LinAlgError is a ValueError.
    return float(np.linalg.norm(factor, 2) * np.linalg.norm(np.linalg.inv(factor), 2)) ** 2


@exercise.alternative
def by_general_eigenvalues(A: Array) -> float:
    eigenvalues = np.linalg.eigvals(A).real
    least, greatest = min(eigenvalues), max(eigenvalues)
    if least < 1e-10 or np.abs(A - A.T).max() > 1e-10:
        raise ValueError("not symmetric and positive definite")
    return greatest / least
