"""The path of gradient descent at a constant rate."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._paths import (
    BOWL,
    BOWL_GRAD,
    SQUARE,
    SQUARE_GRAD,
    Array,
    Gradient,
    as_integers,
    convex_problem,
    on_contours,
    same_path,
)


def descent_path(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    points = oc.gradient_descent(oc.Problem(lambda x: 0.0, grad), x0, lr, tol=0, max_iter=steps).points
    # The library stops once x can no longer move, so the rows that are left repeat its last.
    rows_left = steps + 1 - len(points)
    return np.pad(points, [(0, rows_left), (0, 0)], mode="edge")


def on_bowl(x0: Any, lr: float, steps: int) -> Call:
    return Call(BOWL_GRAD, x0, lr, steps).noting(f=BOWL)


def on_a_random_problem(rng: Generator) -> Call:
    f, grad, x0 = convex_problem(rng)
    lr = round(rng.uniform(0.02, 0.15), 3)
    steps = int(rng.integers(3, 11))
    return Call(grad, x0, lr, steps).noting(f=f)


def from_integers(rng: Generator) -> Call:
    call = on_a_random_problem(rng)
    grad, x0, lr, steps = call.args
    return Call(grad, as_integers(rng, x0), lr, steps).noting(**call.notes, only_end=True)


def diverging(rng: Generator) -> Call:
    x0 = rng.uniform(1, 9, 2).round(2)
    lr = round(rng.uniform(0.6, 1), 2)
    steps = int(rng.integers(3, 9))
    return on_bowl(x0, lr, steps)


START = np.array([-5.0, -5.0])

exercise = Exercise(
    descent_path,
    [
        Check(
            "ends at the right point",
            3,
            [on_bowl(START, 0.2, 3).noting(only_end=True), on_bowl(START, 0.48, 50).noting(only_end=True)],
            lambda rng: on_a_random_problem(rng).noting(only_end=True),
            count=3,
        ),
        Check(
            "records the start and every point after it",
            3,
            [on_bowl(START, 0.4, 4), on_bowl(START, 0.15, 1)],
            on_a_random_problem,
            count=3,
        ),
        Check(
            "takes exactly the steps asked for, whatever happens",
            1,
            [
                on_bowl(START, 0.2, 0),
                Call(SQUARE_GRAD, np.array([0.0]), 0.2, 2).noting(f=SQUARE),
                on_bowl(START, 0.5, 4),
                on_bowl(START, 2.75, 10),
            ],
            diverging,
            count=2,
        ),
        Check(
            "accepts a list or integers as the start",
            2,
            [on_bowl(x0, 0.2, 2).noting(only_end=True) for x0 in ([-5, -5], np.array([-5, -5]))],
            from_integers,
            count=2,
        ),
        Check(
            "leaves x0 as it was", 1, [on_bowl(START, 0.2, 2)], on_a_random_problem, count=1, unchanged=True
        ),
    ],
    accept=same_path,
    sketch=on_contours,
    forbid=[oc.gradient_descent, oc.descend, oc.heavy_ball, oc.nesterov],
)

# This registers the known mistakes and the alternatives.
import_module("._answers.descent_path", __package__)
