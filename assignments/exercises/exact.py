"""Exact line search, on any φ with one valley."""

import math
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function


def three_figures(value: float) -> float:
    return float(f"{value:.3g}")


def parabola(rng: Generator) -> Call:
    a, b, c = rng.uniform([0.05, 0.5, 1], [0.95, 9, 5]).round(3).tolist()
    return Call(Function(f"lambda t: {b} * (t - {a})**2 - {c}"), -2 * a * b)


def with_minimum(low: float, high: float) -> Callable[[Generator], Call]:
    """Draw a φ that is no parabola. It is finite for all t ≥ 0, and its bottom is sharp enough to find."""

    def draw(rng: Generator) -> Call:
        a = three_figures(low * (high / low) ** rng.random())
        b = round(rng.uniform(1, 9), 1)
        shapes = [
            (f"{b} * ((t / {a})**4 - 4 * t / {a})", -4 * b / a),
            (f"np.sqrt(1 + {b} * (t / {a} - 1)**2)", -b / a / math.sqrt(1 + b)),
            (f"np.log(1 + {b} * (t / {a} - 1)**2)", -2 * b / a / (1 + b)),
        ]
        formula, slope = shapes[rng.integers(len(shapes))]
        return Call(Function(f"lambda t: {formula}"), slope)

    return draw


def uphill(rng: Generator) -> Call:
    slope = round(rng.uniform(0.01, 5), 2)
    return Call(Function(f"lambda t: t**2 + {slope} * t"), slope)


def near_enough(got: Any, expected: Any, given: Any) -> str | None:
    if got is None:
        return "It returned None. Is a `return` missing?"
    error = abs(np.asarray(got).item() - expected) / expected
    # A little over the stated 1e-4, since the reference has an error of its own.
    if error <= 1.01e-4:
        return None
    message = f"Its relative error is {error:.3g}, and at most 0.0001 is allowed."
    if error * expected < 1e-4:
        message += " The error is below 0.0001 only in absolute terms."
    return message


def kind_of_miss(got: Any, expected: Any, given: Any) -> Any:
    """Searches with the same fault stop at different numbers, so compare the way in which they miss."""
    if expected < 1e-3 and abs(got - expected) < 1e-4:
        return "near, but only in absolute terms"
    if any(math.isclose(got, limit, rel_tol=1e-3) for limit in (5, 10, 20, 50, 100)) and got < expected:
        return "at a fixed limit"
    return got


exercise = Exercise(
    oc.exact,
    [
        Check(
            "finds the bottom of a parabola",
            1,
            [Call(Function("lambda t: (t - 0.3)**2 + 2"), -0.6)],
            parabola,
            count=2,
        ),
        Check(
            "finds the bottom of other valleys",
            3,
            [Call(Function("lambda t: t**4 - 2 * t"), -2.0)],
            with_minimum(0.03, 0.9),
            count=2,
        ),
        Check(
            "finds a minimum beyond t = 1",
            3,
            [
                Call(Function("lambda t: (t - 250)**2"), -500.0),
                Call(Function("lambda t: t**3 - 5 * t"), -5.0),
                Call(Function("lambda t: np.log(1 + (t / 9000 - 1)**2)"), -1 / 9000),
            ],
            with_minimum(150, 9000),
            count=2,
        ),
        Check(
            "finds a tiny step to the same relative accuracy",
            2,
            [Call(Function("lambda t: (9000 * t)**4 - 36000 * t"), -36000.0)],
            with_minimum(1.2e-4, 5e-4),
            count=2,
        ),
        Check(
            "refuses a slope that is not negative",
            1,
            [Call(Function("lambda t: (t + 1)**2"), 2.0), Call(Function("lambda t: t**2"), 0.0)],
            uphill,
            count=2,
            raises=True,
        ),
    ],
    rtol=1e-4,
    accept=near_enough,
    symptom=kind_of_miss,
)

# This registers the known mistakes and the alternatives.
import_module("._answers.exact", __package__)
