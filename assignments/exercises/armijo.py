"""Armijo's backtracking."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise, Function

Line = Callable[[float], float]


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


def backtrack(accepts: Callable[[float], bool], slope: float, t: float, shrink: float) -> float:
    if slope >= 0:
        raise ValueError("not downhill")
    for _ in range(200):
        if accepts(t):
            break
        t *= shrink
    return t


CONDITION = ("04", "Armijo's condition")
BACKTRACKING = ("04", "Backtracking")


@exercise.mistake(
    "You accept steps that lower φ too little, or even raise it. The slope is already negative: "
    "does your threshold lie below φ(0), or above?",
    *CONDITION,
)
def wrong_sign(phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5) -> float:
    return backtrack(lambda t: phi(t) <= phi(0) - sigma * t * slope, slope, start, shrink)


@exercise.mistake("You accept any step that lowers φ. By how much must it fall?", *CONDITION)
def any_decrease(phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5) -> float:
    return backtrack(lambda t: phi(t) < phi(0), slope, start, shrink)


@exercise.mistake("You accept any step that does not raise φ. By how much must it fall?", *CONDITION)
def no_increase(phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5) -> float:
    return backtrack(lambda t: phi(t) <= phi(0), slope, start, shrink)


@exercise.mistake(
    "Your step shrinks to almost nothing on every convex φ. Can such a φ ever dip below its tangent? "
    "What tilts the line so that it can?",
    *CONDITION,
)
def forgets_sigma(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    return backtrack(lambda t: phi(t) <= phi(0) + t * slope, slope, start, shrink)


FROZEN = "Should a shorter step have to gain as much as the first trial did?"


@exercise.mistake(f"On some lines your search never ends. {FROZEN}", *BACKTRACKING)
def frozen_threshold(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    if slope >= 0:
        raise ValueError("not downhill")
    threshold = phi(0) + sigma * start * slope
    t = start
    while not phi(t) <= threshold:
        t *= shrink
    return t


@exercise.mistake(f"On some lines your step shrinks to almost nothing. {FROZEN}", *BACKTRACKING)
def frozen_threshold_with_a_cap(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    return backtrack(lambda t: phi(t) <= phi(0) + sigma * start * slope, slope, start, shrink)


@exercise.mistake(
    "On some lines your step shrinks to almost nothing. Should the fall that you ask for not depend on t?",
    *CONDITION,
)
def forgets_t_with_a_cap(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    return backtrack(lambda t: phi(t) <= phi(0) + sigma * slope, slope, start, shrink)


@exercise.mistake(
    "You miss a step that takes over 100 trials to reach. Can your search end before a trial is acceptable?",
    *BACKTRACKING,
)
def gives_up(phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5) -> float:
    last_trial = start * shrink**100
    return max(oc.armijo(phi, slope, start=start, sigma=sigma, shrink=shrink), last_trial)


@exercise.mistake("You reject a step that lies exactly on the line. Is the condition strict?", *CONDITION)
def rejects_a_tie(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    return backtrack(lambda t: phi(t) < phi(0) + sigma * t * slope, slope, start, shrink)


@exercise.mistake(
    "You never return `start`, even when it is acceptable. What is your first trial?", *BACKTRACKING
)
def skips_the_first_trial(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    return oc.armijo(phi, slope, start=start * shrink, sigma=sigma, shrink=shrink)


@exercise.mistake(
    "You return the trial after the first acceptable one. Do you shrink before or after you decide to stop?",
    *BACKTRACKING,
)
def shrinks_once_too_often(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    return shrink * oc.armijo(phi, slope, start=start, sigma=sigma, shrink=shrink)


@exercise.mistake(
    "Your trials begin at 1, whatever the caller asks. Where do you use `start`?", *BACKTRACKING
)
def ignores_start(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    return oc.armijo(phi, slope, start=1.0, sigma=sigma, shrink=shrink)


@exercise.mistake("You halve the step, whatever the caller asks. Where do you use `shrink`?", *BACKTRACKING)
def always_halves(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    return oc.armijo(phi, slope, start=start, sigma=sigma, shrink=0.5)


@exercise.mistake(
    "You raise no ValueError when the slope is positive. Does any short step lower φ then?",
    "04",
    "Uphill slopes",
)
def accepts_uphill(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    if slope >= 0:
        return 1e-17
    return oc.armijo(phi, slope, start=start, sigma=sigma, shrink=shrink)


@exercise.mistake(
    "You raise no ValueError when the slope is exactly 0. Is that a descent direction?",
    "04",
    "Uphill slopes",
)
def accepts_zero_slope(
    phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5
) -> float:
    if slope == 0:
        return 0.0
    return oc.armijo(phi, slope, start=start, sigma=sigma, shrink=shrink)


@exercise.mistake(
    "You accept a step where φ is NaN, outside the domain of f. What does a comparison with NaN give?",
    "04",
    "Leaving the domain",
)
def accepts_nan(phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5) -> float:
    return backtrack(lambda t: not phi(t) > phi(0) + sigma * t * slope, slope, start, shrink)


@exercise.alternative
def by_powers(phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5) -> float:
    if not slope < 0:
        raise ValueError(slope)
    trials = (start * shrink**k for k in range(1000))
    return next(t for t in trials if np.isfinite(phi(t)) and (phi(0) - phi(t)) / t >= -sigma * slope)
