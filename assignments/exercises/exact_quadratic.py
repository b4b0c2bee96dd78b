"""The exact step on a quadratic."""

import numpy as np
from numpy.random import Generator

import optcourse as oc
from optgrade.authoring import Call, Check, Exercise

from ._paths import Array, positive_definite


def floats(*arguments: object) -> Call:
    return Call(*(np.array(argument, float) for argument in arguments))


def downhill(rng: Generator) -> Call:
    n = int(rng.integers(2, 6))
    while True:
        g, d = rng.uniform(-3, 3, (2, n)).round(2)
        if g @ d < -0.1:
            return Call(positive_definite(rng, n), g, d)


def steepest(rng: Generator) -> Call:
    A, g, _ = downhill(rng).args
    return Call(A, g, -g)


def uphill(rng: Generator) -> Call:
    A, g, d = downhill(rng).args
    return Call(A, g, -d)


def curving_down(rng: Generator) -> Call:
    A, g, d = downhill(rng).args
    return Call(-A, g, d)


SLANTED = [[2, 1], [1, 3]]
SADDLE = [[1, 0], [0, -1]]

exercise = Exercise(
    oc.exact_quadratic,
    [
        Check(
            "finds the step along −g",
            1,
            [floats([[0.1, 0], [0, 4]], [-2.5, -20], [2.5, 20]), floats(SLANTED, [1, 2], [-1, -2])],
            steepest,
            count=3,
        ),
        Check(
            "finds the step along any descent direction",
            2,
            [
                floats(SLANTED, [1, 2], [1, -1]),
                floats(SLANTED, [0.01, 0.02], [-0.03, 0.01]),
                floats(SADDLE, [-3, 1], [2, 1]),
                floats(SLANTED, [1e-8, 2e-8], [-3e-8, 1e-8]),
            ],
            downhill,
        ),
        Check(
            "refuses a direction that is not downhill",
            1,
            [
                floats(SLANTED, [1, 2], [1, 2]),
                floats(SLANTED, [1, 2], [2, -1]),
                floats(SADDLE, [1, 2], [0, 1]),
            ],
            uphill,
            count=2,
            raises=True,
        ),
        Check(
            "refuses a line with no minimum",
            1,
            [floats(SADDLE, [1, 2], [0, -1]), floats(SADDLE, [1, 2], [-1, -1])],
            curving_down,
            count=2,
            raises=True,
        ),
        Check(
            "leaves its arguments as they were",
            1,
            [floats(SLANTED, [1, 2], [1, -1])],
            downhill,
            count=1,
            unchanged=True,
        ),
    ],
)

SECTION = ("04", "The exact step on a quadratic")


@exercise.mistake("Your step has the right size, but is negative. What is the sign of g·d?", *SECTION)
def negative_step(A: Array, g: Array, d: Array) -> float:
    return -oc.exact_quadratic(A, g, d)


@exercise.mistake("Your step is the one for d = −g, whatever `d` is. What is φ′(0) along `d`?", *SECTION)
def assumes_steepest(A: Array, g: Array, d: Array) -> float:
    oc.exact_quadratic(A, g, d)  # Refuse what the reference refuses.
    return float(g @ g / (g @ A @ g))


@exercise.mistake("You use ‖g‖² for the downward slope. For which `d` is that true?", *SECTION)
def slope_of_steepest(A: Array, g: Array, d: Array) -> float:
    return oc.exact_quadratic(A, g, d) * float(g @ g / -(g @ d))


@exercise.mistake("Your step is twice too long. What is the derivative of ½t²?", *SECTION)
def twice_too_long(A: Array, g: Array, d: Array) -> float:
    return 2 * oc.exact_quadratic(A, g, d)


@exercise.mistake(
    "Your step is half of the right one. `A` is the Hessian: what stands before t² dᵀAd in φ(t)?", *SECTION
)
def half_the_step(A: Array, g: Array, d: Array) -> float:
    return oc.exact_quadratic(A, g, d) / 2


@exercise.mistake(
    "Your curvature is not dᵀAd unless `A` is diagonal. Does `*` multiply matrices?",
    *SECTION,
)
def multiplies_entrywise(A: Array, g: Array, d: Array) -> float:
    oc.exact_quadratic(A, g, d)  # Refuse what the reference refuses.
    return float(-(g @ d) / np.sum(d * A * d))


@exercise.mistake(
    "You raise no ValueError when `d` points uphill. Which number says whether it does?",
    "03",
    "Descent directions",
)
def accepts_uphill(A: Array, g: Array, d: Array) -> float:
    return oc.exact_quadratic(A, -d, d) * float(-(g @ d) / (d @ d))


@exercise.mistake(
    "You accept a direction along the contour, where g·d = 0. Is that a descent direction?",
    "03",
    "Descent directions",
)
def accepts_zero_slope(A: Array, g: Array, d: Array) -> float:
    if g @ d == 0:
        return 0.0
    return oc.exact_quadratic(A, g, d)


@exercise.mistake(
    "You raise no ValueError when dᵀAd is negative. What kind of point is φ′(t) = 0 then?", *SECTION
)
def accepts_negative_curvature(A: Array, g: Array, d: Array) -> float:
    return oc.exact_quadratic(np.eye(len(d)), g, d) * float(d @ d / (d @ A @ d))


@exercise.mistake("You raise no ValueError when dᵀAd = 0. What shape is φ then?", *SECTION)
def accepts_zero_curvature(A: Array, g: Array, d: Array) -> float:
    if d @ A @ d == 0:
        return np.inf
    return oc.exact_quadratic(A, g, d)


@exercise.mistake(
    "You raise no ValueError when g·d is positive and dᵀAd is negative. The formula then gives a positive t, "
    "but is φ least there?",
    *SECTION,
)
def tests_the_sign_of_the_step(A: Array, g: Array, d: Array) -> float:
    if g @ d > 0:
        return oc.exact_quadratic(-A, -g, d)
    return oc.exact_quadratic(A, g, d)


@exercise.mistake(
    "You raise no ValueError when `d` points uphill, nor when φ has no minimum. Which two signs tell you?",
    *SECTION,
)
def refuses_nothing(A: Array, g: Array, d: Array) -> float:
    return float(-(g @ d) / (d @ A @ d))


@exercise.mistake(
    "You refuse an `A` that is not positive definite, although φ has a minimum along `d`. "
    "Which curvature does a line feel?",
    *SECTION,
)
def demands_positive_definite(A: Array, g: Array, d: Array) -> float:
    if np.linalg.eigvalsh(A)[0] <= 0:
        raise ValueError("A must be positive definite")
    return oc.exact_quadratic(A, g, d)


@exercise.mistake(
    "An argument has changed after the call. Which of your operations work in place?",
    "03",
    "Recording the path",
)
def normalises_d_in_place(A: Array, g: Array, d: Array) -> float:
    length = float(np.linalg.norm(d))
    d /= length
    return oc.exact_quadratic(A, g, d) / length


@exercise.alternative
def by_sums(A: Array, g: Array, d: Array) -> float:
    slope = sum(a * b for a, b in zip(g, d))
    curvature = sum(entry * d[i] * d[j] for (i, j), entry in np.ndenumerate(A))
    if slope < 0 < curvature:
        return float(abs(slope) / curvature)
    raise ValueError("no minimum ahead")


@exercise.alternative
def by_roots(A: Array, g: Array, d: Array) -> Array:
    derivative = np.polynomial.Polynomial([0, g @ d, d @ A @ d / 2]).deriv()
    if derivative(0) >= 0 or derivative.deriv()(0) <= 0:
        raise ValueError("no minimum ahead")
    return derivative.roots()[0]
