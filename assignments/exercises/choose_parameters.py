"""Choosing C and γ by cross-validation."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from optgrade.authoring import Call, Check, Exercise, Function

from ._in_turn import in_turn

FOLDS = ("09", "Cross-validation")
CHOOSING = ("09", "Choosing the best pair")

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


def with_splits(fit_predict: Any, X: Any, y: Any, splits: Any, Cs: Any, gammas: Any) -> Choice:
    def count(C: float, gamma: float) -> int:
        return sum((fit_predict(X[fit], y[fit], X[test], C, gamma) != y[test]).sum() for fit, test in splits)

    return best({(C, gamma): count(C, gamma) for C, gamma in product(Cs, gammas)})


@exercise.mistake(
    "Your counts are those of a model that has already seen the points it is tested on. Which rows do you "
    "give `fit_predict` to train on?",
    *FOLDS,
)
def trains_on_the_held_out_fold_too(
    fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any
) -> Choice:
    every_row = np.arange(len(y))
    splits = [(every_row, fold) for fold in folds]
    return with_splits(fit_predict, X, y, splits, Cs, gammas)


@exercise.mistake(
    "You train on one fold and test on all the others. Which part is held out, and which is the larger?",
    *FOLDS,
)
def swaps_training_and_testing(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    splits = [(fold, np.setdiff1d(range(len(y)), fold)) for fold in folds]
    return with_splits(fit_predict, X, y, splits, Cs, gammas)


@exercise.mistake(
    "You count the errors of the last fold alone. What happens to the count when the next fold starts?",
    *FOLDS,
)
def keeps_the_last_fold(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    return choose_parameters(fit_predict, X, y, folds[-1:], Cs, gammas)


@exercise.mistake(
    "You are right for one pair, but with several the first always wins. Does each pair's count start "
    "from 0, and is it compared with the best so far?",
    *FOLDS,
)
def first_pair_always_wins(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    return choose_parameters(fit_predict, X, y, folds, Cs[:1], gammas[:1])


@exercise.mistake(
    "You are right for one pair, but with several the smallest C and γ always win. Does each pair's count "
    "start from 0?",
    *FOLDS,
)
def smallest_pair_always_wins(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    return choose_parameters(fit_predict, X, y, folds, [min(Cs)], [min(gammas)])


@exercise.mistake(
    "You return the mean of the folds' error rates. Folds may differ in size. What is to be added up here?",
    "09",
    "Cross-validation",
)
def averages_over_the_folds(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    tables = [errors(fit_predict, X, y, [fold], Cs, gammas) for fold in folds]
    mean_rates = {}
    for pair in product(Cs, gammas):
        rates = [table[pair] / len(fold) for table, fold in zip(tables, folds)]
        mean_rates[pair] = sum(rates) / len(folds)
    return best(mean_rates)


@exercise.mistake(
    "You choose the pair with the most errors. Accuracy should be high, but what about this count?", *CHOOSING
)
def chooses_the_most_errors(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    table = errors(fit_predict, X, y, folds, Cs, gammas)
    C, gamma, _ = best({pair: -count for pair, count in table.items()})
    return C, gamma, table[C, gamma]


@exercise.mistake(
    "You choose the pair with the most errors, and the largest in a tie. Which end of the ranking is best?",
    *CHOOSING,
)
def takes_the_end_of_the_ranking(
    fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any
) -> Choice:
    table = errors(fit_predict, X, y, folds, Cs, gammas)
    count, C, gamma = max((count, C, gamma) for (C, gamma), count in table.items())
    return C, gamma, count


@exercise.mistake(
    "Your pair is right, but your third value is the share of points that are wrong. Is a share asked for, "
    "or a count?",
    "09",
    "Cross-validation",
)
def returns_the_error_rate(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    C, gamma, count = choose_parameters(fit_predict, X, y, folds, Cs, gammas)
    return C, gamma, count / len(y)


@exercise.mistake(
    "You try only the first C with the first γ, the second with the second, and so on. How many pairs does "
    "the grid have?",
    *FOLDS,
)
def zips_the_candidates(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    table = errors(fit_predict, X, y, folds, Cs, gammas)
    return best({pair: table[pair] for pair in zip(Cs, gammas)})


@exercise.mistake(
    "In a tie you keep the pair that is listed first. The candidates need not be sorted. Which pair does the "
    "rule choose?",
    "09",
    "Choosing the best pair",
)
def first_listed_wins_a_tie(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    table = errors(fit_predict, X, y, folds, Cs, gammas)
    return best(table, tie_break=lambda C, gamma: 0)


@exercise.mistake(
    "In a tie you keep the pair that is listed last. Should an equal count replace the best so far, and in "
    "what order do you try the pairs?",
    "09",
    "Choosing the best pair",
)
def last_listed_wins_a_tie(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    table = errors(fit_predict, X, y, folds, Cs, gammas)
    last_first = dict(reversed(table.items()))
    return best(last_first, tie_break=lambda C, gamma: 0)


@exercise.mistake(
    "In a tie you keep the largest C and γ. Should an equal count replace the best so far?",
    "09",
    "Choosing the best pair",
)
def largest_wins_a_tie(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    table = errors(fit_predict, X, y, folds, Cs, gammas)
    return best(table, tie_break=lambda C, gamma: (-C, -gamma))


@exercise.mistake(
    "In a tie you take the smallest γ, even with a larger C. Which does the rule look at first?",
    "09",
    "Choosing the best pair",
)
def gamma_decides_a_tie(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    table = errors(fit_predict, X, y, folds, Cs, gammas)
    return best(table, tie_break=lambda C, gamma: (gamma, C))


@exercise.mistake(
    "An argument is different after your call. Which of your operations work in place, as a list's `.sort()` "
    "does?",
    "03",
    "Recording the path",
)
def sorts_in_place(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    Cs.sort()
    gammas.sort()
    return choose_parameters(fit_predict, X, y, folds, Cs, gammas)


@exercise.alternative
def from_a_table(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Any:
    Cs, gammas = np.sort(Cs), np.sort(gammas)
    right = np.zeros((len(Cs), len(gammas)))
    for k, fold in enumerate(folds):
        rest = np.concatenate(folds[:k] + folds[k + 1 :])
        for i, j in np.ndindex(right.shape):
            predicted = fit_predict(X[rest], y[rest], X[fold], Cs[i], gammas[j])
            right[i, j] += (predicted * y[fold] > 0).sum()
    row, column = np.unravel_index(right.argmax(), right.shape)
    return np.array([Cs[row], gammas[column], len(y) - right.max()])


@exercise.alternative
def with_lists(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Any:
    ranking = []
    for gamma, C in product(gammas, Cs):
        guesses: dict[int, float] = {}
        for fold in folds:
            rest = [i for i in range(len(y)) if i not in fold]
            predicted = fit_predict(X[rest].tolist(), y[rest].tolist(), X[fold], C, gamma)
            guesses.update(zip(fold, predicted))
        count = sum(guess != y[i] for i, guess in guesses.items())
        ranking.append((count, C, gamma))
    count, C, gamma = min(ranking)
    return [C, gamma, count]
