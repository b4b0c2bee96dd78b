"""Known mistakes in `descent_path`, and right answers in other styles."""

from typing import Any

import numpy as np

import optcourse as oc

from .._paths import Array, Gradient
from ..descent_path import descent_path, exercise


@exercise.mistake(
    "Every row is the last point. After `x -= ...` or `x += ...`, is `x` a new array or the old one? "
    "What, then, does your list hold?",
    "03",
    "Recording the path",
)
def every_row_is_the_last_point(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    x = np.array(x0, float)
    path = [x]
    for _ in range(steps):
        x -= lr * grad(x)
        path.append(x)
    return np.array(path)


@exercise.mistake(
    "The start is right, but every later row is the last point. Does each step make a new array, "
    "or overwrite one that you have already stored?",
    "03",
    "Recording the path",
)
def later_rows_are_the_last_point(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return np.vstack([x0, every_row_is_the_last_point(grad, x0, lr, steps)[1:]])


@exercise.mistake(
    "Your path begins after the first step. How many points does a walk of three steps visit?",
    "03",
    "Recording the path",
)
def omits_the_start(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return np.array(list(descent_path(grad, x0, lr, steps)[1:]))


@exercise.mistake(
    "Your path is one point short. How many points does a walk of three steps visit, start and all?",
    "03",
    "Recording the path",
)
def one_step_short(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return np.array(list(descent_path(grad, x0, lr, steps)[:-1]))


@exercise.mistake(
    "Your path holds the start twice, and ends a step early. Do you record a point before or after you move?",
    "03",
    "Recording the path",
)
def records_the_start_twice(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return np.vstack([x0, descent_path(grad, x0, lr, steps)[:-1]])


@exercise.mistake(
    "You return where the walk ends, but not the path. Where do you keep the earlier points?",
    "03",
    "Recording the path",
)
def returns_only_the_end(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return descent_path(grad, x0, lr, steps)[-1]


@exercise.mistake("Your path climbs. Does the gradient point uphill or downhill?", "03", "Steepest descent")
def goes_uphill(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return descent_path(lambda x: -grad(x), x0, lr, steps)


@exercise.mistake(
    "Your first step is right, and then you repeat it in a straight line. Where do you take the gradient?",
    "03",
    "A walk down the bowl",
)
def keeps_the_first_gradient(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return descent_path(lambda x: grad(x0), x0, lr, steps)


@exercise.mistake(
    "You stop early where the gradient vanishes. How many rows must this path have, whatever happens?",
    "03",
    "Recording the path",
)
def stops_at_a_minimiser(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return oc.gradient_descent(oc.Problem(lambda x: 0.0, grad), x0, lr, max_iter=steps).points


TRUNCATED = (
    "From an integer start, your points lose their fractions. What type of number can your array hold?"
)


@exercise.mistake(TRUNCATED, "03", "Integer starts")
def stores_integers(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return descent_path(grad, x0, lr, steps).astype(np.asarray(x0).dtype)


@exercise.mistake(TRUNCATED, "03", "Integer starts")
def steps_between_integers(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    path = np.array([x0] * (steps + 1))
    for k in range(steps):
        path[k + 1] = path[k] - lr * grad(path[k])
    return path


def in_place(grad: Gradient, x: Any, lr: float, steps: int) -> Array:
    path = [np.array(x)]
    for _ in range(steps):
        x -= lr * grad(x)
        path.append(x.copy())
    return np.array(path)


CANNOT_CAST = (
    "NumPy refuses to write your step into an array of integers. What should `x0` become on the way in?"
)


@exercise.mistake(CANNOT_CAST, "03", "Integer starts")
def updates_integers_in_place(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return in_place(grad, np.array(x0), lr, steps)


@exercise.mistake(CANNOT_CAST, "03", "Integer starts")
def never_converts_the_start(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return in_place(grad, x0.copy(), lr, steps)


@exercise.mistake(
    "The caller's `x0` has changed after the call. Is your `x` a copy of it, or another name for it?",
    "03",
    "Integer starts",
)
def overwrites_the_start(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    return in_place(grad, np.asarray(x0, float), lr, steps)


@exercise.alternative
def in_plain_lists(grad: Any, x0: Any, lr: float, steps: int) -> list[list[float]]:
    rows = [list(x0)]
    while len(rows) <= steps:
        rows.append([a - lr * b for a, b in zip(rows[-1], grad(rows[-1]))])
    return rows


@exercise.alternative
def by_summing_gradients(grad: Gradient, x0: Any, lr: float, steps: int) -> Array:
    totals = np.zeros((steps + 1, len(x0)))
    for k in range(steps):
        totals[k + 1 :] += grad(x0 - lr * totals[k])
    return x0 - lr * totals
