import math

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logsumexp, softmax

import optcourse as oc
from optcourse import atoms

ROTATION = np.linalg.qr(np.random.default_rng(1).normal(size=(8, 8)))[0]
FAINT_SADDLE = ROTATION @ np.diag([1] * 7 + [-1e-5]) @ ROTATION.T

CONVEX = {
    "exp": (np.exp, [(-40, 40)]),
    "-log": (lambda x: -np.log(x), [(0, 5)]),
    "x log x": (lambda x: x * np.log(x), [(0, 5)]),
    "affine far away": (lambda x: 3 * x[0] - 3 * x[1], [(1e9, 1e9 + 1)] * 2),
    "affine lifted": (lambda x: x[0] + 1e12, [(-1, 1)]),
    "cancellation": (lambda x: (x[0] + 1e8) - 1e8, [(-1, 1)]),
    "expanded square": (lambda x: x[0] ** 2 - 2e6 * x[0] + 1e12, [(1e6 - 1, 1e6 + 1)]),
    "1-norm": (lambda x: np.abs(x).sum(), [(-1, 1)] * 3),
    "hinge": (lambda x: max(0, 1 - x[0]), [(-3, 3)]),
    "single precision": (lambda x: np.float32(x[0]) * np.float32(0.3), [(1, 2)]),
    "constant": (lambda x: 0.1, [(0, 1)]),
}
NOT_CONVEX = {
    "sine": (np.sin, [(-4, 4)]),
    "ripple": (lambda x: x[0] ** 2 + 1e-3 * np.sin(50 * x[0]), [(-3, 3)]),
    "dent": (lambda x: x[0] ** 2 + 1e-3 * np.exp(-1e4 * (x[0] - 0.7) ** 2), [(-2, 2)]),
    "faint cap": (lambda x: x[0] - 1e-9 * x[0] ** 2, [(-1, 1)]),
    "lifted cap": (lambda x: 1e9 - 1e-3 * x[0] ** 2, [(-1, 1)]),
    "faint saddle": (lambda x: x @ FAINT_SADDLE @ x, [(-1, 1)] * 8),
    "half norm": (atoms.norm(0.99), [(-1, 1)] * 2),
    "cubic at the edge": (lambda x: x[0] ** 3, [(-0.01, 5)]),
}


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1e-15, 1, 1e15])
@pytest.mark.parametrize("name", CONVEX)
def test_rounding_is_not_a_violation(name, scale):
    f, box = CONVEX[name]
    assert oc.find_violation(lambda x: scale * f(x), box) is None


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1e-15, 1e15])
@pytest.mark.parametrize("name", NOT_CONVEX)
def test_faint_violations_are_found_with_a_true_witness(name, scale):
    f, box = NOT_CONVEX[name]
    w = oc.find_violation(lambda x: scale * f(x), box)
    gap = f(w.weight * w.x + (1 - w.weight) * w.y) - w.weight * f(w.x) - (1 - w.weight) * f(w.y)
    assert gap > 0 and w.gap / scale == approx(gap, rel=1e-2)
    low, high = np.array(box).T
    assert ((low <= w.x) & (w.x <= high) & (low <= w.y) & (w.y <= high)).all()


def test_stairs_are_rounding_only_when_they_are_as_low_as_rounding():
    assert oc.find_violation(lambda x: np.log(1 + np.exp(x)), [(-45, -25)]) is None
    assert oc.find_violation(np.floor, [(-3, 3)]).gap > 0.1


EXTENDED = pytest.mark.skipif(np.finfo(np.longdouble).eps > 1e-17, reason="needs extended precision")


@pytest.mark.parametrize(
    "log, scale", [(math.log, 1000), (np.log, 1000), pytest.param(np.log, 1e15, marks=EXTENDED)]
)
def test_stairs_of_rounding_are_no_violation_when_they_are_magnified(log, scale):
    def f(x):
        return scale * log(1 + np.exp(x[0]))

    assert oc.find_violation(f, [(-40, -33)], samples=200) is None
    assert oc.find_tangent_violation(f, lambda x: scale * expit(x), [(-40, -33)], samples=200) is None


@pytest.mark.parametrize(
    "f, box",
    [
        (lambda x: np.float32(x[0]) * np.float32(1000), [(1000, 1001)]),
        (lambda x: 3e6 * float(x[0]) - 3e6 * float(x[1]), [(1e12, 1e12 + 1)] * 2),
        (lambda x: (np.float32(x[0]) + 1) - 1, [(0, 1e-6)]),
        (lambda x: np.linalg.solve([[3.0]], x), [(-1, 1)]),
        pytest.param(lambda x: (x[0] + 1e15) - 1e15, [(0, 100)], marks=EXTENDED),
    ],
)
def test_an_affine_function_is_not_refuted_however_coarsely_it_is_rounded(f, box):
    assert oc.find_violation(f, box, samples=200) is None


