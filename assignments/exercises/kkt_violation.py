"""How far some multipliers are from meeting the KKT conditions."""

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._svm import FORBID, Array, Mask, State, on_a_line, optimal_with_none_free, random_feasible, redraw

SECTION = ("08", "The KKT violation")

MIXED = on_a_line([-1, 0, 1, 2, 3], [1, -1, 1, -1, 1], [0.5, 0.5, 0.25, 0.25, 0], 0.5)


def all_free(rng: Generator) -> Call:
    return Call(*redraw(rng, random_feasible, lambda state: state.free.all()))


def bounds_matter(state: State) -> bool:
    return 0.05 < oc.kkt_violation(*state) < float(np.ptp(state.r)) - 0.05


def some_bound(rng: Generator) -> Call:
    return Call(*redraw(rng, random_feasible, bounds_matter))


def at_or_near_the_optimum(rng: Generator) -> Call:
    """Half of these have a higher C than they were solved for, which lets the bound vectors move again."""
    K, y, alpha, C = optimal_with_none_free(rng)
    if rng.random() >= 0.5:
        C = 2 * C
    return Call(K, y, alpha, C)


exercise = Exercise(
    oc.kkt_violation,
    [
        Check(
            "is right when every multiplier is free",
            1,
            [Call(*on_a_line([1, 2, 4], [-1, 1, 1], [0.75, 0.5, 0.25], 1.0))],
            all_free,
            count=3,
        ),
        Check(
            "knows which way a multiplier on a bound can go",
            2,
            [
                Call(*on_a_line([0, 1, 4], [-1, 1, 1], [0, 0, 0], 1.0)),
                Call(*on_a_line([0, 1, 4], [-1, 1, 1], [0.5, 0.5, 0], 2.0)),
                Call(*MIXED),
                Call(*MIXED._replace(y=-MIXED.y)),
                Call(*on_a_line([0, 1, 3], [-1, 1, 1], [1.5, 1.5, 0], 2.0)),
                Call(*on_a_line([0, 1, 4], [1, -1, -1], [1.5, 1.5, 0], 2.0)),
            ],
            some_bound,
            count=5,
        ),
        Check(
            "is 0 at the optimum, and only there",
            1,
            [
                Call(*on_a_line([0, 1, 4], [-1, 1, 1], [0.1, 0.1, 0], 0.1)),
                Call(*on_a_line([0, 2], [-1, 1], [0.5, 0.5], 1.0)),
                Call(*on_a_line([0, 2], [-1, 1], [0.4999, 0.4999], 1.0)),
            ],
            at_or_near_the_optimum,
            count=4,
        ),
        Check("leaves its arguments unchanged", 1, [Call(*MIXED)], some_bound, count=1, unchanged=True),
    ],
    forbid=FORBID,
)


def difference(r: Array, up: Mask, down: Mask) -> float:
    return r[up].max(initial=-np.inf) - r[down].min(initial=np.inf)


@exercise.mistake(
    "You return the spread of all the residuals. Can a multiplier that sits on a bound move both ways?",
    *SECTION,
)
def ignores_the_bounds(K: Array, y: Array, alpha: Array, C: float) -> float:
    return np.ptp(oc.residuals(K, y, alpha))


@exercise.mistake(
    "You ask which way αᵢ can go, whatever its label. When yᵢ = −1 and αᵢ rises, what does αᵢyᵢ do?", *SECTION
)
def sets_ignore_the_labels(K: Array, y: Array, alpha: Array, C: float) -> float:
    return max(0, difference(oc.residuals(K, y, alpha), alpha < C, alpha > 0))


@exercise.mistake(
    "Your up and down have changed places, or your residuals have the opposite sign. "
    "At α = 0, what is r, and which class can go up?",
    *SECTION,
)
def sets_swapped(K: Array, y: Array, alpha: Array, C: float) -> float:
    up, down = oc.movable(y, alpha, C)
    return max(0, difference(oc.residuals(K, y, alpha), down, up))


@exercise.mistake("You let a multiplier at C rise further. Where does the box end?", *SECTION)
def no_upper_bound(K: Array, y: Array, alpha: Array, C: float) -> float:
    return oc.kkt_violation(K, y, alpha, np.inf)


@exercise.mistake(
    "At an optimum you return a negative number. If no pair violates the conditions, what is the violation?",
    *SECTION,
)
def can_be_negative(K: Array, y: Array, alpha: Array, C: float) -> float:
    up, down = oc.movable(y, alpha, C)
    return difference(oc.residuals(K, y, alpha), up, down)


@exercise.mistake(
    "At an optimum you return the width of the KKT interval. Is room to spare a violation?", *SECTION
)
def absolute_value(K: Array, y: Array, alpha: Array, C: float) -> float:
    return abs(can_be_negative(K, y, alpha, C))


@exercise.mistake(
    "Your scores use α without the labels. With which sign does a point of the class −1 enter w?",
    "08",
    "The clipped step",
)
def scores_without_labels(K: Array, y: Array, alpha: Array, C: float) -> float:
    up, down = oc.movable(y, alpha, C)
    return max(0, difference(y - K @ alpha, up, down))


@exercise.mistake(
    "A point that cannot move still takes part, as if its residual were 0. Do you leave such points out, or "
    "only put 0 in their place, as multiplying by a mask does?",
    *SECTION,
)
def multiplies_by_the_masks(K: Array, y: Array, alpha: Array, C: float) -> float:
    r = oc.residuals(K, y, alpha)
    up, down = oc.movable(y, alpha, C)
    return max(0, (r * up).max() - (r * down).min())


@exercise.mistake(
    "An array of the caller's is different after your call. Does an operator such as `-=` make a new one?",
    "03",
    "Recording the path",
)
def overwrites_the_labels(K: Array, y: Array, alpha: Array, C: float) -> float:
    up, down = oc.movable(y, alpha, C)
    y -= K @ (alpha * y)
    return max(0, difference(y, up, down))


@exercise.alternative
def over_all_pairs(K: Array, y: Array, alpha: Array, C: float) -> float:
    points = range(len(y))
    r = [y[i] - sum(K[i, j] * alpha[j] * y[j] for j in points) for i in points]

    def can_move(i: int, way: int) -> bool:
        return bool(0 <= alpha[i] + way * y[i] * 1e-9 <= C)

    return max([0] + [r[i] - r[j] for i in points for j in points if can_move(i, 1) and can_move(j, -1)])


@exercise.alternative
def by_signed_multipliers(K: Array, y: Array, alpha: Array, C: float) -> float:
    u = alpha * y
    r = y - u @ K
    allowed = np.outer(u < np.maximum(0, C * y), u > np.minimum(0, C * y))
    return np.max(np.subtract.outer(r, r) * allowed, initial=0)
