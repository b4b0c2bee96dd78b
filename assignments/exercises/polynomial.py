"""The polynomial kernel."""

from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._in_turn import Draw, in_turn
from ._kernels import two_sets

POLYNOMIAL = ("09", "The polynomial kernel")

PAIR = np.array([[1.0, 2.0], [0.0, -1.0]])
OTHERS = np.array([[3.0, 1.0], [-2.0, 0.0]])


def with_settings(rng: Generator) -> Call:
    gamma, coef0 = rng.uniform([0.2, 1.2], [0.9, 3]).round(2).tolist()
    X = np.vstack(two_sets(rng, 2))
    return Call(X, X, degree=int(rng.choice([2, 4, 5])), gamma=gamma, coef0=coef0)


def with_invalid(name: str, values: list[float]) -> Draw:
    def draw(rng: Generator) -> Call:
        call = with_settings(rng)
        call.kwargs[name] = values[rng.integers(len(values))]
        return call

    return draw


exercise = Exercise(
    oc.polynomial,
    [
        Check(
            "is right with the default settings",
            2,
            [Call(PAIR, OTHERS), Call(np.array([[2.0]]), np.array([[1.0], [-1.0], [0.5]]))],
            lambda rng: Call(*two_sets(rng, 2)),
            count=3,
        ),
        Check(
            "honours degree, gamma and coef0",
            2,
            [
                Call(OTHERS, OTHERS, degree=2, gamma=0.5, coef0=3.0),
                Call(OTHERS, OTHERS, degree=1, gamma=2.0, coef0=0.0),
            ],
            with_settings,
        ),
        Check(
            "refuses settings outside their range",
            1,
            [
                Call(PAIR, PAIR, degree=0),
                Call(PAIR, PAIR, degree=2.5),
                Call(PAIR, PAIR, gamma=0.0),
                Call(PAIR, PAIR, gamma=-1.0),
                Call(PAIR, PAIR, coef0=-0.5),
            ],
            in_turn(
                with_invalid("degree", [-2, -1, 0]),
                with_invalid("degree", [1.5, 3.25, 4.5]),
                with_invalid("gamma", [-2.0, -0.5, -0.1]),
                with_invalid("coef0", [-2.0, -1.0, -0.1]),
            ),
            count=4,
            raises=True,
        ),
        Check(
            "leaves X and Z as they were",
            1,
            [Call(PAIR, OTHERS, gamma=0.5)],
            with_settings,
            count=1,
            unchanged=True,
        ),
    ],
    forbid=["optcourse.svm"],
)


def checked_dot_products(X: Any, Z: Any, degree: int, gamma: float, coef0: float) -> Any:
    if degree < 1 or degree % 1 != 0 or gamma <= 0 or coef0 < 0:
        raise ValueError("a setting is outside its range")
    return X @ Z.T


@exercise.mistake(
    "You are right only when γ = 1: your γ scales `coef0` too. What should it multiply?", *POLYNOMIAL
)
def gamma_scales_the_constant(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    return (gamma * (checked_dot_products(X, Z, degree, gamma, coef0) + coef0)) ** degree


@exercise.mistake(
    "You are right only when γ = 1: your γ multiplies the finished power. What should it multiply?",
    *POLYNOMIAL,
)
def gamma_outside_the_power(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    return gamma * (checked_dot_products(X, Z, degree, gamma, coef0) + coef0) ** degree


@exercise.mistake(
    "You add `coef0` after the power, so terms of lower degree never appear. What is raised to the power?",
    *POLYNOMIAL,
)
def constant_outside_the_power(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    return (gamma * checked_dot_products(X, Z, degree, gamma, coef0)) ** degree + coef0


@exercise.mistake("Your result does not change with γ. Where does it enter the formula?", *POLYNOMIAL)
def ignores_gamma(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    return (checked_dot_products(X, Z, degree, gamma, coef0) + coef0) ** degree


@exercise.mistake("You add 1 whatever `coef0` is. Is 1 the constant, or only its default?", *POLYNOMIAL)
def always_adds_one(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    return (gamma * checked_dot_products(X, Z, degree, gamma, coef0) + 1) ** degree


@exercise.mistake(
    "You take a power of the whole matrix. Should the entry for x and z depend on any other point?",
    *POLYNOMIAL,
)
def matrix_power(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    return np.linalg.matrix_power(gamma * checked_dot_products(X, Z, degree, gamma, coef0) + coef0, degree)


@exercise.mistake(
    "Your matrix is the transpose of the one wanted. Which set do its rows follow?", *POLYNOMIAL
)
def transposed(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    return oc.polynomial(Z, X, degree, gamma, coef0)


@exercise.mistake(
    "A degree of 2.5 raises no `ValueError`. What is that power of a negative number?", *POLYNOMIAL
)
def accepts_a_fractional_degree(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    return (gamma * checked_dot_products(X, Z, int(degree), gamma, coef0) + coef0) ** degree


@exercise.mistake(
    "A negative `coef0` raises no `ValueError`. With degree 1, what would K(0, 0) be, and can a squared "
    "length have that sign?",
    *POLYNOMIAL,
)
def accepts_a_negative_constant(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    return (gamma * checked_dot_products(X, Z, degree, gamma, abs(coef0)) + coef0) ** degree


@exercise.mistake(
    "The caller's points differ after your call. Which of your operations work in place, as `*=` does?",
    "03",
    "Recording the path",
)
def scales_x_in_place(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    K = oc.polynomial(X, Z, degree, gamma, coef0)
    X *= gamma
    return K


@exercise.alternative
def with_an_extra_feature(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    if not (isinstance(degree, int) and degree > 0 and gamma > 0 and coef0 >= 0):
        raise ValueError(degree, gamma, coef0)
    X, Z = (np.c_[gamma**0.5 * points, np.full(len(points), coef0**0.5)] for points in (X, Z))
    return np.prod([np.einsum("ik,jk->ij", X, Z)] * degree, axis=0)


@exercise.alternative
def pair_by_pair(X: Any, Z: Any, degree: int = 3, gamma: float = 1, coef0: float = 1) -> Any:
    if degree != round(degree) or min(degree, gamma) <= 0 or coef0 < 0:
        raise ValueError(degree, gamma, coef0)
    return [[pow(coef0 + sum(gamma * x * z), degree) for z in Z] for x in X]
