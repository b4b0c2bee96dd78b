"""The heavy ball's best rate and momentum on a quadratic."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._in_turn import in_turn

Tuning = tuple[float, float]


def curvatures(rng: Generator) -> Call:
    mu = round(10 ** rng.uniform(-2, 1), 3)
    return Call(mu, round(mu * 10 ** rng.uniform(0.3, 4), 3))


def equal_curvatures(rng: Generator) -> Call:
    mu, _ = curvatures(rng).args
    return Call(mu, mu)


def impossible(rng: Generator) -> Call:
    mu, L = curvatures(rng).args
    return Call(L, mu) if rng.random() < 0.5 else Call(-mu, L)


def same_part(got: Any, expected: Any, given: Any) -> str | None:
    """Judge the rate or the momentum, so that a slip in one does not cost the points for both."""
    if not (isinstance(got, tuple | list | np.ndarray) and len(got) == 2):
        return "It should return a pair: the rate, and then the momentum."
    k = ["rate", "momentum"].index(given.part)
    right = abs(got[k] - expected[k]) <= 1e-7 * expected[k] + 1e-14
    return None if right else f"The {given.part} is wrong."


def judged_part(got: Any, expected: Any, given: Any) -> Any:
    """Match each formula on its own, so that an answer with a slip in both gets both hints."""
    return got[["rate", "momentum"].index(given.part)]


def check_on(part: str) -> Check:
    examples = [Call(1.0, 9.0), Call(0.1, 4.0)]
    return Check(
        f"returns the best {part}",
        4,
        [call.noting(part=part) for call in examples],
        lambda rng: curvatures(rng).noting(part=part),
    )


exercise = Exercise(
    oc.best_momentum,
    [
        check_on("rate"),
        check_on("momentum"),
        # A check of its own, so that refusing mu = L does not cost the points for both formulas.
        Check(
            "allows equal curvatures",
            1,
            [Call(0.5, 0.5).noting(part=part) for part in ("rate", "momentum")],
            in_turn(
                lambda rng: equal_curvatures(rng).noting(part="rate"),
                lambda rng: equal_curvatures(rng).noting(part="momentum"),
            ),
            count=2,
        ),
        Check(
            "refuses curvatures that are not 0 < mu ≤ L",
            1,
            [Call(4.0, 0.1), Call(0.0, 4.0), Call(-1.0, 4.0)],
            impossible,
            count=2,
            raises=True,
        ),
    ],
    accept=same_part,
    symptom=judged_part,
)

SECTION = ("05", "The best tuning")


@exercise.mistake(
    "Your β is the factor by which the error shrinks at each step. How is that factor related to β?", *SECTION
)
def beta_is_not_squared(mu: float, L: float) -> Tuning:
    lr, beta = oc.best_momentum(mu, L)
    return lr, sqrt(beta)


@exercise.mistake("Your β is built on κ itself. What does momentum put in the place of κ?", *SECTION)
def beta_without_square_roots(mu: float, L: float) -> Tuning:
    return oc.best_momentum(mu, L)[0], ((L - mu) / (L + mu)) ** 2


@exercise.mistake("Your rate is 4/(μ + L)². What do you get from the square root of each equation?", *SECTION)
def rate_without_square_roots(mu: float, L: float) -> Tuning:
    beta = oc.best_momentum(mu, L)[1]
    return 4 / (mu + L) ** 2, beta


@exercise.mistake(
    "Your rate is the best one for plain descent. Does momentum not allow a longer step?", *SECTION
)
def rate_of_plain_descent(mu: float, L: float) -> Tuning:
    return oc.best_rate(mu, L), oc.best_momentum(mu, L)[1]


@exercise.mistake(
    "Your rate is 1/L, as for Nesterov's method. Should the heavy ball's not depend on μ?", *SECTION
)
def rate_of_nesterov(mu: float, L: float) -> Tuning:
    beta = oc.best_momentum(mu, L)[1]
    return 1 / L, beta


@exercise.mistake("You return √η. If μ = L, which rate reaches the minimiser in one step?", *SECTION)
def rate_is_not_squared(mu: float, L: float) -> Tuning:
    lr, beta = oc.best_momentum(mu, L)
    return sqrt(lr), beta


@exercise.mistake(
    "Your rate is half of the best one. If μ = L, which rate reaches the minimiser in one step?", *SECTION
)
def half_the_rate(mu: float, L: float) -> Tuning:
    lr, beta = oc.best_momentum(mu, L)
    return lr / 2, beta


@exercise.mistake(
    "Both values are right, but each is in the other's place. Which comes first?", "05", "The best tuning"
)
def swaps_the_results(mu: float, L: float) -> Tuning:
    return oc.best_momentum(mu, L)[::-1]


@exercise.mistake("You raise no ValueError when `mu` exceeds `L`. Which is the least curvature?", *SECTION)
def accepts_swapped_curvatures(mu: float, L: float) -> Tuning:
    return oc.best_momentum(min(mu, L), max(mu, L))


@exercise.mistake(
    "You raise no ValueError when `mu` is 0. What is β then, and would that ball ever stop?", *SECTION
)
def accepts_zero_curvature(mu: float, L: float) -> Tuning:
    if mu == 0:
        return 4 / L, 1.0
    return oc.best_momentum(mu, L)


@exercise.mistake("You raise ValueError when μ = L. What is wrong with a round bowl?", *SECTION)
def refuses_equal_curvatures(mu: float, L: float) -> Tuning:
    if mu == L:
        raise ValueError("need mu < L")
    return oc.best_momentum(mu, L)


@exercise.alternative
def from_kappa(mu: float, L: float) -> list[float]:
    if mu <= 0 or L < mu:
        raise ValueError("need 0 < mu <= L")
    factor = 1 - 2 / ((L / mu) ** 0.5 + 1)
    return [(1 + factor) ** 2 / L, factor * factor]


@exercise.alternative
def by_solving_the_two_conditions(mu: float, L: float) -> Any:
    if not 0 < mu <= L:
        raise ValueError("need 0 < mu <= L")
    return np.linalg.solve([[sqrt(mu), 1], [sqrt(L), -1]], [1, 1]) ** 2
