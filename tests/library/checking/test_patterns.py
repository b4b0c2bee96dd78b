from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from optcourse.checking import Ending, Outcome, encode, judge, judge_here
from tasks import starter_suite, suite_of


def table(x, c):
    if c < 0:
        raise ValueError
    return np.outer([1, 2, 3], x) * c + 0.25


CALLS = [(np.array([0.3, 1.7]), 1.5), (np.array([2.2, -0.4]), 4.0)]
SUITE = suite_of(table, CALLS, refused=[(np.ones(2), -1.0)], unchanged=CALLS[:1])


def spoils_x(x, c):
    x *= 2
    return table(x, c) + x


@pytest.mark.parametrize(
    "answer, told",
    [
        (lambda x, c: 2 * table(x, c), "is twice the right value"),
        (lambda x, c: -table(x, c), "has the wrong sign"),
        (lambda x, c: table(x, c) / 3, "is 1/3 times the right value"),
        (lambda x, c: table(x, c) - 1, "is too small by 1"),
        (lambda x, c: table(x, c) / c, "is the right value divided by `c`"),
        (lambda x, c: table(x, c) ** 2, "is the square of the right value"),
        (lambda x, c: table(x, c).T, "transposed"),
        (lambda x, c: table(x, c)[1:], "one row short: it lacks the first"),
        (lambda x, c: table(x, c).ravel(), "in 1 dimension and not 2"),
        (lambda x, c: table(x, c).astype(int), "cut down to whole numbers"),
        (lambda x, c: table(x, c) * [[1], [1], [1.1]], "right until row 2"),
        (lambda x, c: print(table(x, c)), "It prints, and then returns None"),
        (lambda x, c: table(x, c) ^ 2, "not a power"),
        (lambda x, c: table(x, c) if c > 0 else ValueError("negative"), "returns an error as its result"),
        (spoils_x, "also modifies its argument x"),
    ],
)
def test_a_pattern_is_described_on_a_line_of_its_own(answer, told):
    (line,) = [line for line in judge_here(SUITE, answer).text().splitlines() if line.startswith("Pattern: ")]
    assert told in line


@pytest.mark.parametrize(
    "answer",
    [
        lambda x, c: table(x, c) * (2 if c < 2 else 3),
        lambda x, c: np.sin(table(x, c)),
        lambda x, c: [[1, 2], [3], "text", {"a": None}, 1j],
        lambda x, c: "text",
    ],
)
def test_a_relation_that_does_not_hold_on_every_wrong_case_is_not_told(answer):
    report = judge_here(SUITE, answer)
    assert report.state == "failed" and report.patterns == []


def test_one_wrong_number_is_too_little_for_a_law():
    assert judge_here(suite_of(lambda x: x + 1, [(1.0,)]), lambda x: 4.0).patterns == []


def test_the_part_of_a_pair_that_is_wrong_is_named():
    suite = suite_of(lambda x: (x + 1, 3 * x), [(1.0,), (2.0,), (5.0,)])
    assert judge_here(suite, lambda x: (x + 1, -3 * x)).patterns == [
        "Where it is wrong, the second part of the result has the wrong sign. The rest is right."
    ]


def test_a_check_that_the_code_meets_is_not_drawn_as_failed_and_earns_nothing_alone():
    report = judge_here(SUITE, lambda x, c: 2 * table(x, c))
    assert [str(verdict)[0] for verdict in report.verdicts] == ["✗", "○", "○"] and report.points(9) == 0
    assert str(judge_here(SUITE, lambda x, c: 1 / 0).verdicts[2]).startswith("○")
    assert str(judge_here(SUITE, spoils_x).verdicts[2]).startswith("✗")


SHAPES = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=3)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
PLAIN = st.recursive(
    LEAVES | arrays.arrays(st.sampled_from([float, int, bool, complex]), SHAPES),
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(st.just("a"), inner)
    ),
    max_leaves=4,
)


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.lists(PLAIN, min_size=3, max_size=3), st.lists(PLAIN, min_size=3, max_size=3))
def test_any_results_can_be_explained_and_that_changes_no_verdict(right, wrong):
    for suite in (suite_of(lambda k: right[k], [(0,), (1,), (2,)]), starter_suite("best_momentum")):
        results = {id(case): wrong[k % 3] for k, (_, case) in enumerate(suite.keyed_cases().values())}

        def call(case, results=results):
            return Outcome(Ending.RETURNED, encode(results[id(case)]))

        assert judge(suite, call).verdicts == judge(replace(suite, mistakes=[]), call).verdicts
