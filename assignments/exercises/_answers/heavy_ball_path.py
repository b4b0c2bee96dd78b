"""Known mistakes in `heavy_ball_path`, and right answers in other styles."""

from typing import Any

import numpy as np

import optcourse as oc

from .._paths import Array, Gradient
from ..heavy_ball_path import exercise, heavy_ball_path

CARRYING = ("05", "Carrying the velocity")
RECORD = ("03", "Recording the path")


@exercise.mistake(
    "Every step of yours starts from rest. What becomes of the velocity that `update` returns?",
    *CARRYING,
)
def drops_the_velocity(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    def update_from_rest(x: Array, v: Array, g: Array, lr: float, beta: float) -> Any:
        return update(x, 0 * v, g, lr, beta)

    return heavy_ball_path(grad, x0, lr, beta, steps, update_from_rest)


@exercise.mistake(
    "After a right first step, your ball speeds up in a straight line. Where do you take the gradient?",
    *CARRYING,
)
def keeps_the_first_gradient(
    grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any
) -> Array:
    return heavy_ball_path(lambda x: grad(x0), x0, lr, beta, steps, update)


@exercise.mistake(
    "This is Nesterov's path. At which point does the heavy ball take its gradient?",
    "05",
    "Nesterov's look-ahead",
)
def looks_ahead(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    def update_looking_ahead(x: Array, v: Array, g: Array, lr: float, beta: float) -> Any:
        return update(x, v, grad(x + beta * v), lr, beta)

    return heavy_ball_path(grad, x0, lr, beta, steps, update_looking_ahead)


@exercise.mistake("Your ball starts with the velocity `x0`. What is its velocity at rest?", *CARRYING)
def starts_with_velocity_x0(
    grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any
) -> Array:
    points = [np.array(x0, float)]
    v = np.array(x0, float)
    for _ in range(steps):
        x, v = update(points[-1], v, grad(points[-1]), lr, beta)
        points.append(x)
    return np.array(points)


@exercise.mistake(
    "Your path is the classical one, even when `update` is another rule. Do you call it?", "05", "Conventions"
)
def ignores_update(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    return heavy_ball_path(grad, x0, lr, beta, steps, oc.momentum_update)


@exercise.mistake("Your path begins after the first step. How many points do three steps visit?", *RECORD)
def omits_the_start(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    return np.array(list(heavy_ball_path(grad, x0, lr, beta, steps, update)[1:]))


@exercise.mistake(
    "Your path is one point short. How many points do three steps visit, start and all?", *RECORD
)
def one_step_short(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    return np.array(list(heavy_ball_path(grad, x0, lr, beta, steps, update)[:-1]))


@exercise.mistake(
    "Every row is the last point. Does each step make a new array, or overwrite one that you have stored?",
    *RECORD,
)
def every_row_is_the_last_point(
    grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any
) -> Array:
    path = heavy_ball_path(grad, x0, lr, beta, steps, update)
    return np.array([path[-1]] * len(path))


@exercise.mistake(
    "You stop where the gradient is zero. Is the ball at rest there, and how many rows must the path have?",
    "05",
    "The heavy ball",
)
def stops_at_a_zero_gradient(
    grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any
) -> Array:
    return oc.heavy_ball(oc.Problem(lambda x: 0.0, grad), x0, lr, beta, update=update, max_iter=steps).points


TRUNCATED = (
    "From an integer start, your points lose their fractions. What type of number can your array hold?"
)


@exercise.mistake(TRUNCATED, "03", "Integer starts")
def steps_between_integers(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    path = np.array([x0] * (steps + 1))
    v = np.zeros(len(x0))
    for k in range(steps):
        path[k + 1], v = update(path[k], v, grad(path[k]), lr, beta)
    return path


@exercise.mistake(TRUNCATED, "03", "Integer starts")
def stores_integers(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    return heavy_ball_path(grad, x0, lr, beta, steps, update).astype(np.asarray(x0).dtype)


@exercise.mistake(
    "The caller's `x0` has changed after the call. Is your `x` a copy of it, or another name for it?",
    "03",
    "Integer starts",
)
def overwrites_the_start(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    path = heavy_ball_path(grad, x0, lr, beta, steps, update)
    np.asarray(x0, float)[:] = path[-1]
    return path


@exercise.alternative
def by_recursion(
    grad: Any, x0: Any, lr: float, beta: float, steps: int, update: Any, v: Any = 0
) -> list[Any]:
    if steps == 0:
        return [list(x0)]
    x, v = update(x0, v, grad(x0), lr=lr, beta=beta)
    return [list(x0), *by_recursion(grad, x, lr, beta, steps - 1, update, v)]


@exercise.alternative
def in_one_table(grad: Gradient, x0: Any, lr: float, beta: float, steps: int, update: Any) -> Array:
    states = np.zeros((steps + 1, 2, len(x0)))
    states[0, 0] = x0
    for k in range(steps):
        x, v = states[k]
        states[k + 1] = update(x, v, grad(x), lr, beta)
    return states[:, 0]
