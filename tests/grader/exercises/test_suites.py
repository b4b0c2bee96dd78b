from dataclasses import replace
from itertools import cycle

import pytest

from optgrade.authoring import Call, Check, Exercise
from optgrade.course.folder import CourseError
from optgrade.exercises.checks import Checks
from optgrade.exercises.loading import load_exercises
from optgrade.exercises.suites import build


def cases(suite, visible):
    return [case.arguments for _, case in suite.keyed_cases().values() if case.visible == visible]


def test_the_seed_decides_the_hidden_cases_alone(office):
    exercises = load_exercises(office.course, ["exact_quadratic"])
    (first,), (again,), (other,), (public,) = (build(exercises, seed) for seed in ("a", "a", "b", None))
    assert first == again and cases(first, False) != cases(other, False)
    assert cases(first, True) == cases(other, True) == cases(public, True) and not cases(public, False)


def test_the_digest_of_the_checks_follows_a_weight_but_not_a_hint(office):
    checks = Checks.of(office.course, "hw2")
    before = checks.digest()
    checks.suites[0].mistakes[0] = replace(checks.suites[0].mistakes[0], hint="Other words.")
    assert checks.digest() == before
    checks.suites[0].checks[0].weight += 1
    assert checks.digest() != before


def test_an_exercise_file_that_is_missing_or_broken_is_named(office):
    (office.root / "exercises/broken.py").write_text("1 / 0")
    for name, cause in (("absent", "needs an exercise in"), ("broken", "ZeroDivisionError")):
        with pytest.raises(CourseError, match=cause):
            load_exercises(office.course, [name])


def test_a_draw_from_a_short_list_publishes_no_hidden_case_and_keeps_its_order():
    turns = cycle([1.0, 2.0, 3.0])
    check = Check("doubles", 1, [Call(0.5)], lambda rng: Call(next(turns)), count=2)
    (suite,) = build({"double": Exercise(lambda x: 2 * x, [check])}, "a seed")
    (public,) = suite.public().checks
    assert [case.named(["x"])["x"] for case in suite.checks[0].cases] == [0.5, 1.0, 2.0]
    assert [case.named(["x"])["x"] for case in (*public.cases, *public.probes)] == [0.5, 3.0]
