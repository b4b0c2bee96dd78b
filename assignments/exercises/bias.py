"""The bias, recovered from the multipliers."""

from importlib import import_module

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._in_turn import in_turn
from ._svm import FORBID, State, on_a_line, optimal, optimal_with_none_free, random_feasible, redraw

FOUR = on_a_line([0, 1, 3, 10], [-1, 1, -1, 1], [0.22, 1, 1, 0.22], 1.0)
ONE_AT_ZERO = on_a_line([1, 3, 6], [-1, 1, 1], [0.5, 0.5, 0], 2.0)
ONE_AT_C = on_a_line([1, 2, 4, 3], [-1, 1, 1, 1], [1, 0.5, 0.25, 0.25], 1.0)
THREE = on_a_line([0, 1, 4], [-1, 1, 1], [0.1, 0.1, 0], 0.1)


def some_free(rng: Generator) -> Call:
    return Call(*redraw(rng, optimal, lambda state: state.free.any()))


def not_yet_optimal(rng: Generator) -> Call:
    """None is at C, so an answer that mistakes such vectors for free ones still earns this check."""
    while True:
        state = random_feasible(rng)
        if state.free.sum() >= 3 and state.alpha.max() < state.C:
            return Call(*state)


def just_off_bound(state: State, k: int) -> State:
    """Move one multiplier off its bound by as much as rounding would."""
    alpha = state.alpha.copy()
    if alpha[k] == 0:
        alpha[k] = 1e-17
    else:
        alpha[k] = np.nextafter(state.C, 0)
    return state._replace(alpha=alpha)


def with_rounding_error(rng: Generator) -> Call:
    """Some vector is free and at most one is at C, so that other mistakes can be told from this one."""
    while True:
        state = random_feasible(rng)
        free_count = state.free.sum()
        count_at_C = (state.alpha == state.C).sum()
        if 0 < free_count < len(state.y) and count_at_C <= 1:
            largest_on_a_bound = int(np.where(state.free, -1, state.alpha).argmax())
            return Call(*just_off_bound(state, largest_on_a_bound))


def with_rounding_error_and_none_free(rng: Generator) -> Call:
    """A multiplier just below C must not join both the up and the down set."""
    state = optimal_with_none_free(rng)
    return Call(*just_off_bound(state, int(state.alpha.argmax())))


exercise = Exercise(
    oc.bias,
    [
        Check(
            "is right at an optimum with free vectors",
            2,
            [Call(*FOUR), Call(*ONE_AT_ZERO)],
            some_free,
            count=4,
        ),
        Check(
            "takes the mean when the free vectors disagree",
            1,
            [Call(*on_a_line([2, 1, 4], [1, -1, 1], [0.5, 0.75, 0.25], 1.0))],
            not_yet_optimal,
            count=3,
        ),
        Check(
            "is right when no vector is free",
            2,
            [
                Call(*THREE),
                Call(*THREE._replace(y=-THREE.y)),
                Call(*on_a_line([0, 1, 2, 3], [-1, -1, 1, 1], [0.125] * 4, 0.125)),
                Call(*on_a_line([0, 1, 2, 5], [-1, -1, 1, 1], [0.05] * 4, 0.05)),
                Call(*on_a_line([0, 1, 4], [-1, 1, 1], [0, 0, 0], 1.0)),
            ],
            lambda rng: Call(*optimal_with_none_free(rng)),
            count=4,
        ),
        Check(
            "counts a multiplier within rounding of a bound as on it",
            1,
            [
                Call(*just_off_bound(ONE_AT_ZERO, 2)),
                Call(*just_off_bound(ONE_AT_C, 0)),
                Call(*just_off_bound(THREE, 0)),
            ],
            in_turn(with_rounding_error, with_rounding_error, with_rounding_error_and_none_free),
            count=3,
        ),
        Check(
            "leaves its arguments unchanged",
            1,
            [Call(*just_off_bound(ONE_AT_ZERO, 2))],
            with_rounding_error,
            count=2,
            unchanged=True,
        ),
    ],
    atol=1e-6,
    forbid=FORBID,
)

# This registers the known mistakes and the alternatives.
import_module("._answers.bias", __package__)
