"""The soft-margin objective."""

import math

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._svm import FORBID, Array, draw_C

SECTION = ("07", "The primal objective")

W = np.array([1.0, -2.0])
POINTS = np.array([[3.0, 0.0], [1.0, 0.5], [0.0, 2.0], [2.0, 1.0], [1.0, 1.0]])
LABELS = np.array([1.0, 1.0, -1.0, -1.0, 1.0])


def classifier(rng: Generator) -> tuple[Array, float, Array]:
    """Draw w, b and points, until two or more lie clear of the street."""
    while True:
        features = rng.integers(1, 5)
        w = rng.uniform(-2, 2, features).round(1)
        b = round(rng.uniform(-2, 2), 1)
        X = rng.uniform(-3, 3, (rng.integers(4, 9), features)).round(1)
        beyond_the_margin = abs(X @ w + b) > 1.05
        if w.any() and b != 0 and beyond_the_margin.sum() >= 2:
            return w, b, X


def no_slack(rng: Generator) -> Call:
    w, b, X = classifier(rng)
    X = X[abs(X @ w + b) > 1.05]
    return Call(w, b, X, np.sign(X @ w + b), draw_C(rng))


def slack_at_one(rng: Generator) -> Call:
    w, b, X = classifier(rng)
    return Call(w, b, X, rng.choice([-1.0, 1.0], len(X)), 1.0)


def slack_at_any_C(rng: Generator) -> Call:
    w, b, X, y, _ = slack_at_one(rng).args
    return Call(w, b, X, y, draw_C(rng))


exercise = Exercise(
    oc.primal_objective,
    [
        Check(
            "is ½‖w‖² when no point needs slack",
            1,
            [Call(W, 0.5, POINTS[[0, 2]], LABELS[[0, 2]], 1.0), Call(W, 3.0, POINTS[[1]], LABELS[[1]], 2.0)],
            no_slack,
        ),
        Check("adds the losses when C = 1", 1, [Call(W, 0.25, POINTS, LABELS, 1.0)], slack_at_one),
        Check(
            "prices the losses at C",
            1,
            [Call(W, 0.5, POINTS, LABELS, 3.0), Call(W / 4, -1.0, POINTS[:3], LABELS[:3], 0.5)],
            slack_at_any_C,
        ),
        Check(
            "leaves its arguments unchanged",
            1,
            [Call(W, 0.5, POINTS, LABELS, 3.0)],
            slack_at_any_C,
            count=2,
            unchanged=True,
        ),
    ],
    forbid=FORBID,
)


def squared_norm(w: Array) -> float:
    return float(w @ w)


def loss(w: Array, b: float, X: Array, y: Array) -> float:
    return oc.hinge(y * (X @ w + b)).sum()


@exercise.mistake("Your term in w is twice too large. What stands in front of ‖w‖²?", *SECTION)
def forgets_the_half(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return squared_norm(w) + C * loss(w, b, X, y)


@exercise.mistake("Your first term is half the length of w. To what power is that length raised?", *SECTION)
def norm_not_squared(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return math.hypot(*w) / 2 + C * loss(w, b, X, y)


@exercise.mistake(
    "You charge for the size of b too. Does moving the street change its width?",
    *SECTION,
)
def penalises_the_bias(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return (squared_norm(w) + b**2) / 2 + C * loss(w, b, X, y)


@exercise.mistake(
    "Your loss term is n times too small. Is C the price of the average slack, or of each unit of it?",
    *SECTION,
)
def averages_the_losses(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return squared_norm(w) / 2 + C * loss(w, b, X, y) / len(y)


@exercise.mistake("Your value does not change with C. What is C the price of?", *SECTION)
def ignores_the_price(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return squared_norm(w) / 2 + loss(w, b, X, y)


@exercise.mistake("Your C multiplies the term in w. Which term should a larger C make dearer?", *SECTION)
def prices_the_norm(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return C * squared_norm(w) / 2 + loss(w, b, X, y)


@exercise.mistake(
    "Your value is the same whatever the labels. What turns a score into a margin?",
    "07",
    "Two kinds of margin",
)
def forgets_the_labels(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return squared_norm(w) / 2 + C * oc.hinge(X @ w + b).sum()


@exercise.mistake(
    "Your b raises the margins of both classes. Does the label multiply part of the score, or all of it?",
    "07",
    "Two kinds of margin",
)
def bias_outside_the_label(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return squared_norm(w) / 2 + C * oc.hinge(y * (X @ w) + b).sum()


@exercise.mistake(
    "Your value does not change with b. What is a point's score, before its label multiplies it?",
    "07",
    "Two kinds of margin",
)
def drops_the_bias(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return squared_norm(w) / 2 + C * loss(w, 0, X, y)


@exercise.mistake(
    "A larger b lowers your scores. Some books subtract the bias. What does this course do?",
    "07",
    "Two kinds of margin",
)
def subtracts_the_bias(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return squared_norm(w) / 2 + C * loss(w, -b, X, y)


@exercise.mistake(
    "Points beyond the street lower your objective. Can a slack be negative?", "07", "The hinge loss"
)
def negative_slack(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    return squared_norm(w) / 2 + C * (1 - y * (X @ w + b)).sum()


@exercise.mistake(
    "The caller's data are different after your call. Does an operator such as `*=` make a new array?",
    "03",
    "Recording the path",
)
def overwrites_the_data(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    X *= y[:, None]
    return squared_norm(w) / 2 + C * oc.hinge(X @ w + y * b).sum()


@exercise.alternative
def point_by_point(w: Array, b: float, X: Array, y: Array, C: float) -> float:
    total = math.hypot(*w) ** 2 / 2
    for x, label in zip(X, y):
        margin = label * (math.fsum(w * x) + b)
        if margin < 1:
            total += C - C * margin
    return total
