"""The constraint explorer against mathematics and SciPy, and the answers of lecture 01."""

import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

import optcourse as oc


@pytest.fixture(scope="module")
def show():
    explorer = oc.explore_constraint()
    defaults = {name: control.value for name, control in explorer.controls.items()}
    return lambda **values: explorer.set(**defaults | values).status


def optimal_value(status):
    return float(re.search(r"f\* = (-?[\d.]*\d)", status)[1])


def slsqp(problem):
    constraints = [{"type": "ineq", "fun": lambda x, c=c: -c.f(x)} for c in problem.inequalities]
    constraints += [{"type": "eq", "fun": h.f} for h in problem.equalities]
    return minimize(problem.objective.f, [1.0, 1.0], constraints=constraints, tol=1e-10).x


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({}, "x* = (2, 1), with f* = 2. Active: the budget."),
        ({"budget": 5}, "x* = (3, 2), with f* = 0. Active: the budget."),
        ({"budget": 7}, "x* = (3, 2), with f* = 0. No constraint is active."),
        ({"budget": 1}, "x* = (1, 0), with f* = 8. Active: the budget, x₂ ≥ 0."),
        ({"budget": 0}, "x* = (0, 0), with f* = 13."),
        ({"budget": -0.1}, "Infeasible"),
        ({"budget": 8.1, "kind": "equality"}, "Infeasible"),
        ({"budget": 7, "kind": "equality"}, "x* = (4, 3), with f* = 2."),
        ({"objective": "linear", "price": 1.5}, "x* = (0, 2), with f* = -4."),
        ({"objective": "linear", "price": 2}, "Every point from (3, 0) to (0, 1.5) is a minimiser: f* = -3."),
        ({"objective": "linear", "price": 2.1}, "x* = (3, 0), with f* = -3."),
    ],
)
def test_the_optimum_follows_the_constraint(show, values, said):
    assert said in show(**values)


def test_the_value_is_half_the_squared_shortfall(show):
    for budget in np.linspace(1, 5, 9):
        assert optimal_value(show(budget=budget)) == pytest.approx((5 - budget) ** 2 / 2, abs=1e-3)


@pytest.mark.parametrize(("kind", "matrix"), [("inequality", "ub"), ("equality", "eq")])
def test_linear_programmes_agree_with_scipy(show, kind, matrix):
    for price, budget in product([0, 0.3, 1, 2, 3], [-0.5, 0, 2.5, 4, 5.2, 8, 9]):
        found = linprog([-1, -2], bounds=(0, 4), **{f"A_{matrix}": [[1, price]], f"b_{matrix}": [budget]})
        status = show(objective="linear", kind=kind, price=price, budget=budget)
        if found.success:
            assert optimal_value(status) == pytest.approx(found.fun, rel=1e-3)
        else:
            assert status.startswith("Infeasible")


@pytest.mark.slow
def test_an_independent_solver_is_judged_optimal():
    explorer = oc.explore_constraint(solver=slsqp)
    for kind, price, budget in product(["inequality", "equality"], [0.5, 1, 2.5], [0.4, 2, 3.9, 5.5]):
        assert "feasible and optimal" in explorer.set(kind=kind, price=price, budget=budget).status


@pytest.mark.slow
def test_any_point_of_an_optimal_edge_is_accepted():
    explorer = oc.explore_constraint(solver=lambda problem: [1, 1])
    assert "feasible and optimal" in explorer.set(objective="linear", price=2).status


@pytest.mark.slow
@pytest.mark.parametrize(
    ("solver", "said"),
    [
        (lambda problem: [3, 2], "not feasible. It breaks a constraint by 2."),
        (lambda problem: [1, 1], "f there is 3 above f*"),
        (lambda problem: [np.nan, 1], "NaN"),
        (lambda problem: 2.0, "must have length 2"),
        (lambda problem: 1 / 0, "Yours raised ZeroDivisionError"),
    ],
)
def test_a_wrong_solver_is_named_beside_the_reference(solver, said):
    status = oc.explore_constraint(solver=solver).status
    assert said in status
    assert "x* = (2, 1)" in status


@pytest.fixture(scope="module")
def lecture():
    """The names that lecture 01 defines, leaving out the cells that only draw."""
    cells = json.loads((Path(__file__).parents[2] / "lectures/01-problems.ipynb").read_text("utf-8"))["cells"]
    names = {}
    for source in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"):
        if not source.startswith("oc."):
            exec(source, names)
    return names


@pytest.mark.slow
def test_the_lectures_grid_is_lucky_then_inexact_then_lost(lecture):
    explorer = oc.explore_constraint(solver=lecture["grid_solver"])
    assert "feasible and optimal" in explorer.status
    assert "(2.2, 1.2) is feasible, but f there is 0.155 above" in explorer.set(budget=3.5).status
    assert "no grid point is feasible" in explorer.set(kind="equality").status


def test_the_lectures_simplex_agrees_with_scipy(lecture):
    A, u = lecture["A"], lecture["u"]
    assert lecture["corners"] == pytest.approx(np.array([[0, 0], [0, 4], [2, 4]]))
    for g in np.random.default_rng(0).normal(size=(20, 2)):
        assert g @ lecture["simplex"](g, A, u, [1, 2])[-1] == pytest.approx(linprog(g, A, u).fun)


def test_the_lectures_barrier_stays_inside_and_within_its_bound(lecture):
    x = lecture["inside"][-1]
    assert (lecture["A"] @ x < lecture["u"]).all()
    assert 0 < lecture["g"] @ x + 10 <= 5 * 0.001


def test_a_map_needs_two_variables(lecture):
    with pytest.raises(ValueError, match="two variables"):
        oc.plots.feasible_set(lecture["shop"], [(0, 1)])
