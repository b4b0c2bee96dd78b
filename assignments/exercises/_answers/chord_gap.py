"""Known mistakes in `chord_gap`, and right answers in other styles."""

from typing import Any

import numpy as np

import optcourse as oc

from ..chord_gap import exercise

CHORD = ("02", "The chord test")


def checked(x: Any, y: Any, weight: float) -> tuple[Any, Any]:
    if not 0 <= weight <= 1:
        raise ValueError("weight is outside [0, 1]")
    return np.array(x, float), np.array(y, float)


@exercise.mistake(
    "Your gap has the right size and the wrong sign. It should be positive where the graph is above the "
    "chord. Which height do you take from which?",
    *CHORD,
)
def chord_minus_graph(f: Any, x: Any, y: Any, weight: float) -> float:
    return -oc.chord_gap(f, x, y, weight)


@exercise.mistake(
    "You return the gap for the weight 1 − θ. At θ = 1, which end of the chord should you be at?", *CHORD
)
def weights_y_instead(f: Any, x: Any, y: Any, weight: float) -> float:
    return oc.chord_gap(f, y, x, weight)


@exercise.mistake(
    "You are right at the midpoint, but your gap is not 0 at the ends. Do the point and the chord's height "
    "give θ to the same end?",
    *CHORD,
)
def point_from_the_other_end(f: Any, x: Any, y: Any, weight: float) -> float:
    x, y = checked(x, y, weight)
    return f(x + weight * (y - x)) - weight * f(x) - (1 - weight) * f(y)


@exercise.mistake(
    "You are right at the midpoint, but your gap is not 0 at the ends. At θ = 1 the point is x. What should "
    "the chord's height be there?",
    *CHORD,
)
def chord_from_the_other_end(f: Any, x: Any, y: Any, weight: float) -> float:
    x, y = checked(x, y, weight)
    return f(weight * x + (1 - weight) * y) - (1 - weight) * f(x) - weight * f(y)


@exercise.mistake(
    "Your gap is too large by 2(1 − θ) f(y). Is the whole of the chord's height subtracted, or only its "
    "first term?",
    *CHORD,
)
def drops_the_brackets(f: Any, x: Any, y: Any, weight: float) -> float:
    x, y = checked(x, y, weight)
    return f(weight * x + (1 - weight) * y) - weight * f(x) + (1 - weight) * f(y)


@exercise.mistake(
    "Your gap is never negative. Its sign is what tells a violation from a chord that behaves. Where is the "
    "sign lost?",
    *CHORD,
)
def absolute_gap(f: Any, x: Any, y: Any, weight: float) -> float:
    return abs(oc.chord_gap(f, x, y, weight))


@exercise.mistake("You return the gap at the midpoint whatever the weight. Where does θ come in?", *CHORD)
def always_the_midpoint(f: Any, x: Any, y: Any, weight: float) -> float:
    x, y = checked(x, y, weight)
    return oc.chord_gap(f, x, y, 0.5)


@exercise.mistake(
    "It works for arrays and fails for lists. What does `0.5 * [1, 2]` do in Python?", "03", "Integer starts"
)
def multiplies_a_list(f: Any, x: Any, y: Any, weight: float) -> float:
    checked(x, y, weight)
    return f(weight * x + (1 - weight) * y) - weight * f(x) - (1 - weight) * f(y)


@exercise.mistake(
    "You refuse the weights 0 and 1. They are the ends of the chord. Does [0, 1] include them?", *CHORD
)
def refuses_the_ends(f: Any, x: Any, y: Any, weight: float) -> float:
    if weight in (0, 1):
        raise ValueError("weight must lie in [0, 1]")
    return oc.chord_gap(f, x, y, weight)


@exercise.mistake(
    "A weight outside [0, 1] raises no `ValueError`, though the point is then not between x and y. Does "
    "your code stop θ = 1.5, and θ = −0.25 too?",
    *CHORD,
)
def accepts_any_weight(f: Any, x: Any, y: Any, weight: float) -> float:
    x, y = np.array(x, float), np.array(y, float)
    return f(weight * x + (1 - weight) * y) - weight * f(x) - (1 - weight) * f(y)


@exercise.mistake(
    "The caller's array is different after your call. Which of your operations work in place, as `*=` does?",
    "03",
    "Recording the path",
)
def scales_x_in_place(f: Any, x: Any, y: Any, weight: float) -> float:
    gap = oc.chord_gap(f, x, y, weight)
    x = np.asarray(x, float)
    x *= weight
    return gap


@exercise.mistake(
    "Between integer ends, your point loses its fractions. What type of number can your array hold?",
    "03",
    "Integer starts",
)
def stores_integers(f: Any, x: Any, y: Any, weight: float) -> float:
    dtype = np.asarray(x).dtype
    x, y = checked(x, y, weight)
    between = (weight * x + (1 - weight) * y).astype(dtype)
    return f(between) - weight * f(x) - (1 - weight) * f(y)


@exercise.alternative
def by_coordinates(f: Any, x: Any, y: Any, weight: float) -> float:
    if weight < 0 or weight > 1:
        raise ValueError(weight)
    between = [end + weight * (start - end) for start, end in zip(x, y)]
    return (f(between) - f(y)) - weight * (f(x) - f(y))


@exercise.alternative
def by_averages(f: Any, x: Any, y: Any, weight: float) -> float:
    ends, weights = np.array([x, y]), np.array([weight, 1 - weight])
    if weights.min() < 0:
        raise ValueError(weight)
    return f(weights @ ends) - np.average([f(end) for end in ends], weights=weights)