@pytest.mark.parametrize(
    "f, box",
    [
        (lambda x: round(x[0]), [(0, 1000)]),
        (lambda x: math.floor(x[0]), [(0, 1e5)]),
        (lambda x: np.ceil(x[0]), [(-1e4, 0)]),
        (lambda x: np.round(x[0], 2), [(0, 10)]),
        (lambda x: np.floor(x).sum(), [(0, 1000)] * 3),
        (lambda x: 1e15 * np.floor(x[0]), [(0, 1000)]),
        (lambda x: 1e-6 * np.floor(x[0]), [(-3, 3)]),
        pytest.param(lambda x: 1e-12 * np.sign(x[0]), [(-1, 1)], marks=EXTENDED),
    ],
)
def test_real_stairs_are_a_violation_even_when_there_are_many(f, box):
    w = oc.find_violation(f, box, samples=200)
    assert f(w.weight * w.x + (1 - w.weight) * w.y) > w.weight * f(w.x) + (1 - w.weight) * f(w.y)


def test_tangent_and_hessian_tests_refute_the_double_well():
    well = oc.double_well()
    w = oc.find_tangent_violation(well.f, well.grad, well.box)
    assert w.gap == approx(well.f(w.x) + well.grad(w.x) @ (w.y - w.x) - well.f(w.y)) and w.gap > 0
    h = oc.find_hessian_violation(well.hess, well.box)
    assert h.curvature == approx(12 * h.x[0] ** 2 - 4) and h.curvature < 0
    assert oc.find_hessian_violation(lambda x: np.diag([1e12, -1e-6]), well.box).curvature == approx(-1e-6)


@pytest.mark.parametrize("box", [[(-30, 30)] * 3, [(20, 21), (0, 1), (0, 1)]])
def test_a_singular_hessian_is_not_a_violation(box):
    def hess(x):
        return np.diag(softmax(x)) - np.outer(softmax(x), softmax(x))

    assert oc.find_hessian_violation(hess, box, samples=300) is None
    assert oc.find_tangent_violation(atoms.log_sum_exp, softmax, box, samples=300) is None


@pytest.mark.parametrize("box, cause", [([(1, 0)], "low < high"), ((0, 1), "box"), ([(-1, 1)], "domain")])
def test_a_bad_box_is_named(box, cause):
    with pytest.raises(ValueError, match=cause):
        oc.find_violation(np.log, box)


def test_the_rules_prove_and_explain():
    A, b, x = np.array([[1, 2], [3, -1]]), np.array([1, 0]), np.array([0.5, 2])
    f = atoms.log_sum_exp.of(A, b) + 2 * atoms.maximum(atoms.norm(3), atoms.x_log_x) - atoms.affine([1, 1])
    assert f.proved
    assert f(x) == approx(logsumexp(A @ x + b) + 2 * max(np.linalg.norm(x, 3), x @ np.log(x)) - 2.5)
    assert all(rule in f.explain() for rule in ("affine composition", "pointwise maximum", "non-negative"))
    assert atoms.log_sum_exp([1000, 1000]) == approx(1000 + np.log(2))
    assert atoms.neg_log([-1]) == np.inf and atoms.x_log_x([0]) == 0


@pytest.mark.parametrize(
    "f",
    [
        2 * atoms.exp - atoms.exp,
        atoms.norm(0.5),
        -atoms.maximum(atoms.affine([1]), 0),
        (-atoms.exp).of([[1]]),
    ],
)
def test_what_the_rules_cannot_prove_is_not_called_non_convex(f):
    assert not f.proved and "not proved" in f.explain() and "not convex" not in f.explain()


@pytest.mark.slow
def test_sampling_never_refutes_a_proof():
    rng = np.random.default_rng(0)
    pool = [atoms.exp, atoms.neg_log, atoms.x_log_x, atoms.norm(1.5), atoms.norm(np.inf), atoms.log_sum_exp]
    for _ in range(15):
        f, g, h = (pool[k].of(rng.normal(size=(2, 2)), rng.uniform(0, 3, 2)) for k in rng.integers(6, size=3))
        built = rng.uniform(0, 3) * f + atoms.maximum(g, h)
        assert built.proved and oc.find_violation(built, [(-1, 1)] * 2, samples=100) is None


def test_a_convex_function_need_not_have_a_minimiser():
    trace = oc.descend(oc.Problem(atoms.exp, np.exp), [0], tol=0, max_iter=200)
    assert atoms.exp.proved and trace.status == "max_iter" and (np.diff(trace.values) < 0).all()
