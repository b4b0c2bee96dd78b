"""Known mistakes in `armijo`, and right answers in other styles."""

from collections.abc import Callable

import numpy as np

import optcourse as oc

from ..armijo import exercise

Line = Callable[[float], float]

CONDITION = ("04", "Armijo's condition")
BACKTRACKING = ("04", "Backtracking")


def backtrack(accepts: Callable[[float], bool], slope: float, t: float, shrink: float) -> float:
    if slope >= 0:
        raise ValueError("not downhill")
    for _ in range(200):
        if accepts(t):
            break
        t *= shrink
    return t


@exercise.mistake(
    "You accept steps that lower φ too little, or even raise it. The slope is already negative: "
    "does your threshold lie below φ(0), or above?",
    *CONDITION,
)
def wrong_sign(phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5) -> float:
    return backtrack(lambda t: phi(t) <= phi(0) - sigma * t * slope, slope, start, shrink)


@exercise.mistake(
    "You accept steps that lower φ too little. By how much must it fall, and does `sigma` set that amount?",
    *CONDITION,
)
def any_decrease(phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5) -> float:
    return backtrack(lambda t: phi(t) < phi(0), slope, start, shrink)


@exercise.mistake("You accept any step that does not raise φ. By how much must it fall?", *CONDITION)
def no_increase(phi: Line, slope: float, start: float = 1, sigma: float = 0.1, shrink: float = 0.5) -> float:
    return backtrack(lambda t: phi(t) <= phi(0), slope, start, shrink)


@exercise.mistake(
    "Your step shrinks to almost nothing on every convex φ. Such a φ never dips below its tangent: does "
    "your line start at φ(0), and what tilts it? Does your search stop at the first trial that passes?",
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
    "You accept a step where φ is NaN, outside the domain of f. What does a comparison with NaN give, and "
    "does your search go on from such a trial to a shorter one?",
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
