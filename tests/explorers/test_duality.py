"""The duality explorer against closed forms, and the answers of lecture 06."""

import re

import numpy as np
import pytest

import optcourse as oc

GRID = np.linspace(-3, 3, 6001)


@pytest.fixture(scope="module")
def show():
    explorer = oc.explore_duality()
    return lambda problem, lam: explorer.set(problem=problem, lam=lam).status


def bound(status):
    return float(re.match(r"q\(.*?\) = (-?[\d.]*\d)", status)[1])


def on_a_grid(problem, lam, *, x0):
    return (problem.objective.f([GRID]) + lam[0] * problem.inequalities[0].f([GRID])).min()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "q"),
    [
        ("active constraint", lambda lam: lam - lam**2 / 4),
        ("inactive constraint", lambda lam: -lam - lam**2 / 4),
        ("no Slater point", lambda lam: -1 / (4 * lam)),
        ("a gap", lambda lam: ((GRID**2 - 1) ** 2 + (2 - lam) * GRID).min()),
    ],
)
def test_the_bound_is_the_dual_function(show, problem, q):
    for lam in 0.05, 0.5, 1.35, 2, 3, 4:
        assert bound(show(problem, lam)) == pytest.approx(q(lam), abs=1e-3)


@pytest.mark.parametrize(
    ("problem", "lam", "said"),
    [
        ("active constraint", 1, "x = 0.5, which is infeasible: raise λ"),
        ("active constraint", 2, "q(2) = 1 = f*"),
        ("active constraint", 4, "x = 2, where the constraint is slack: lower λ"),
        ("inactive constraint", 0, "q(0) = 0 = f*"),
        ("linear", 0.95, "−∞"),
        ("linear", 1, "does not tell us x*"),
        ("linear", 1.05, "−∞"),
        ("a gap", 1.95, "x = -1.01, which is infeasible"),
        ("a gap", 2, "q(2) = 0, which is 1 below f* = 1. The Lagrangian is lowest at both -1 and 1"),
        ("a gap", 2.05, "x = 1.01, where the constraint is slack"),
        ("no Slater point", 0, "−∞"),
        ("no Slater point", 4, "0.0625 below f* = 0"),
    ],
)
def test_the_status_explains_the_bound(show, problem, lam, said):
    assert said in show(problem, lam)


@pytest.mark.slow
@pytest.mark.parametrize("problem", ["a gap", "no Slater point"])
def test_no_multiplier_is_said_to_close_these_gaps(show, problem):
    assert not any("strong duality" in show(problem, lam) for lam in np.linspace(0, 4, 81))


@pytest.mark.slow
def test_the_librarys_descent_agrees_with_the_exact_bound():
    explorer = oc.explore_duality(dual_function=oc.dual_function)
    for problem in explorer.controls["problem"].options:
        assert "Yours agrees" in explorer.set(problem=problem, lam=0.75).status


@pytest.mark.slow
def test_a_grid_is_right_until_the_lagrangian_is_unbounded():
    explorer = oc.explore_duality(dual_function=on_a_grid)
    assert "Yours agrees" in explorer.set(problem="a gap").status
    assert "at λ = 0.5 it gives -1, not -inf" in explorer.set(problem="linear").status


@pytest.mark.slow
def test_a_missed_valley_is_no_bound():
    explorer = oc.explore_duality(dual_function=lambda p, lam, x0: oc.dual_function(p, lam, x0=[1.0]))
    status = explorer.set(problem="a gap", lam=0.75).status
    assert "gives 1.128, not -1.336. That is above f*" in status


@pytest.mark.slow
@pytest.mark.parametrize(
    ("yours", "said"),
    [
        (lambda problem, lam, x0: on_a_grid(problem, -lam, x0=x0), "gives -0.5625, not 0.4375"),
        (lambda problem, lam, x0: np.nan, "Yours differs"),
        (lambda problem, lam, x0: x0, "one number"),
        (lambda problem, lam, x0: lam[1], "Yours raised IndexError"),
    ],
)
def test_a_wrong_dual_function_is_named_beside_the_reference(yours, said):
    status = oc.explore_duality(dual_function=yours).status
    assert said in status
    assert bound(status) == 0.4375


@pytest.mark.slow
def test_the_multiplier_predicts_what_more_budget_is_worth():
    explorer = oc.explore_constraint()
    assert "f* = 10.25." in explorer.set(budget=0.5).status
    assert "f* = 9.76." in explorer.set(budget=0.6).status


def test_the_supporting_line_meets_the_axis_at_the_bound():
    square, c = oc.Problem(lambda x: x**2, lambda x: 2 * x), oc.Problem(lambda x: 1 - x, lambda x: -1)
    figure = oc.plots.supporting_lines({"example": oc.ConstrainedProblem(square, [c])}, 1, (-2, 2))
    assert figure.axes[0].lines[2].get_xydata()[0] == pytest.approx([0, 0.75])


def test_the_arrows_cancel_at_a_kkt_point():
    square = oc.Problem(lambda x: x @ x, lambda x: 2 * x)
    c = oc.Problem(lambda x: 2 - x.sum(), lambda x: -np.ones(2))
    figure = oc.plots.kkt_balance(oc.ConstrainedProblem(square, [c]), [1, 1], [2], [(-1, 3), (-1, 3)])
    arrows = [(mark.U[0], mark.V[0]) for mark in figure.axes[0].collections if hasattr(mark, "U")]
    assert arrows == [(-2, -2), (2, 2)]
