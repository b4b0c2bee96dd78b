"""The scores that a kernel SVM gives to new points."""

from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

from ._in_turn import in_turn

DECISION = ("09", "The decision function")

LINEAR = Function("lambda A, B: oc.linear(A, B)")

POINTS = np.array([[-1.0, 0.0], [0.0, 1.5], [1.0, -1.0], [1.5, 1.0]])
LABELS = np.array([1.0, 1.0, -1.0, -1.0])
ALPHA = np.array([0.5, 2.0, 1.0, 1.5])
NEW = np.array([[1.0, 0.0], [1.0, 1.0], [-1.0, 2.0], [2.0, -1.0], [-2.0, -1.0], [0.5, 2.0]])


def gaussian(gamma: float) -> Function:
    return Function(f"lambda A, B: oc.rbf(A, B, {gamma})")


def model(rng: Generator, kernel: Function, biased: bool = False) -> Call:
    """Draw feasible multipliers, one of them zero."""
    per_class = int(rng.integers(2, 4))
    columns = rng.integers(1, 4)
    order = rng.permutation(2 * per_class + 1)
    # Both classes get the same multipliers, so that Σ αᵢyᵢ = 0.
    shared = rng.uniform(0.2, 3, per_class).round(2)
    alpha = np.concatenate([shared, shared, [0.0]])[order]
    y = np.append(np.repeat([1.0, -1.0], per_class), 1)[order]
    Z = rng.uniform(-1.5, 1.5, (rng.integers(2, 5), columns)).round(2)
    X = rng.uniform(-1.5, 1.5, (len(y), columns)).round(2)
    b = 0.0
    if biased:
        b = round(float(rng.uniform(0.2, 2) * rng.choice([-1, 1])), 2)
    return Call(Z, X, y, alpha, b, kernel)


def with_a_gaussian(rng: Generator) -> Call:
    return model(rng, gaussian(round(rng.uniform(0.2, 1.5), 2)))


def with_a_polynomial(rng: Generator) -> Call:
    return model(rng, Function(f"lambda A, B: oc.polynomial(A, B, {rng.integers(2, 4)})"))


def sketch(value: Any, given: Any) -> dict[str, Any]:
    """Extend the scores at Z to the plane, if they are more than enough to pin a classifier down."""
    if given.X.shape[1] != 2 or len(given.Z) <= len(given.X) + 1:
        return {}
    xs = np.linspace(-2.5, 2.5, 41)
    grid = np.stack(np.meshgrid(xs, xs), axis=-1).reshape(-1, 2)
    known = np.c_[given.kernel(given.Z, given.X), np.ones(len(given.Z))]
    wanted = np.c_[given.kernel(grid, given.X), np.ones(len(grid))]
    fit = np.linalg.lstsq(known, value, rcond=1e-10)[0]
    if not np.allclose(known @ fit, value):
        return {}
    return {
        "xs": xs,
        "ys": xs,
        "scores": (wanted @ fit).reshape(41, 41),
        "points": given.X,
        "labels": given.y,
    }


exercise = Exercise(
    oc.decision_function,
    [
        Check(
            "scores points with the linear kernel",
            1,
            [
                Call(NEW, POINTS, LABELS, ALPHA, 0.0, LINEAR),
                # The same classifier, with its features in units 1000 times smaller.
                Call(1000 * NEW[1:3], 1000 * POINTS, LABELS, ALPHA / 1e6, 0.0, LINEAR),
                # The first point is not a support vector.
                Call(NEW[:3], POINTS, LABELS, np.array([0.0, 2.5, 1.0, 1.5]), 0.0, LINEAR),
            ],
            lambda rng: model(rng, LINEAR),
            count=3,
        ),
        Check(
            "adds the bias",
            1,
            [
                Call(NEW, POINTS, LABELS, ALPHA, 1.5, LINEAR),
                Call(NEW[:1], POINTS, LABELS, ALPHA, -0.5, LINEAR),
            ],
            lambda rng: model(rng, LINEAR, biased=True),
            count=3,
        ),
        Check(
            "uses the kernel that it is given",
            2,
            [Call(NEW, POINTS, LABELS, ALPHA, 0.0, gaussian(0.5))],
            in_turn(with_a_gaussian, with_a_polynomial),
            count=4,
        ),
        Check(
            "leaves its arrays as they were",
            1,
            [Call(NEW, POINTS, LABELS, ALPHA, 1.5, gaussian(0.5))],
            with_a_gaussian,
            count=1,
            unchanged=True,
        ),
    ],
    atol=1e-9,
    sketch=sketch,
    forbid=["optcourse.svm"],
)


@exercise.mistake(
    "Each training point pushes your score the same way, whatever its class. Multipliers are never negative, "
    "so what gives each term its sign?",
    *DECISION,
)
def forgets_the_labels(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return kernel(Z, X) @ alpha + b


@exercise.mistake(
    "Every training point has the same weight in your score. Should a point with αᵢ = 0 count at all?",
    *DECISION,
)
def forgets_the_multipliers(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return kernel(Z, X) @ y + b


@exercise.mistake(
    "Your scores do not change with b. Is it left out, or is it inside the sum, where Σ αᵢyᵢ = 0 cancels it?",
    *DECISION,
)
def loses_the_bias(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return kernel(Z, X) @ (alpha * y)


@exercise.mistake(
    "Your scores fall as b rises. Some books write w·x − b. Which sign does this course use?", *DECISION
)
def subtracts_the_bias(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return kernel(Z, X) @ (alpha * y) - b


@exercise.mistake(
    "Your scores contain b once for each training point. Is the bias inside the sum or outside it?", *DECISION
)
def adds_the_bias_to_each_term(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return (kernel(Z, X) * alpha * y + b).sum(axis=1)


@exercise.mistake(
    "You return predicted labels. The size of a score matters too. What is asked for, before any sign is "
    "taken?",
    *DECISION,
)
def returns_labels(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return np.sign(oc.decision_function(Z, X, y, alpha, b, kernel))


@exercise.mistake(
    "Your scores are those of the linear kernel, whichever kernel you are given. With a Gaussian kernel, can "
    "w be written down?",
    *DECISION,
)
def ignores_the_kernel(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return Z @ ((alpha * y) @ X) + b


@exercise.mistake(
    "The shapes in your product do not fit. Which axis of your kernel matrix follows the training points, "
    "and which do you sum over?",
    *DECISION,
)
def sums_over_the_new_points(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return kernel(X, Z) @ (alpha * y) + b


@exercise.mistake(
    "You return a score for each training point, not each new one. Which two sets does the kernel compare?",
    *DECISION,
)
def scores_the_training_points(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return kernel(X, X) @ (alpha * y) + b


@exercise.mistake(
    "You leave out points whose multipliers are small but not 0. With large features every multiplier is "
    "small. Is each term of the sum small too?",
    *DECISION,
)
def drops_small_multipliers(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    kept = alpha > 1e-5
    return kernel(Z, X[kept]) @ (alpha * y)[kept] + b


@exercise.mistake(
    "The caller's model is different after your call. Which of your operations work in place, as `*=` does?",
    "03",
    "Recording the path",
)
def signs_alpha_in_place(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    alpha *= y
    return kernel(Z, X) @ alpha + b


@exercise.alternative
def support_vectors_only(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    support = alpha > 0
    return b + (alpha * y)[support] @ kernel(X[support], Z)


@exercise.alternative
def pair_by_pair(Z: Any, X: Any, y: Any, alpha: Any, b: float, kernel: Any) -> Any:
    return [sum((a * label * kernel([z], [x])[0, 0] for x, label, a in zip(X, y, alpha)), b) for z in Z]
