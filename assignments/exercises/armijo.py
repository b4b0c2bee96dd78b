"""Armijo's backtracking."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function


def away_from_ties(draw: Callable[[Generator], Call]) -> Callable[[Generator], Call]:
    """Redraw until no trial is so near the line, or the edge of the domain, that rounding could decide."""

    def redraw(rng: Generator) -> Call:
        while True:
            call = draw(rng)
            phi, slope = call.args
            given = {"start": 1.0, "sigma": 0.1, "shrink": 0.5} | call.kwargs
            lenient_step = oc.armijo(phi, slope * (1 - 1e-6), **given)
            strict_step = oc.armijo(phi, slope * (1 + 1e-6), **given)
            if lenient_step == strict_step and 1e-6 < strict_step < given["start"]:
                return call

    return redraw


def quartic(rng: Generator) -> tuple[Function, float]:
    a, b, c, d = (round(float(value), 2) for value in rng.uniform([1, 0.5, -5, 0], [40, 4, 5, 3]))
    return Function(f"lambda t: {c} - {b} * t + {a} * t**2 + {d} * t**4"), -b


def settings(rng: Generator) -> dict[str, float]:
    start, sigma, shrink = rng.uniform([0.6, 0.2, 0.3], [6, 0.8, 0.9]).round(2).tolist()
    return {"start": start, "sigma": sigma, "shrink": shrink}


def with_defaults(rng: Generator) -> Call:
    phi, slope = quartic(rng)
    return Call(phi, slope)


def with_settings(rng: Generator) -> Call:
    phi, slope = quartic(rng)
    return Call(phi, slope, **settings(rng))


def leaving_the_domain(rng: Generator) -> Call:
    x, d = rng.uniform([1.5, 8], [3, 60]).round(3).tolist()
    phi = Function(f"lambda t: ({x} - {d} * t)**2 - np.log({x} - {d} * t)")
    return Call(phi, -d * (2 * x - 1 / x))


def uphill(rng: Generator) -> Call:
    slope = round(rng.uniform(0.01, 5), 2)
    return Call(Function(f"lambda t: t**2 + {slope} * t"), slope)


def vanishing_is_zero(got: Any, expected: Any, given: Any) -> Any:
    """A search that accepts nothing ends wherever its cap or rounding stops it."""
    cut_short = hasattr(given, "long_search") and (got is None or got > 2 * expected)
    if cut_short or abs(got) < 1e-6:
        return 0.0
    return got


exercise = Exercise(
    oc.armijo,
    [
        Check(
            "returns the first acceptable step",
            2,
            [
                Call(Function("lambda t: (1 - 2 * t)**2"), -4.0),
                Call(Function("lambda t: (t - 3)**2"), -6.0),
                Call(Function("lambda t: 3.7 * t**2 - 2 * t"), -2.0),
                Call(Function("lambda t: 1.75 * t**2 - 2 * t"), -2.0),
                # A frozen threshold is wrong here but ends, which tells it from other endless loops.
                Call(Function("lambda t: 3.4 * t**2 - 2 * t"), -2.0),
                Call(Function("lambda t: 10 * (1 - 20 * t)**2"), -400.0),
            ],
            away_from_ties(with_defaults),
            count=4,
        ),
        Check(
            "honours start, sigma and shrink",
            2,
            [
                Call(Function("lambda t: (t - 1)**2"), -2.0, start=3.0, sigma=0.7, shrink=0.8),
                Call(Function("lambda t: (t - 9)**2"), -18.0, start=2.5, sigma=0.3, shrink=0.4),
                # Every number here is exact in binary, so the tie is a true one.
                Call(Function("lambda t: t**2 - 2 * t"), -2.0, start=4.0, sigma=0.5, shrink=0.5),
                Call(Function("lambda t: 1e5 * t**2 - t"), -1.0, shrink=0.9).noting(long_search=True),
            ],
            away_from_ties(with_settings),
            count=4,
        ),
        Check(
            "shrinks a step that leaves the domain",
            1,
            [Call(Function("lambda t: (2 - 3.5 * t)**2 - np.log(2 - 3.5 * t)"), -12.25)],
            away_from_ties(leaving_the_domain),
            count=4,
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
    symptom=vanishing_is_zero,
)

# This registers the known mistakes and the alternatives.
import_module("._answers.armijo", __package__)
