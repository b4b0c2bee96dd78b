"""Known mistakes in `counterexample`, and right answers in other styles."""

import itertools
import random
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..counterexample import Box, Chord, exercise

SEARCH = ("02", "Searching for a counterexample")
ROUNDING = ("02", "Rounding is not a violation")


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
    "refutes it, and has the chord that you return been tested for that sign?",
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
