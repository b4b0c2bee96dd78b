"""The Gaussian kernel."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._in_turn import in_turn
from ._kernels import two_sets

GAUSSIAN = ("09", "The Gaussian kernel")

LINE = np.array([[0.0], [2.0]])
TRIANGLE = np.array([[0.0, 0.0], [1.0, -1.0], [1.0, 2.0]])


def draw_gamma(rng: Generator) -> float:
    return round(rng.uniform(0.2, 1.8), 2)


def with_itself(rng: Generator) -> Call:
    X = rng.uniform(-1, 1, (rng.integers(3, 6), rng.integers(1, 5))).round(1)
    return Call(X, X, draw_gamma(rng))


def with_others(rng: Generator) -> Call:
    X, Z = two_sets(rng)
    return Call(X, Z, draw_gamma(rng))


def negative_gamma(rng: Generator) -> Call:
    X, Z = two_sets(rng)
    return Call(X, Z, -draw_gamma(rng))


def zero_gamma(rng: Generator) -> Call:
    X, Z = two_sets(rng)
    return Call(X, Z, 0.0)


def far_away(rng: Generator) -> Call:
    X = rng.integers(10**8, 2 * 10**8, 2) + rng.uniform(-1, 1, (5, 2)).round(1)
    return Call(X, X, draw_gamma(rng)).noting(far=True)


def symptom(got: Any, expected: Any, given: Any) -> Any:
    # What cancellation leaves behind depends on the order of the arithmetic.
    return np.shape(got) if hasattr(given, "far") else got


exercise = Exercise(
    oc.rbf,
    [
        Check(
            "gives the Gram matrix of one set",
            2,
            [Call(LINE, LINE, 0.5), Call(TRIANGLE, TRIANGLE, 0.2)],
            with_itself,
            count=4,
        ),
        Check(
            "has a row for each x and a column for each z",
            2,
            [Call(np.array([[0.0, 1.0], [2.0, 1.0]]), TRIANGLE, 0.3), Call(np.array([[0.5]]), LINE, 2.0)],
            with_others,
            count=4,
        ),
        Check(
            "stays accurate far from the origin",
            2,
            [
                Call(np.array([[1e8]]), np.array([[1e8 + 1]]), 1.0).noting(far=True),
                Call(TRIANGLE + 1e8, TRIANGLE + 1e8, 0.2).noting(far=True),
            ],
            far_away,
            count=3,
        ),
        Check(
            "refuses a gamma that is not positive",
            1,
            [Call(LINE, LINE, -1.0), Call(LINE, LINE, 0.0)],
            in_turn(negative_gamma, zero_gamma),
            count=2,
            raises=True,
        ),
        Check(
            "leaves X and Z as they were",
            1,
            [Call(LINE, LINE + 1, 0.5)],
            far_away,
            count=1,
            unchanged=True,
        ),
    ],
    rtol=0,
    atol=1e-6,
    symptom=symptom,
    forbid=["optcourse.svm"],
)


def differences(X: Any, Z: Any, gamma: float) -> Any:
    if gamma <= 0:
        raise ValueError("gamma must be positive")
    return X[:, None] - Z


@exercise.mistake(
    "At distance 2 with γ = 0.5 you give 0.368, which is e⁻¹, and not e⁻². Which power of the distance is in "
    "the exponent?",
    *GAUSSIAN,
)
def distance_not_squared(X: Any, Z: Any, gamma: float) -> Any:
    return np.exp(-gamma * np.linalg.norm(differences(X, Z, gamma), axis=2))


@exercise.mistake(
    "Your kernel is exp(−‖x − z‖² / 2γ²), which treats γ as a width. Should a larger γ make the bump wider "
    "or narrower?",
    *GAUSSIAN,
)
def gamma_as_a_width(X: Any, Z: Any, gamma: float) -> Any:
    return np.exp(-(differences(X, Z, gamma) ** 2).sum(axis=2) / (2 * gamma**2))


@exercise.mistake(
    "Your exponent is half of what it should be. The normal density has a ½ there. Does this kernel?",
    *GAUSSIAN,
)
def halves_the_exponent(X: Any, Z: Any, gamma: float) -> Any:
    return oc.rbf(X, Z, gamma / 2)


@exercise.mistake(
    "Your values grow as the points part. They should fall from 1 towards 0. What is the exponent's sign?",
    *GAUSSIAN,
)
def loses_the_minus(X: Any, Z: Any, gamma: float) -> Any:
    return np.exp(gamma * (differences(X, Z, gamma) ** 2).sum(axis=2))


@exercise.mistake(
    "You are right for one feature, but (0, 0) and (1, −1) come out as the same point. Which comes first in "
    "‖x − z‖², the sum or the square?",
    *GAUSSIAN,
)
def squares_the_sum(X: Any, Z: Any, gamma: float) -> Any:
    return np.exp(-gamma * differences(X, Z, gamma).sum(axis=2) ** 2)


@exercise.mistake(
    "You are right near the origin and wrong far from it, where the distances are the same. A float keeps "
    "about 16 digits, and a `float32` about 7. How large are the numbers that you subtract?",
    "09",
    "Far from the origin",
)
def expands_the_square(X: Any, Z: Any, gamma: float) -> Any:
    differences(X, Z, gamma)  # Refuse what the reference refuses.
    return np.exp(-gamma * ((X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1) - 2 * X @ Z.T))


@exercise.mistake("Your matrix is the transpose of the one wanted. Which set do its rows follow?", *GAUSSIAN)
def transposed(X: Any, Z: Any, gamma: float) -> Any:
    return oc.rbf(Z, X, gamma)


@exercise.mistake(
    "A γ that is not positive raises no `ValueError`. What does the kernel say about two points when γ = 0?",
    *GAUSSIAN,
)
def accepts_a_gamma_of_zero(X: Any, Z: Any, gamma: float) -> Any:
    if gamma == 0:
        return np.ones((len(X), len(Z)))
    return oc.rbf(X, Z, gamma)


@exercise.mistake(
    "The caller's points have moved after your call. Which of your operations work in place, as `-=` does?",
    "03",
    "Recording the path",
)
def centres_in_place(X: Any, Z: Any, gamma: float) -> Any:
    centre = X.mean(axis=0)
    X -= centre
    Z -= centre
    return oc.rbf(X, Z, gamma)


@exercise.alternative
def pair_by_pair(X: Any, Z: Any, gamma: float) -> Any:
    if not gamma > 0:
        raise ValueError(gamma)
    root = math.sqrt(gamma)
    return [[math.exp(-(math.dist(root * x, root * z) ** 2)) for z in Z] for x in X]


@exercise.alternative
def centred_then_expanded(X: Any, Z: Any, gamma: float) -> Any:
    if gamma <= 0:
        raise ValueError(gamma)
    X, Z = X - X[0], Z - X[0]
    return np.exp(gamma * (2 * X @ Z.T - np.add.outer((X * X).sum(axis=1), (Z * Z).sum(axis=1))))
