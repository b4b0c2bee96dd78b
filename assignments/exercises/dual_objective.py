"""The objective of the SVM's dual."""

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._svm import FORBID, Array, State, on_a_line, random_feasible

SECTION = ("07", "The dual objective")

THREE = on_a_line([1, 2, 4], [-1, 1, 1], [0.75, 0.5, 0.25], 1.0)


def call(state: State) -> Call:
    return Call(state.K, state.y, state.alpha)


def feasible(rng: Generator) -> Call:
    return call(random_feasible(rng))


def unbalanced(rng: Generator) -> Call:
    K, y, _, _ = random_feasible(rng)
    return Call(K + np.eye(len(y)), y, rng.uniform(0, 2, len(y)).round(2))


exercise = Exercise(
    oc.dual_objective,
    [
        Check(
            "is right for feasible multipliers",
            2,
            [call(THREE), call(on_a_line([1, 1], [-1, 1], [1, 1], 1.0))],
            feasible,
        ),
        Check(
            "is right when Σ αᵢyᵢ is not 0",
            1,
            [Call(THREE.K, THREE.y, np.array(alpha)) for alpha in ([0.5, 2.0, 0.25], [1.5, -0.5, 0.25])],
            unbalanced,
        ),
        Check("leaves its arguments unchanged", 1, [call(THREE)], feasible, count=2, unchanged=True),
    ],
    forbid=FORBID,
)


def quadratic_form(K: Array, u: Array) -> float:
    return float(u @ K @ u)


@exercise.mistake(
    "Your quadratic term is the same whatever the labels. It stands for ‖w‖²: what is w, in terms of α?",
    *SECTION,
)
def forgets_the_labels(K: Array, y: Array, alpha: Array) -> float:
    return alpha.sum() - quadratic_form(K, alpha) / 2


@exercise.mistake("Your quadratic term is twice too large. What stands in front of ‖w‖²?", *SECTION)
def forgets_the_half(K: Array, y: Array, alpha: Array) -> float:
    return alpha.sum() - quadratic_form(K, alpha * y)


@exercise.mistake(
    "You return −q, the form that a minimiser wants. Is this course's dual minimised or maximised?", *SECTION
)
def negated(K: Array, y: Array, alpha: Array) -> float:
    return -oc.dual_objective(K, y, alpha)


@exercise.mistake(
    "You add the quadratic term, so your dual is convex. What shape must every dual function have?", *SECTION
)
def adds_the_quadratic(K: Array, y: Array, alpha: Array) -> float:
    return alpha.sum() + quadratic_form(K, alpha * y) / 2


@exercise.mistake(
    "Your linear term is Σ αᵢyᵢ, which is 0 for every feasible α. In which term do the labels belong?",
    *SECTION,
)
def labels_in_the_linear_term(K: Array, y: Array, alpha: Array) -> float:
    return float(alpha @ y) - quadratic_form(K, alpha * y) / 2


@exercise.mistake("You use only the diagonal of K. Over which pairs (i, j) does the sum run?", *SECTION)
def diagonal_only(K: Array, y: Array, alpha: Array) -> float:
    return alpha.sum() - alpha**2 @ K.diagonal() / 2


@exercise.mistake(
    "You count each pair of different points once. How often does Kᵢⱼ appear when ‖w‖² is expanded?", *SECTION
)
def one_triangle(K: Array, y: Array, alpha: Array) -> float:
    return alpha.sum() - quadratic_form(np.triu(K), alpha * y) / 2


@exercise.mistake(
    "You build w from the rows of K, as if they were the points. K already holds their dot products. "
    "What is w·w in terms of those?",
    *SECTION,
)
def rows_as_points(K: Array, y: Array, alpha: Array) -> float:
    return alpha.sum() - quadratic_form(K @ K, alpha * y) / 2


@exercise.mistake(
    "An array of the caller's is different after your call. Does an operator such as `*=` make a new one?",
    "03",
    "Recording the path",
)
def overwrites_alpha(K: Array, y: Array, alpha: Array) -> float:
    total = alpha.sum()
    alpha *= y
    return total - quadratic_form(K, alpha) / 2


@exercise.alternative
def over_the_lower_triangle(K: Array, y: Array, alpha: Array) -> float:
    total = 0.0
    for i, a in enumerate(alpha):
        total += a - a * a * K[i][i] / 2
        for j in range(i):
            total -= a * alpha[j] * y[i] * y[j] * K[i][j]
    return total
