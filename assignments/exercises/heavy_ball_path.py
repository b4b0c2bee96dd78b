"""The path of the heavy ball, with its update passed in."""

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


@exercise.mistake("Your path is one point short at its end. How many points do three steps visit?", *RECORD)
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
