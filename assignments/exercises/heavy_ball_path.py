"""The path of the heavy ball, with its update passed in."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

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

# Adding zeros lets a ball start from the plain number 0, as it can with the student's own update.
CLASSICAL = Function("lambda x, v, g, lr, beta: oc.momentum_update(x, v + np.zeros(len(x)), g, lr, beta)")
AVERAGED = Function(
    "lambda x, v, g, lr, beta: (x - lr * (beta * v + (1 - beta) * g), beta * v + (1 - beta) * g)"
)


def heavy_ball_path(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    """Not `oc.heavy_ball`, which stops at a zero gradient even if the ball is still moving."""
    points = [np.array(x0, float)]
    v = np.zeros(len(x0))
    for _ in range(steps):
        x, v = update(points[-1], v, grad(points[-1]), lr, beta)
        points.append(x)
    return np.array(points)


def on_bowl(x0: Any, lr: float, beta: float, steps: int, update: Function = CLASSICAL) -> Call:
    return Call(BOWL_GRAD, x0, lr, beta, steps, update).noting(f=BOWL)


def on_a_random_problem(rng: Generator, update: Function = CLASSICAL) -> Call:
    f, grad, x0 = convex_problem(rng)
    lr, beta = rng.uniform([0.02, 0.3], [0.15, 0.95]).round(3).tolist()
    steps = int(rng.integers(3, 9))
    return Call(grad, x0, lr, beta, steps, update).noting(f=f)


def from_integers(rng: Generator) -> Call:
    call = on_a_random_problem(rng)
    grad, x0, lr, beta, steps, update = call.args
    return Call(grad, as_integers(rng, x0), lr, beta, steps, update).noting(**call.notes, only_end=True)


START = np.array([-5.0, -5.0])

exercise = Exercise(
    heavy_ball_path,
    [
        Check(
            "ends at the right point",
            3,
            [on_bowl(START, 0.2, 0.9, steps).noting(only_end=True) for steps in (4, 20)],
            lambda rng: on_a_random_problem(rng).noting(only_end=True),
            count=3,
        ),
        Check(
            "records the start and every point after it",
            4,
            [
                on_bowl(START, 0.3, 0.5, 5),
                Call(SQUARE_GRAD, np.array([1.0]), 0.1, 0.9, 0, CLASSICAL).noting(f=SQUARE),
                on_bowl(START, 0.2, 0.0, 2),
                # The first step lands on the minimiser, and the ball must roll on.
                on_bowl(np.array([20.0, -5.0]), 0.25, 0.9, 3),
            ],
            on_a_random_problem,
            count=3,
        ),
        Check(
            "uses the update that it is given",
            2,
            [on_bowl(START, 0.5, 0.8, 4, AVERAGED).noting(only_end=True)],
            lambda rng: on_a_random_problem(rng, AVERAGED).noting(only_end=True),
            count=2,
        ),
        Check(
            "accepts a list or integers as the start",
            2,
            [on_bowl(x0, 0.2, 0.9, 3).noting(only_end=True) for x0 in ([-5, -5], np.array([-5, -5]))],
            from_integers,
            count=2,
        ),
        Check(
            "leaves x0 as it was",
            1,
            [on_bowl(START, 0.2, 0.9, 2)],
            on_a_random_problem,
            count=1,
            unchanged=True,
        ),
    ],
    accept=same_path,
    sketch=on_contours,
    forbid=[oc.heavy_ball, oc.nesterov, oc.momentum_update],
)

# This registers the known mistakes and the alternatives.
import_module("._answers.heavy_ball_path", __package__)
