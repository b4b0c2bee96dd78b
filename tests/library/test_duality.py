import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize

import optcourse as oc

SQUARE = oc.Problem(lambda x: x @ x, lambda x: 2 * x)


def plane(a, b):
    return oc.Problem(lambda x: np.dot(a, x) + b, lambda x: np.array(a, float))


AT_LEAST_ONE = oc.ConstrainedProblem(SQUARE, [plane([-1], 1)])


@pytest.mark.parametrize("lam", [0, 0.5, 2, 7])
def test_the_dual_function_matches_its_closed_form(lam):
    assert oc.dual_function(AT_LEAST_ONE, [lam], x0=[0]) == approx(lam - lam**2 / 4, abs=1e-9)


def test_each_kkt_condition_has_its_own_residual():
    assert oc.kkt_residuals(AT_LEAST_ONE, [1], [2]) == (0, 0, 0, 0)
    assert oc.kkt_residuals(AT_LEAST_ONE, [0.5], [-3]) == approx((4, 0.5, 3, 1.5))
    on_a_line = oc.ConstrainedProblem(SQUARE, equalities=[plane([1, 1], -2)])
    assert oc.kkt_residuals(on_a_line, [1, 1], nu=[-2]) == (0, 0, 0, 0)
    assert oc.dual_function(on_a_line, nu=[-2], x0=[0, 0]) == approx(2)


def test_an_unbounded_lagrangian_gives_minus_infinity():
    linear = oc.ConstrainedProblem(plane([1], 0), [plane([-1], 1)])
    assert [oc.dual_function(linear, [lam], x0=[0]) for lam in (0.5, 1)] == [-np.inf, approx(1)]
    trough = oc.Problem(lambda x: x[0] ** 2 + x[1], lambda x: np.array([2 * x[0], 1]))
    assert oc.dual_function(oc.ConstrainedProblem(trough), x0=[1, 1]) == -np.inf
    cap = oc.Problem(lambda x: -x @ x, lambda x: -2 * x)
    assert oc.dual_function(oc.ConstrainedProblem(cap), x0=[0]) == -np.inf


def infimum(f, grad, x0):
    return oc.dual_function(oc.ConstrainedProblem(oc.Problem(f, grad)), x0=x0)


# Each has a function, its derivative, a start and the infimum.
IN_ONE_VARIABLE = {
    "square": (lambda u: (u - 3) ** 2, lambda u: 2 * (u - 3), 0, 0),
    "zero at the start": (lambda u: (u + 1) ** 2 - 1, lambda u: 2 * (u + 1), 0, -1),
    "quartic": (lambda u: (u - 3) ** 4 + 1, lambda u: 4 * (u - 3) ** 3, 0, 1),
    "exponential": (lambda u: np.exp(u) - 2 * u, lambda u: np.exp(u) - 2, 0, 2 - 2 * np.log(2)),
    "barrier": (lambda u: u - np.log(u), lambda u: 1 - 1 / u, 5, 1),
    "never reached": (lambda u: np.exp(u) + 1, np.exp, 0, 1),
    "kink": (lambda u: abs(u - 3) + 1, lambda u: np.sign(u - 3), 0, 1),
    "line": (lambda u: u, np.ones_like, 0, -np.inf),
    "slowly unbounded": (lambda u: -np.log(u), lambda u: -1 / u, 1, -np.inf),
}


@pytest.mark.parametrize("x_unit, f_unit", [(1e10, 1), (1e-10, 1), (1, 1e-30), (1, 1e30), (1e30, 1e-30)])
@pytest.mark.parametrize("name", IN_ONE_VARIABLE)
def test_the_infimum_does_not_depend_on_the_units(name, x_unit, f_unit):
    f, slope, start, lowest = IN_ONE_VARIABLE[name]
    q = infimum(
        lambda x: f_unit * f(x / x_unit), lambda x: f_unit * slope(x / x_unit) / x_unit, [start * x_unit]
    )
    assert q / f_unit == approx(lowest, abs=1e-14)


@pytest.mark.parametrize("units", [(1e10, 1), (1e-12, 1e12), (1e20, 1e20)])
def test_each_variable_of_a_narrow_valley_may_have_its_own_unit(units):
    A, centre = np.array([[1, 0.999], [0.999, 1]]), np.array([3, -2])

    def f(x):
        return (x / units - centre) @ A @ (x / units - centre) + 1

    assert infimum(f, lambda x: 2 * A @ (x / units - centre) / units, [0, 0]) == approx(1, abs=1e-14)


def test_a_deep_minimum_is_finite_and_a_slanting_trough_is_not():
    assert infimum(lambda x: x**2 - 2e20 * x, lambda x: 2 * x - 2e20, [0]) == approx(-1e40)
    across = np.array([1, -1])
    assert (
        infimum(lambda x: (across @ x) ** 2 + x.sum(), lambda x: 2 * (across @ x) * across + 1, [1, 0])
        == -np.inf
    )


def test_a_trial_step_may_overflow():
    q = infimum(lambda x: math.exp(x[0] - 20) - x[0], lambda x: math.exp(x[0] - 20) - 1, [0])
    assert q == approx(-19, abs=1e-13)


def test_a_descent_that_is_stuck_on_a_slope_is_not_called_a_bound():
    A, b = np.array([[10, -10], [1, 1]]), np.array([0, 4])
    with pytest.raises(ValueError, match="may be above the infimum"):
        infimum(lambda x: np.abs(A @ x - b).sum(), lambda x: np.sign(A @ x - b) @ A, [0, 1])
    with pytest.raises(ValueError, match="Check the gradients"):
        infimum(lambda x: (x - 3) ** 2, lambda x: 2 * (3 - x), [0])


def test_a_non_convex_problem_can_have_a_gap():
    pinned = oc.ConstrainedProblem(oc.double_well(), equalities=[plane([1, 0], 0)])  # Its optimum is 1.
    bounds = [oc.dual_function(pinned, nu=[nu], x0=[[-1, 0], [1, 0]]) for nu in (-1, -0.1, 0, 0.1, 1)]
    assert max(bounds) == approx(0, abs=1e-9)


def test_weak_duality_holds_for_any_multipliers():
    rng = np.random.default_rng(0)
    for _ in range(15):
        A, b = rng.normal(size=(2, 3)), rng.normal(size=2)
        problem = oc.ConstrainedProblem(SQUARE, [plane(*row) for row in zip(A, b)])
        best = minimize(
            SQUARE.f, np.zeros(3), constraints={"type": "ineq", "fun": lambda x, A=A, b=b: -A @ x - b}
        )
        assert oc.dual_function(problem, rng.exponential(size=2), x0=np.zeros(3)) <= best.fun + 1e-6


@pytest.mark.parametrize("lam, cause", [([-1], "negative"), ([1, 1], "each inequality"), ([np.nan], "NaN")])
def test_bad_multipliers_are_named(lam, cause):
    with pytest.raises(ValueError, match=cause):
        oc.dual_function(AT_LEAST_ONE, lam, x0=[0])
