"""Known mistakes in `choose_parameters`, and right answers in other styles."""

from itertools import product
from typing import Any

import numpy as np

from ..choose_parameters import Choice, best, choose_parameters, errors, exercise

FOLDS = ("09", "Cross-validation")
CHOOSING = ("09", "Choosing the best pair")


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
    "You count the errors of the last fold alone. Does every fold add to the count, and does the count "
    "survive when the next fold starts?",
    *FOLDS,
)
def keeps_the_last_fold(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    return choose_parameters(fit_predict, X, y, folds[-1:], Cs, gammas)


@exercise.mistake(
    "You are right for one pair, but with several the first always wins. Does each pair's count start from "
    "0, and is every pair compared with the best so far before you return?",
    *FOLDS,
)
def first_pair_always_wins(fit_predict: Any, X: Any, y: Any, folds: Any, Cs: Any, gammas: Any) -> Choice:
    return choose_parameters(fit_predict, X, y, folds, Cs[:1], gammas[:1])


@exercise.mistake(
    "You are right for one pair, but with several the smallest C and γ always win. Does each pair's count "
    "start from 0, and is every pair compared with the best so far before you return?",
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
    "In a tie you keep the largest C and γ. Which pair does the rule choose, and what decides between equal "
    "counts in your code?",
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
