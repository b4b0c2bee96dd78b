"""The range open to the second multiplier of a pair."""

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._svm import FORBID, draw_C

Range = tuple[float, float]

SECTION = ("08", "The box and the line")


def inside(rng: Generator, label_product: int) -> Call:
    C = draw_C(rng)
    y_i = float(rng.choice([-1, 1]))
    alpha_i, alpha_j = rng.uniform(0.02, C - 0.02, 2).round(3).tolist()
    return Call(alpha_i, alpha_j, y_i, label_product * y_i, C)


def on_the_edge(rng: Generator) -> Call:
    label_product = int(rng.choice([-1, 1]))
    alpha_i, alpha_j, y_i, y_j, C = inside(rng, label_product).args
    bound = float(rng.choice([0, C]))
    if rng.integers(2) == 0:
        alpha_i = bound
    else:
        alpha_j = bound
    return Call(alpha_i, alpha_j, y_i, y_j, C)


exercise = Exercise(
    oc.pair_bounds,
    [
        Check(
            "is right for equal labels",
            2,
            [Call(0.2, 0.5, 1, 1, 1.0), Call(0.9, 0.5, -1, -1, 1.0), Call(1.5, 1.25, 1.0, 1.0, 2.0)],
            lambda rng: inside(rng, label_product=1),
        ),
        Check(
            "is right for opposite labels",
            2,
            [Call(0.2, 0.5, 1, -1, 1.0), Call(0.9, 0.5, -1, 1, 1.0), Call(1.5, 0.25, 1, -1, 2.0)],
            lambda rng: inside(rng, label_product=-1),
        ),
        Check(
            "is right on the edges and corners of the box",
            1,
            [
                Call(0.0, 0.0, 1, -1, 2.0),
                Call(0.0, 0.0, 1, 1, 2.0),
                Call(0.0, 2.0, -1, 1, 2.0),
                Call(2.0, 2.0, -1, -1, 2.0),
            ],
            on_the_edge,
        ),
    ],
    forbid=FORBID,
)


@exercise.mistake(
    "You give equal labels the range of opposite labels, and the reverse. "
    "With equal labels, is it the sum of the two multipliers that stays fixed, or their difference?",
    *SECTION,
)
def cases_swapped(alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float) -> Range:
    return oc.pair_bounds(alpha_i, alpha_j, y_i, -y_j, C)


@exercise.mistake(
    "For opposite labels you return the range of αᵢ. Which of the two multipliers is the range for?", *SECTION
)
def range_of_the_other(alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float) -> Range:
    return oc.pair_bounds(alpha_j, alpha_i, y_j, y_i, C)


@exercise.mistake(
    "You always return the whole of [0, C]. When αⱼ moves, αᵢ must follow. Can it always follow that far?",
    *SECTION,
)
def whole_box(alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float) -> Range:
    return 0, C


@exercise.mistake("Your range keeps αᵢ in the box, but reaches outside [0, C]. What limits αⱼ?", *SECTION)
def leaves_the_box(alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float) -> Range:
    if y_i == y_j:
        return alpha_i + alpha_j - C, alpha_i + alpha_j
    return alpha_j - alpha_i, C + alpha_j - alpha_i


@exercise.mistake(
    "Your range covers [0, C] and often more. Of two lower limits that must both hold, which one counts?",
    *SECTION,
)
def min_and_max_swapped(alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float) -> Range:
    low, high = leaves_the_box(alpha_i, alpha_j, y_i, y_j, C)
    return min(0, low), max(C, high)


@exercise.mistake("Your two ends are right, but in the wrong order. Which is to come first?", *SECTION)
def high_before_low(alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float) -> Range:
    return oc.pair_bounds(alpha_i, alpha_j, y_i, y_j, C)[::-1]


@exercise.mistake(
    "You treat two labels of −1 as opposite. What stays fixed when −αᵢ − αⱼ does?",
    *SECTION,
)
def two_negatives_count_as_opposite(
    alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float
) -> Range:
    return oc.pair_bounds(alpha_i, alpha_j, 1, min(y_i, y_j), C)


@exercise.mistake(
    "With equal labels your range always starts at 0. As αⱼ falls, αᵢ rises. How far can it rise?", *SECTION
)
def equal_labels_start_at_zero(alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float) -> Range:
    low, high = oc.pair_bounds(alpha_i, alpha_j, y_i, y_j, C)
    if y_i == y_j:
        low = 0
    return low, high


@exercise.alternative
def from_the_ends_of_the_line(alpha_i: float, alpha_j: float, y_i: float, y_j: float, C: float) -> Range:
    ends = alpha_j + y_i * y_j * (alpha_i - np.array([0, C]))
    return np.sort(ends.clip(0, C)).tolist()
