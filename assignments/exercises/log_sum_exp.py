"""A log-sum-exp that neither overflows nor underflows."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

STABLE = ("02", "A stable log-sum-exp")


def log_sum_exp(x: Any) -> float:
    return oc.atoms.log_sum_exp(x)


def near(rng: Generator, centre: float) -> Any:
    return (centre + rng.uniform(-4, 4, rng.integers(2, 7))).round(2)


def ordinary(rng: Generator) -> Call:
    return Call(near(rng, rng.uniform(-10, 10)))


def far_out(rng: Generator, sign: int) -> Any:
    # Beyond 11,400 even a long double overflows, so the score does not depend on the processor.
    return near(rng, sign * rng.uniform(3e4, 1e5))


def far_apart(rng: Generator) -> Call:
    moderate = near(rng, rng.uniform(-10, 10))
    very_negative = far_out(rng, sign=-1)
    return Call(rng.permutation(np.append(moderate, very_negative)))


def cases(*rows: list[float]) -> list[Call]:
    return [Call(np.array(row, float)) for row in rows]


exercise = Exercise(
    log_sum_exp,
    [
        Check(
            "is right for ordinary entries", 2, cases([1, 2, 3], [0, 0], [-2.5], [-1, -15]), ordinary, count=4
        ),
        Check(
            "does not overflow",
            2,
            cases([1000, 1000], [19999, 20000, 19997]),
            lambda rng: Call(far_out(rng, sign=1)),
            count=3,
        ),
        Check(
            "does not underflow",
            2,
            cases([-1000, -1000], [-20001, -20000, -20003]),
            lambda rng: Call(far_out(rng, sign=-1)),
            count=3,
        ),
        Check(
            "copes with entries that are far apart",
            1,
            cases([-1000, 1000], [1, -40000, 2]),
            far_apart,
            count=3,
        ),
        Check("leaves x as it was", 1, cases([1, 2, 3]), ordinary, count=1, unchanged=True),
    ],
    rtol=1e-12,
    atol=1e-8,
    forbid=["optcourse.atoms", "scipy.special"],
)


def shifted(x: Any, shift: float) -> float:
    return shift + np.log(np.exp(x - shift).sum())


@exercise.mistake(
    "You get ∞ for large entries and −∞ for very negative ones, though the answers are ordinary numbers. "
    "What common factor, taken out of the sum before you call `exp`, leaves its largest term equal to 1?",
    *STABLE,
)
def as_typed(x: Any) -> float:
    return shifted(x, 0)


@exercise.mistake(
    "The exponential overflows for large entries, though the answer is an ordinary number. What common "
    "factor, taken out of the sum before you call `exp`, leaves its largest term equal to 1?",
    *STABLE,
)
def as_typed_with_math(x: Any) -> float:
    return math.log(sum(map(math.exp, x)))


@exercise.mistake(
    "Your result is too small by exactly max(x). You divided the sum by a factor. What does that do to its "
    "logarithm?",
    *STABLE,
)
def never_adds_the_shift_back(x: Any) -> float:
    return log_sum_exp(x - x.max())


@exercise.mistake(
    "Entries that are close together work, but (−1000, 1000) gives ∞. After your shift, can an exponent "
    "still be large and positive?",
    *STABLE,
)
def shifts_by_the_minimum_or_mean(x: Any) -> float:
    return shifted(x, x.min())


@exercise.mistake(
    "One very negative entry is enough to give you −∞, even beside ordinary ones. After your shift, is any "
    "exponent still near 0?",
    *STABLE,
)
def shifts_by_the_largest_size(x: Any) -> float:
    return shifted(x, np.abs(x).max())


@exercise.mistake(
    "Large entries work, but when all are very negative you get −∞. What is your shift then, and what is "
    "e⁻¹⁰⁰⁰ as a float?",
    *STABLE,
)
def shifts_only_downwards(x: Any) -> float:
    return shifted(x, max(0, x.max()))


@exercise.mistake(
    "You return max(x). That is within log n of the answer, but what should (0, 0) give?", "02", "Log-sum-exp"
)
def returns_the_maximum(x: Any) -> float:
    return x.max()


@exercise.mistake(
    "The caller's array is different after your call. Which of your operations work in place, as `-=` does?",
    "03",
    "Recording the path",
)
def shifts_in_place(x: Any) -> float:
    top = x.max()
    x -= top
    return top + log_sum_exp(x)


@exercise.alternative
def one_entry_at_a_time(x: Any) -> float:
    total = -math.inf
    for entry in x:
        total = max(total, entry) + math.log1p(math.exp(-abs(total - entry)))
    return total


@exercise.alternative
def by_sorting(x: Any) -> float:
    *rest, top = sorted(x)
    return top + math.log1p(math.fsum(math.exp(entry - top) for entry in rest))
