"""One step of the heavy ball."""

from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._paths import Array

State = tuple[Array, Array]


def state(x: list[float], v: list[float], g: list[float], lr: float, beta: float) -> Call:
    return Call(np.array(x, float), np.array(v, float), np.array(g, float), lr, beta)


def moving(rng: Generator) -> Call:
    n = rng.integers(1, 6)
    sizes = rng.uniform(0.5, 5, (3, n))
    signs = rng.choice([-1, 1], (3, 1))
    x, v, g = (sizes * signs).round(2)
    lr = round(rng.uniform(0.01, 0.6), 3)
    beta = round(rng.uniform(0.1, 0.95), 2)
    return Call(x, v, g, lr, beta)


def at_rest(rng: Generator) -> Call:
    x, v, g, lr, beta = moving(rng).args
    return Call(x, np.zeros_like(v), g, lr, beta)


def same_part(got: Any, expected: Any, given: Any) -> str | None:
    """Judge the position or the velocity, so that a slip in one does not cost the points for both."""
    if not (isinstance(got, tuple | list | np.ndarray) and len(got) == 2):
        return "It should return a pair: the new position, and then the new velocity."
    k = ["position", "velocity"].index(given.part)
    if np.shape(got[k]) != expected[k].shape:
        return f"The new {given.part} has shape {np.shape(got[k])}, not {expected[k].shape}."
    right = np.abs(got[k] - expected[k]).max() <= 1e-7 * np.abs(expected).max()
    return None if right else f"The new {given.part} is wrong."


def examples(part: str) -> list[Call]:
    calls = [
        state([0.8], [-0.2], [1.6], 0.01, 0.9),
        state([-4.5, -1], [0.5, 4], [-2.45, -4], 0.2, 0.5),
        state([1, 2], [3, -1], [2, 4], 0.1, 0.0),
        state([0, 0], [1, -2], [0, 0], 0.1, 0.6),  # The ball coasts through a minimiser.
    ]
    return [call.noting(part=part) for call in calls]


exercise = Exercise(
    oc.momentum_update,
    [
        Check(
            "takes a plain gradient step from rest",
            1,
            [state([1], [0], [2], 0.1, 0.9).noting(part="position")],
            lambda rng: at_rest(rng).noting(part="position"),
            count=3,
        ),
        Check(
            "returns the new velocity",
            2,
            examples("velocity"),
            lambda rng: moving(rng).noting(part="velocity"),
        ),
        Check(
            "returns the new position",
            2,
            examples("position"),
            lambda rng: moving(rng).noting(part="position"),
        ),
        Check(
            "leaves its arguments as they were",
            1,
            [state([0.8], [-0.2], [1.6], 0.1, 0.9)],
            moving,
            count=1,
            unchanged=True,
        ),
    ],
    accept=same_part,
    forbid=[oc.heavy_ball, oc.nesterov],
)

CARRYING = ("05", "Carrying the velocity")
CONVENTIONS = ("05", "Conventions")


@exercise.mistake(
    "This is PyTorch's form, whose velocity is a sum of gradients. In ours the velocity is the move itself. "
    "Where does the rate enter then?",
    *CONVENTIONS,
)
def pytorch_form(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    v = beta * v + g
    return x - lr * v, v


@exercise.mistake(
    "This is the moving average, as inside Adam. In our form, should β weaken the new push, "
    "and is the velocity a gradient or a move?",
    *CONVENTIONS,
)
def moving_average(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    v = beta * v + (1 - beta) * g
    return x - lr * v, v


@exercise.mistake(
    "Your push is 1 − β times the right one. From rest, should the step depend on β?", *CONVENTIONS
)
def damps_the_push(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    return oc.momentum_update(x, v, (1 - beta) * g, lr, beta)


@exercise.mistake(
    "Your velocity points against the motion, and you subtract it. Which way does ours point?", *CONVENTIONS
)
def velocity_points_backwards(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    v = beta * v + lr * g
    return x - v, v


@exercise.mistake("Your push is uphill. Which way does the gradient point?", "05", "The heavy ball")
def pushes_uphill(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    return oc.momentum_update(x, v, -g, lr, beta)


@exercise.mistake(
    "The velocity is right, but from rest your ball does not move. Which velocity should move it?", *CARRYING
)
def moves_by_the_old_velocity(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    return x + v, beta * v - lr * g


@exercise.mistake(
    "The position is right, but you hand back the old velocity. What will the next step need?",
    *CARRYING,
)
def returns_the_old_velocity(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    return x + beta * v - lr * g, v


@exercise.mistake(
    "The velocity is right, but you move by `lr` times it. Has it not met the rate already?", *CONVENTIONS
)
def applies_the_rate_twice(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    v = beta * v - lr * g
    return x + lr * v, v


@exercise.mistake("Both values are right, but each is in the other's place. Which comes first?", *CARRYING)
def swaps_the_results(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    return oc.momentum_update(x, v, g, lr, beta)[::-1]


@exercise.mistake(
    "The caller's arrays have changed after the call. Do `*=` and `+=` make a new array?", *CARRYING
)
def updates_in_place(x: Array, v: Array, g: Array, lr: float, beta: float) -> State:
    v *= beta
    v -= lr * g
    x += v
    return x, v


@exercise.alternative
def position_first(x: Array, v: Array, g: Array, lr: float, beta: float) -> list[list[float]]:
    new = [a - lr * c + beta * b for a, b, c in zip(x, v, g)]
    return [new, [after - before for after, before in zip(new, x)]]


@exercise.alternative
def as_one_matrix(x: Array, v: Array, g: Array, lr: float, beta: float) -> Array:
    return np.array([[1, beta, -lr], [0, beta, -lr]]) @ np.array([x, v, g])
