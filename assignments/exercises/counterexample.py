"""A search for a chord that refutes convexity.

Where f is not convex, over a third of the chords in the box show it. So 60 random chords all miss with
probability below 1e-10.
"""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

from ._in_turn import in_turn

Box = list[tuple[float, float]]
Chord = tuple[Any, Any, float]

GAP = Function("lambda f, x, y, weight: oc.chord_gap(f, x, y, weight)")
MIRRORED_GAP = Function("lambda f, x, y, weight: oc.chord_gap(f, y, x, 1 - weight)")


def counterexample(f: Any, box: Box, gap: Any) -> Chord | None:
    found = oc.find_violation(f, box, samples=200)
    if found is None or gap(f, found.x, found.y, found.weight) <= 1e-9:
        return None
    return found.x, found.y, found.weight


def accept(got: Any, expected: Any, given: Any) -> str | None:
    if got is None:
        if expected is None:
            return None
        return "It returned None, but over a third of the chords in this box are witnesses. Any one will do."
    x, y, weight = got
    ends = np.array([np.ravel(x), np.ravel(y)], float)
    weight = float(np.asarray(weight).item())
    low, high = np.transpose(given.box)
    if ends.shape[1] != len(low):
        return f"x and y must each have length {len(low)}, like the box."
    if not ((low - 1e-9 <= ends) & (ends <= high + 1e-9)).all():
        return "An end of your chord is outside the box."
    if not 0 <= weight <= 1:
        return "The third entry must be the weight, in [0, 1]."
    gap = oc.chord_gap(given.f, ends[0], ends[1], weight)
    if expected is not None:
        # A gap that is clear of rounding is let through, so that a tolerance scaled by f passes too.
        rounding = 1e-12 * max(abs(given.f(end)) for end in ends)
        if gap > min(1e-9, rounding):
            return None
    return f"Your chord has the gap {gap:.3g}, and a witness needs more than 1e-9."


def symptom(got: Any, expected: Any, given: Any) -> str:
    if got is None:
        return "nothing found"
    x, y, weight = got
    ends = np.array([np.ravel(x), np.ravel(y)], float)
    low, high = np.transpose(given.box)
    if not ((low - 1e-9 <= ends) & (ends <= high + 1e-9)).all():
        return "outside the box"
    gap = oc.chord_gap(given.f, ends[0], ends[1], weight)
    return "below the chord" if gap < -1e-13 else "within the tolerance"


def draw_box(rng: Generator, size: int) -> Box:
    """Draw intervals that are apart from one another, and from [0, 1]."""
    lows = rng.permutation([-9.0, -4.5, 2.0, 6.5])[:size] + rng.uniform(0, 1, size)
    return [(round(low, 1), round(low + rng.uniform(2, 3), 1)) for low in lows.tolist()]


def offset(box: Box, k: int = 0) -> str:
    """Write coordinate k, measured from the centre of the box."""
    centre = sum(box[k]) / 2
    operator = "-" if centre > 0 else "+"
    return f"(x[{k}] {operator} {abs(centre):.2f})"


def cubic(rng: Generator, sign: int) -> Call:
    box = draw_box(rng, 1)
    a = round(sign * rng.uniform(0.5, 3), 2)
    return Call(Function(f"lambda x: {a} * {offset(box)}**3 + x[0]"), box, MIRRORED_GAP)


def saddle(rng: Generator, size: int) -> Call:
    box = draw_box(rng, size)
    a = round(rng.uniform(0.5, 3), 2)
    last = size - 1
    other = rng.integers(last)
    return Call(Function(f"lambda x: {a} * x[{other}] * x[{last}] - x[0]"), box, GAP)


def concave(rng: Generator, exponent: str = "") -> Call:
    """Draw −a x·x. An `exponent` such as "e-7" is written after a."""
    a = round(rng.uniform(1, 3), 2)
    return Call(Function(f"lambda x: -{a}{exponent} * x @ x"), draw_box(rng, 1), MIRRORED_GAP)


def convex_in_the_box(rng: Generator) -> Call:
    box = draw_box(rng, 2)
    return Call(Function(f"lambda x: -np.cos({offset(box)} / 2) - np.cos({offset(box, 1)} / 2)"), box, GAP)


def nearly_straight(rng: Generator) -> Call:
    a, b = rng.uniform([0.1, 6], [0.5, 9]).round(2).tolist()
    return Call(Function(f"lambda x: {a} * x[0] + {b} - 1e-11 * x[0]**2"), draw_box(rng, 1), GAP)


exercise = Exercise(
    counterexample,
    [
        Check(
            "finds a witness in one variable",
            2,
            [
                Call(Function("lambda x: np.sqrt(x[0])"), [(4.0, 9.0)], GAP),
                Call(Function("lambda x: (x[0] + 3)**3"), [(-4.0, -2.0)], GAP),
            ],
            in_turn(lambda rng: cubic(rng, sign=1), lambda rng: cubic(rng, sign=-1)),
            count=4,
        ),
        Check(
            "finds a witness in several variables",
            2,
            [
                Call(Function("lambda x: x[0] * x[1]"), [(2.0, 4.0), (-5.0, -3.0)], GAP),
                Call(Function("lambda x: x[1] * x[2]"), [(-3.0, -2.0), (2.0, 4.0), (6.0, 9.0)], GAP),
            ],
            in_turn(lambda rng: saddle(rng, 2), lambda rng: saddle(rng, 3)),
            count=4,
        ),
        Check(
            "returns None just when f is convex in the box",
            2,
            [
                Call(Function("lambda x: np.sin(x[0])"), [(3.5, 6.0)], GAP),
                Call(Function("lambda x: np.sin(x[0])"), [(6.5, 9.0)], GAP),
            ],
            in_turn(convex_in_the_box, concave),
            count=2,
        ),
        Check(
            "keeps to the tolerance",
            1,
            [
                Call(Function("lambda x: 0.3 * x[0] + 1 - 1e-11 * x[0]**2"), [(2.0, 5.0)], GAP),
                Call(Function("lambda x: -2e-7 * x[0]**2"), [(2.0, 5.0)], GAP),
            ],
            in_turn(nearly_straight, lambda rng: concave(rng, exponent="e-7")),
            count=2,
        ),
    ],
    accept=accept,
    symptom=symptom,
    forbid=["optcourse.convexity"],
)

# This registers the known mistakes and the alternatives.
import_module("._answers.counterexample", __package__)
