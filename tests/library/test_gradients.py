import math

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

import optcourse as oc

# Each has a function, its derivative and a point.
FUNCTIONS = {
    "log": (np.log, lambda u: 1 / u, 1),
    "log that raises": (math.log, lambda u: 1 / u, 1),
    "log near its edge": (lambda u: np.log(u - 1), lambda u: 1 / (u - 1), 1.0001),
    "exp at zero": (np.exp, np.exp, 0),
    "exp near zero": (np.exp, np.exp, 1e-12),
    "sine far out": (np.sin, np.cos, 1e6),
    "square at zero": (lambda u: (u - 3) ** 2, lambda u: 2 * (u - 3), 0),
    "bump": (lambda u: 1 + np.exp(-u * u), lambda u: -2 * u * np.exp(-u * u), 1),
    "softplus": (lambda u: np.logaddexp(0, u), expit, 1),
}


@pytest.mark.parametrize(
    "x_unit, f_unit", [(1, 1), (1e-5, 1), (1e-30, 1), (1e10, 1), (1e30, 1), (1, 1e-200), (1, 1e200)]
)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_right_gradients_pass_and_wrong_ones_fail_in_any_units(name, x_unit, f_unit):
    g, slope, u = FUNCTIONS[name]
    x, gradient = [u * x_unit], f_unit * slope(u) / x_unit

    def f(x):
        return f_unit * g(x[0] / x_unit)

    assert oc.numerical_gradient(f, x) == approx([gradient], rel=1e-6, abs=0)
    assert oc.gradient_error(oc.Problem(f, lambda x: gradient), x) < 1e-6
    assert oc.gradient_error(oc.Problem(f, lambda x: 0.999 * gradient), x) == approx(1e-3, rel=1e-2)
    assert oc.gradient_error(oc.Problem(f, lambda x: 0), x) == 1


def test_a_large_entry_does_not_hide_a_wrong_small_one():
    def f(x):
        return np.log(x[0]) + x[1] ** 2

    assert oc.gradient_error(oc.Problem(f, lambda x: [1 / x[0], 2 * x[1]]), [1e-10, 1]) < 1e-6
    assert oc.gradient_error(oc.Problem(f, lambda x: [1 / x[0], x[1]]), [1e-10, 1]) == approx(0.5)


@pytest.mark.parametrize(
    "f", [lambda x: 5, lambda x: 1 + max(0, -x[0]), lambda x: (x[0] - 1) ** 3, lambda x: x**2 - 2 * x + 1]
)
def test_a_derivative_of_zero_is_not_mistaken_for_another_scale(f):
    assert oc.numerical_gradient(f, [1]) == approx([0], abs=1e-10)


@pytest.mark.parametrize("x", [-1, 0])
def test_a_point_that_is_not_inside_the_domain_is_named(x):
    with pytest.raises(ValueError, match="inside the domain"):
        oc.numerical_gradient(np.sqrt, [x])
