"""Choosing C and γ by cross-validation."""

from collections.abc import Callable
from importlib import import_module
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from optgrade.authoring import Call, Check, Exercise, Function

from ._in_turn import in_turn

Choice = tuple[float, float, float]
Table = dict[tuple[float, float], float]


def errors(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Table:
    """Count the errors on held-out folds, for each pair (C, γ)."""

    def on_fold(fold: Any, C: float, gamma: float) -> int:
        predicted = fit_predict(np.delete(X, fold, axis=0), np.delete(y, fold), X[fold], C, gamma)
        return int((predicted != y[fold]).sum())

    return {(C, gamma): sum(on_fold(fold, C, gamma) for fold in folds) for C, gamma in product(Cs, gammas)}


def best(table: Table, tie_break: Callable[[float, float], Any] = lambda C, gamma: (C, gamma)) -> Choice:
    C, gamma = min(table, key=lambda pair: (table[pair], tie_break(*pair)))
    return C, gamma, table[C, gamma]


def choose_parameters(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    return best(errors(fit_predict, X, y, folds, Cs, gammas))


def voting(threshold: float) -> Function:
    """A classifier that needs no solver: each training point casts a vote of size at most 1."""
    votes = "np.minimum(C * oc.rbf(Z, X, gamma), 1) @ y"
    return Function(f"lambda X, y, Z, C, gamma: np.where({votes} > {threshold}, 1.0, -1.0)")


def problem(rng: Generator, C_count: int, gamma_count: int) -> Call:
    """Draw folds of unequal sizes, and candidates in any order."""
    n = int(rng.integers(9, 13))
    y = rng.permutation(np.resize([1.0, -1.0], n))
    X = (rng.normal(size=(n, 2)) + 0.5 * y[:, None]).round(1)
    shuffled = rng.permutation(n)
    cuts = [2, 5] if rng.integers(2) == 0 else [4]
    folds = np.split(shuffled, cuts)
    Cs = rng.choice([0.25, 0.5, 2.0, 8.0, 32.0], C_count, replace=False).tolist()
    gammas = rng.choice([0.1, 0.3, 1.0, 3.0], gamma_count, replace=False).tolist()
    # A vote that rounding could decide would need an exact hit on this threshold, which no C gives.
    threshold = int(rng.integers(26, 49)) / 100
    return Call(voting(threshold), X, y, folds, Cs, gammas)


def best_pairs(call: Call) -> list[tuple[float, float]]:
    fit_predict, X, y, folds, Cs, gammas = call.args
    table = errors(fit_predict.build(), X, y, folds, Cs, gammas)
    fewest = min(table.values())
    return [pair for pair in table if table[pair] == fewest]


def with_one_best_pair(rng: Generator, C_count: int, gamma_count: int) -> Call:
    while True:
        call = problem(rng, C_count, gamma_count)
        if len(best_pairs(call)) == 1:
            return call


def with_a_tie(rng: Generator) -> Call:
    """Draw until the pair that the rule chooses is neither the first nor the last of those that tie."""
    while True:
        call = problem(rng, 2, 3)
        tied = best_pairs(call)
        if min(tied) in tied[1:-1]:
            return call


def on_a_line(labels: str, Cs: list[float], gammas: list[float]) -> Call:
    y = np.array([1.0 if label == "+" else -1.0 for label in labels])
    folds = [np.array([0, 3, 6]), np.array([1, 4]), np.array([2, 5])]
    return Call(voting(0.3), np.arange(7.0)[:, None], y, folds, Cs, gammas)


exercise = Exercise(
    choose_parameters,
    [
        Check(
            "counts the errors on held-out folds",
            2,
            [on_a_line("--+-+++", [2.0], [1.0]), on_a_line("+++----", [0.5], [3.0])],
            lambda rng: problem(rng, 1, 1),
            count=4,
        ),
        Check(
            "chooses the pair with the fewest errors",
            2,
            [on_a_line("--+-+++", [0.25, 0.5], [0.1, 0.3]), on_a_line("--+-+++", [8.0, 0.5], [1.0, 0.3])],
            in_turn(lambda rng: with_one_best_pair(rng, 2, 3), lambda rng: with_one_best_pair(rng, 3, 2)),
            count=4,
        ),
        Check(
            "breaks a tie by the smallest C, then the smallest gamma",
            1,
            [
                on_a_line("-+++---", [2.0, 0.25], [1.0, 0.1]),
                on_a_line("-+++---", [0.5, 2.0], [0.3, 1.0]),
                on_a_line("-+++---", [2.0], [1.0, 0.1]),
            ],
            with_a_tie,
            count=2,
        ),
        Check(
            "leaves its arguments as they were",
            1,
            [on_a_line("--+-+++", [2.0, 0.5], [1.0, 0.1])],
            lambda rng: problem(rng, 2, 2),
            count=1,
            unchanged=True,
        ),
    ],
)

# This registers the known mistakes and the alternatives.
import_module("._answers.choose_parameters", __package__)
