"""Exact line search, on any φ with one valley.

Some wrong brackets, such as [t, 2t] once φ(3t) ≥ φ(t), hold the minimiser of every symmetric φ. They lose it
only if one side is much steeper, and only over part of each doubling interval [2ᵏ, 2ᵏ⁺¹]. Which part depends
on the answer's first trial, but on a `skewed` φ it is over 0.4 of the interval on a log scale. So each steep
side gets three cases, a third of a doubling apart: one visible and two hidden. That is done below t = 1,
where a search from 1 shrinks its step, and again above, where it grows it.
"""

import math
from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

from ._in_turn import Draw, in_turn

Side = Literal["left", "right"]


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


def skewed(centre: float, steep_side: Side) -> Call:
    """A hyperbola, 49 times as steep on one side as on the other. Its minimiser is within 7% of `centre`."""
    hyperbola = f"np.sqrt(1 + 2500 * (t / {centre} - 1)**2)"
    slope = -2500 / math.sqrt(2501) / centre
    if steep_side == "right":
        return Call(Function(f"lambda t: {hyperbola} + 48 * t / {centre}"), slope + 48 / centre)
    return Call(Function(f"lambda t: {hyperbola} - 48 * t / {centre}"), slope - 48 / centre)


def across_a_doubling(powers: range, *, right: float, left: float) -> Draw:
    """Draw in turn the skewed cases one and two thirds of a doubling on from each visible centre.

    `right` and `left` are the visible centres for each steep side. Each case is moved by whole doublings
    to about [2ᵏ, 2ᵏ⁺¹], for a k in `powers`.
    """

    def shifted(centre: float, shift: float, steep_side: Side) -> Draw:
        fraction = (math.log2(centre) + shift) % 1

        def draw(rng: Generator) -> Call:
            exponent = rng.choice(powers) + fraction + rng.uniform(-0.03, 0.03)
            return skewed(three_figures(2**exponent), steep_side)

        return draw

    return in_turn(
        shifted(right, 1 / 3, "right"),
        shifted(right, 2 / 3, "right"),
        shifted(left, 1 / 3, "left"),
        shifted(left, 2 / 3, "left"),
    )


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
            [Call(Function("lambda t: t**4 - 2 * t"), -2.0), skewed(0.315, "right"), skewed(0.1, "left")],
            across_a_doubling(range(-5, -1), right=0.315, left=0.1),
            count=4,
        ),
        Check(
            "finds a minimum beyond t = 1",
            3,
            [
                Call(Function("lambda t: (t - 250)**2"), -500.0),
                Call(Function("lambda t: t**3 - 5 * t"), -5.0),
                Call(Function("lambda t: np.log(1 + (t / 9000 - 1)**2)"), -1 / 9000),
                skewed(160, "right"),
                skewed(280, "left"),
            ],
            across_a_doubling(range(8, 13), right=160, left=280),
            count=4,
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
