"""A search for a chord that refutes convexity.

Where f is not convex, over a third of the chords in the box show it. So 60 random chords all miss with
probability below 1e-10.
"""

import itertools
import random
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

from ._in_turn import in_turn

SEARCH = ("02", "Searching for a counterexample")
ROUNDING = ("02", "Rounding is not a violation")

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


def random_chords(box: Box) -> Iterator[Chord]:
    rng = np.random.default_rng(0)
    low, high = np.transpose(box)
    for _ in range(60):
        yield rng.uniform(low, high), rng.uniform(low, high), rng.uniform(0.1, 0.9)


def first_witness(chords: Iterable[Chord], f: Any, gap: Any, tol: float = 1e-9) -> Chord | None:
    for x, y, weight in chords:
        if gap(f, x, y, weight) > tol:
            return x, y, weight
    return None


@exercise.mistake(
    "Your chords have a negative gap: there the graph lies below the chord, as convexity wants. Which sign "
    "refutes it?",
    "02",
    "The chord test",
)
def looks_for_a_negative_gap(f: Any, box: Box, gap: Any) -> Chord | None:
    return first_witness(random_chords(box), f, lambda f, x, y, weight: -gap(f, x, y, weight))


@exercise.mistake(
    "You report a chord whose gap is no more than 10⁻⁹. Rounding alone gives a straight line tiny positive "
    "gaps. How large must a gap be to count?",
    *ROUNDING,
)
def no_tolerance(f: Any, box: Box, gap: Any) -> Chord | None:
    return first_witness(random_chords(box), f, gap, tol=0)


@exercise.mistake(
    "You find clear violations, but miss gaps of about 10⁻⁷. What do you compare the gap with?", *ROUNDING
)
def tolerance_too_large(f: Any, box: Box, gap: Any) -> Chord | None:
    return first_witness(random_chords(box), f, gap, tol=1e-5)


@exercise.mistake(
    "You return None even where every chord is a witness. Does the search go on after a chord that shows "
    "nothing? Are its two ends different, and is a witness returned once found?",
    *SEARCH,
)
def never_finds_one(f: Any, box: Box, gap: Any) -> Chord | None:
    corner = np.array(box)[:, 0]
    return first_witness([(corner, corner, 0.5)], f, gap)


@exercise.mistake(
    "You find nothing for a product such as x₁x₂. It is convex along each axis, and along the diagonal of "
    "the box. Do you try enough chords, and can they point in every direction?",
    *SEARCH,
)
def keeps_to_the_diagonal(f: Any, box: Box, gap: Any) -> Chord | None:
    low, high = np.transpose(box)
    points = np.linspace(low, high, 12)
    return first_witness(((x, y, 0.5) for x, y in itertools.combinations(points, 2)), f, gap)


@exercise.mistake(
    "With several variables, your chords leave the box. Does each coordinate come from its own interval?",
    *SEARCH,
)
def one_interval_for_all(f: Any, box: Box, gap: Any) -> Chord | None:
    return first_witness(random_chords([box[0]] * len(box)), f, gap)


@exercise.mistake(
    "Your chords lie outside the box, where f may bend quite differently. How do `low` and `high` enter the "
    "points that you try?",
    *SEARCH,
)
def searches_the_unit_cube(f: Any, box: Box, gap: Any) -> Chord | None:
    return first_witness(random_chords([(0, 1)] * len(box)), f, gap)


@exercise.alternative
def on_a_grid(f: Any, box: Box, gap: Any) -> Chord | None:
    ticks = {1: 12, 2: 4, 3: 3}[len(box)]
    points = itertools.product(*(np.linspace(low, high, ticks) for low, high in box))
    return first_witness(((x, y, 0.5) for x, y in itertools.combinations(points, 2)), f, gap)


@exercise.alternative
def widest_of_all(f: Any, box: Box, gap: Any) -> Any:
    rng = random.Random(1)
    points = [[rng.uniform(*interval) for interval in box] for _ in range(61)]
    size, x, y = max((gap(f, x, y, weight=0.3), x, y) for x, y in itertools.pairwise(points))
    return [x, y, 0.3] if size > 1e-9 else None


@exercise.alternative
def with_a_scaled_tolerance(f: Any, box: Box, gap: Any) -> Chord | None:
    for x, y, weight in random_chords(box):
        if gap(f, x, y, weight) > 1e-9 * max(abs(f(x)), abs(f(y))):
            return x, y, weight
    return None
