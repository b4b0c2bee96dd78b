"""Wrong brackets in `exact` hold the minimiser of every symmetric φ. They must lose points on every seed."""

import pytest

from classroom import REPOSITORY
from optcourse.checking import judge_here
from optgrade.course.folder import Course
from optgrade.exercises.loading import load_exercises
from optgrade.exercises.suites import build


def grown(phi, t, factor):
    while phi(factor * t) < phi(t):
        t *= 2
    return t


def from_a_tiny_step(phi):
    t = grown(phi, 1e-5, 3)
    return t, 2 * t


def from_zero(phi):
    return 0, 2 * grown(phi, 1.0, 3)


def shrunk_too_little(phi):
    t = grown(phi, 1.0, 2)
    if t == 1:
        while phi(t / 3) < phi(t):
            t /= 2
    return t / 2, 2 * t


def right(phi):
    return 0, 2 * grown(phi, 1.0, 2)


def searching(bracket):
    def exact(phi, slope):
        if slope >= 0:
            raise ValueError
        low, high = bracket(phi)
        while high - low > 1e-6 * high:
            third = (high - low) / 3
            low, high = (low, high - third) if phi(low + third) < phi(high - third) else (low + third, high)
        return (low + high) / 2

    return exact


@pytest.mark.slow
def test_a_wrong_bracket_loses_points_on_every_seed_and_a_right_one_on_none():
    exercises = load_exercises(Course(REPOSITORY / "assignments"), ["exact"])
    exercises["exact"].mistakes.clear()
    for seed in range(20):
        (suite,) = build(exercises, str(seed))
        assert judge_here(suite, searching(right)).points(10) == 10
        for bracket in (from_a_tiny_step, from_zero, shrunk_too_little):
            assert judge_here(suite, searching(bracket)).points(10) < 10, (seed, bracket)
