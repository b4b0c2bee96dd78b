"""The height of a graph above one of its chords."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

from ._in_turn import in_turn

SQUARE = Function("lambda x: x[0]**2")
CUBE = Function("lambda x: x[0]**3")
SADDLE = Function("lambda x: x[0] * x[1] + 3")


def curved(rng: Generator) -> Function:
    a, b, c = rng.uniform([0.5, 1, 1], [2, 4, 5]).round(2).tolist()
    return Function(f"lambda x: {a} * x @ x - {b} * x[0]**3 + {c} * np.cos(x[-1])")


def chord(rng: Generator) -> tuple[Function, Any, Any]:
    x = rng.uniform(-2, 2, rng.integers(1, 5)).round(2)
    apart = rng.uniform(0.5, 2, x.size) * rng.choice([-1, 1], x.size)
    return curved(rng), x, (x + apart).round(2)


def at_the_midpoint(rng: Generator) -> Call:
    f, x, y = chord(rng)
    return Call(f, x, y, 0.5)


def off_centre(rng: Generator) -> Call:
    f, x, y = chord(rng)
    weight = rng.uniform(0.05, 0.4)
    if rng.integers(2) == 1:
        weight += 0.55
    return Call(f, x, y, round(weight, 2))


def with_weight_between(rng: Generator, low: float, high: float) -> Call:
    f, x, y = chord(rng)
    return Call(f, x, y, round(rng.uniform(low, high), 2))


def as_lists(rng: Generator) -> Call:
    x = rng.integers(-3, 3, rng.integers(1, 4))
    f = curved(rng)
    y = x + rng.choice([1, 3], x.size)
    return Call(f, x.tolist(), y.tolist(), 0.5)


exercise = Exercise(
    oc.chord_gap,
    [
        Check(
            "gives the gap at the midpoint",
            2,
            [
                Call(SQUARE, np.array([1.0]), np.array([4.0]), 0.5),
                Call(SADDLE, np.array([2.0, -1.0]), np.array([-1.0, 3.0]), 0.5),
            ],
            at_the_midpoint,
            count=4,
        ),
        Check(
            "gives the gap at any weight from 0 to 1",
            3,
            [Call(CUBE, np.array([1.0]), np.array([3.0]), weight) for weight in (0.25, 0.0, 1.0)],
            off_centre,
            count=4,
        ),
        Check(
            "takes lists of integers",
            1,
            [Call(Function("lambda x: x @ x"), [1, 2], [4, -3], 0.5), Call(CUBE, [-4], [1], 0.5)],
            as_lists,
            count=2,
        ),
        Check(
            "refuses a weight outside [0, 1]",
            1,
            [Call(SQUARE, np.array([1.0]), np.array([4.0]), weight) for weight in (1.5, -0.25)],
            in_turn(
                lambda rng: with_weight_between(rng, 1.01, 1.4),
                lambda rng: with_weight_between(rng, -0.4, -0.01),
            ),
            count=2,
            raises=True,
        ),
        Check(
            "leaves x and y as they were",
            1,
            [Call(CUBE, np.array([1.0]), np.array([3.0]), 0.25)],
            off_centre,
            count=1,
            unchanged=True,
        ),
    ],
    atol=1e-9,
    forbid=["optcourse.convexity"],
)

# This registers the known mistakes and the alternatives.
import_module("._answers.chord_gap", __package__)
