"""The loop of SMO. Correct solvers can end at different multipliers, so α is never compared."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

from ._svm import FORBID, Array, draw_C, gram, most_violating_pair, two_classes

Callback = Callable[..., Any]


STATE = "K, y, alpha, r, i, j, C"
# Rounding puts a multiplier that reaches a bound exactly on it, so a loop needs no allowance of its own.
UPDATE = Function(f"lambda {STATE}: tuple(np.round(oc.pair_update({STATE}), 12))")
VIOLATION = Function("lambda K, y, alpha, C: oc.kkt_violation(K, y, alpha, C)")
# The library's functions refuse bad labels themselves, which would earn the check for a loop that does not.
NO_UPDATE = Function(f"lambda {STATE}: (alpha[i], alpha[j])")
NO_VIOLATION = Function("lambda K, y, alpha, C: 0.0")

SIX_POINTS = [[1, 2], [2, 0], [-1, 0], [-2, 1], [0, -1], [1, 1]]
SIX_LABELS = [1.0, 1.0, 1.0, -1.0, -1.0, -1.0]
FIVE_POINTS = [[2, 1], [0, -1], [-1, -2], [-2, -2], [-2, 2]]
FIVE_LABELS = [1.0, 1.0, -1.0, -1.0, -1.0]


def smo_loop(K: Array, y: Array, C: float, update: Callback, violation: Callback, tol: float = 1e-3) -> Array:
    return oc.smo(K, y, C, tol=tol).alpha


def accept(got: Any, expected: Any, given: Any) -> str | None:
    K, y, C = given.K, given.y, given.C
    tol = getattr(given, "tol", 1e-3)
    if got is None:
        return "It returned None. Is a `return` missing?"
    alpha = np.asarray(got, float)
    if alpha.shape != y.shape:
        return f"The result has shape {alpha.shape}, not {y.shape}."
    if not ((alpha >= -1e-8) & (alpha <= C + 1e-8)).all():
        return "It is not feasible: a multiplier is outside [0, C]."
    if abs(alpha @ y) > 1e-7:
        return f"It is not feasible: Σ αᵢyᵢ is {alpha @ y:.4g}, not 0."

    # Testing each point against b, as Platt does, allows a violation of 2 tol. The other limits follow from
    # it: the dual is within nC·tol of the optimum, and the squared error in w is at most twice that.
    gap = len(y) * C * tol
    dual, best = oc.dual_objective(K, y, alpha), oc.dual_objective(K, y, expected)
    if dual < best - gap:
        return f"It is feasible, but its dual value is {dual:.7g}, and {best:.7g} can be reached."
    error = abs(K @ ((alpha - expected) * y)).max()
    if error > 3 * np.sqrt(gap * K.max()):
        return f"It is feasible, but its decision values are out by as much as {error:.3g}."

    rounded = alpha.copy()
    rounded[alpha < 1e-8] = 0
    rounded[alpha > C - 1e-8] = C
    violation = oc.kkt_violation(K, y, rounded, C)
    if violation > 2 * tol + 1e-6:
        return f"It is feasible, but its KKT violation is {violation:.3g}, and tol is {tol:g}."
    return None


def symptom(got: Any, expected: Any, given: Any) -> str | None:
    """Describe the result in words that do not depend on the order in which pairs were taken."""
    K, y, C = given.K, given.y, given.C
    alpha = np.asarray(got, float)
    if not alpha.any():
        return "the start"
    if (alpha * y >= 0).all() and (alpha < 0).any():
        return "signed"
    if abs(alpha @ y) > 1e-7:
        return None
    if oc.kkt_violation(K, y, alpha, C) <= 1e-3:
        return "within the default tolerance"
    if np.count_nonzero(alpha) == 2:
        return "one pair"
    if np.isclose(alpha * (C - alpha), 0).all():
        return "all on bounds"
    return None


def sketch(value: Any, given: Any) -> dict[str, Any]:
    X, y = given.X, given.y
    alpha = np.asarray(value, float)
    xs = ys = np.linspace(X.min() - 1, X.max() + 1, 12)
    w = (alpha * y) @ X
    b = oc.bias(given.K, y, alpha, given.C)
    scores = w[0] * xs + w[1] * ys[:, None] + b
    return {"xs": xs, "ys": ys, "scores": scores, "points": X, "labels": y}


def call(points: ArrayLike, labels: ArrayLike, C: float, **settings: float) -> Call:
    X = np.array(points, float)
    return Call(gram(X), np.array(labels), C, UPDATE, VIOLATION, **settings).noting(X=X)


def converges(X: Array, y: Array, C: float, tol: float, updates: int) -> list[bool]:
    """Say whether the worst violators reach tol in time, for each of the two ways of breaking ties."""
    return [
        oc.smo(Z @ Z.T, labels, C, tol=tol, max_iter=updates, choose=most_violating_pair).status
        == "converged"
        for Z, labels in ((X, y), (X[::-1], y[::-1]))
    ]


def quickly_solved(rng: Generator, C: float) -> tuple[Array, Array]:
    """Draw a problem that takes several updates, but not many: each costs a round trip in grading."""
    while True:
        X, y = two_classes(rng)
        if all(converges(X, y, C, tol=1e-3, updates=14)) and not any(converges(X, y, C, tol=1e-3, updates=2)):
            return X, y


def ordinary(rng: Generator) -> Call:
    C = draw_C(rng)
    X, y = quickly_solved(rng, C)
    return call(X, y, C)


def with_tight_tol(rng: Generator) -> Call:
    """Draw a problem on which the default tolerance is not enough."""
    C = draw_C(rng)
    tol = float(rng.choice([1e-5, 3e-6]))
    while True:
        X, y = quickly_solved(rng, C)
        K = X @ X.T
        alpha_at_default = oc.smo(K, y, C, choose=most_violating_pair).alpha
        if oc.kkt_violation(K, y, alpha_at_default, C) > 1e-4 and all(converges(X, y, C, tol, updates=25)):
            return call(X, y, C, tol=tol)


def integer_labels(rng: Generator) -> Call:
    """With C below 1, an array of integers can hold no multiplier but 0."""
    C = float(rng.choice([0.25, 0.5, 0.75]))
    X, y = quickly_solved(rng, C)
    return call(X, y.astype(int), C)


def zeros_and_ones(rng: Generator) -> Call:
    X, y = two_classes(rng)
    return Call(gram(X), (y + 1) / 2, draw_C(rng), NO_UPDATE, NO_VIOLATION)


exercise = Exercise(
    smo_loop,
    [
        Check(
            "reaches the optimum",
            4,
            [
                call(SIX_POINTS, SIX_LABELS, 0.5),
                call(FIVE_POINTS, FIVE_LABELS, 2.0),
                call([[1, 1], [1, 1]], [-1.0, 1.0], 1.0),
            ],
            ordinary,
            count=4,
        ),
        Check("honours tol", 1, [call(FIVE_POINTS, FIVE_LABELS, 2.0, tol=1e-6)], with_tight_tol, count=2),
        Check(
            "takes integer labels",
            1,
            [call(SIX_POINTS, np.array(SIX_LABELS, int), 0.5)],
            integer_labels,
            count=2,
        ),
        Check(
            "refuses labels other than −1 and +1",
            1,
            [Call(np.eye(2), np.array(y), 1.0, NO_UPDATE, NO_VIOLATION) for y in ([0, 1], [1, 2], [-1, 0])],
            zeros_and_ones,
            count=2,
            raises=True,
        ),
        Check(
            "leaves its arguments unchanged",
            1,
            [call(SIX_POINTS, SIX_LABELS, 0.5)],
            ordinary,
            count=1,
            unchanged=True,
        ),
    ],
    accept=accept,
    symptom=symptom,
    sketch=sketch,
    forbid=FORBID,
)

# This registers the known mistakes and the alternatives.
import_module("._answers.smo_loop", __package__)
