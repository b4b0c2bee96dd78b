"""The chord and norm explorers against mathematics, and the answers of lecture 02."""

import re
from itertools import product

import numpy as np
import pytest

import optcourse as oc

CONVEX = ["x²", "exp x", "−log x", "x log x", "|x|", "log(1 + exp x)", "0.3x + 1"]


@pytest.fixture(scope="module")
def chord():
    explorer = oc.explore_chord()
    return lambda function, x, y, weight=0.5: explorer.set(function=function, x=x, y=y, weight=weight).status


@pytest.fixture(scope="module")
def ball():
    return oc.explore_norm()


def gap(status):
    return float(re.search(r"gap is ([-+][\d.]*\d)", status)[1])


def unwritten(*arguments):
    raise NotImplementedError


@pytest.mark.parametrize(("x", "y", "weight"), [(0.5, 2.5, 0.5), (-1.5, 0.5, 0.5), (3, -3, 0.1)])
def test_the_gap_of_a_square_has_its_closed_form(chord, x, y, weight):
    assert gap(chord("x²", x, y, weight)) == pytest.approx(-weight * (1 - weight) * (x - y) ** 2)


@pytest.mark.slow
@pytest.mark.parametrize("function", CONVEX)
def test_a_convex_function_is_neither_refuted_nor_declared_convex(chord, function):
    for x, y, weight in product([0.1, 1.3], [0.1, 2.9], [0, 0.37, 1]):
        status = chord(function, x, y, weight)
        assert "no violation here, which proves nothing" in status
        assert "convex" not in status


def test_one_chord_hides_what_another_refutes(chord):
    for weight in np.linspace(0, 1, 11):
        assert "no violation" in chord("x⁴/10 − x²", 1.5, 3, weight)
    assert "gap is +2.4, so f is not convex" in chord("x⁴/10 − x²", -2, 2)


def test_the_domain_matters(chord):
    assert "the graph is at 4 and the chord at 1" in chord("1/x²", -1, 1, 0.25)
    assert "domain has a hole" in chord("1/x²", -1, 1)
    assert "end x is outside the domain" in chord("−log x", -1, 1)
    assert "end y is outside the domain" in chord("−log x", 1, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("f", "box", "said"),
    [
        (np.sin, [(0, 3)], "so f is not convex"),
        (lambda x: 1e-12 * np.sin(x), [(0, 3)], "so f is not convex"),
        (lambda x: 1e12 * (0.3 * x[0] + 1), None, "zero, to within rounding"),
        (lambda x: 7, None, "zero, to within rounding"),
        (lambda x: -np.log(x), None, "no violation"),
        (lambda x: x[0] * x[1], [(-1, 1), (-1, 1)], "so f is not convex"),
        (lambda x: x @ x, [(-1, 1)] * 3, "no violation"),
    ],
)
def test_your_own_function_is_tested(f, box, said):
    assert said in oc.explore_chord(f, box).set(weight=0.37).status


@pytest.mark.slow
@pytest.mark.parametrize(
    ("f", "said"),
    [(unwritten, "not written"), (lambda x: (1, 2), "one number"), (lambda x: np.nan, "nowhere finite")],
)
def test_a_broken_function_leaves_the_menu(f, said):
    status = oc.explore_chord(f).status
    assert said in status
    assert gap(status) == -1


def test_a_box_needs_a_function():
    with pytest.raises(ValueError, match="Give both"):
        oc.explore_chord(box=[(0, 1)])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("yours", "said"),
    [
        (lambda f, x, y, w: f(w * x + (1 - w) * y) - w * f(x) - (1 - w) * f(y), "Yours agrees"),
        (lambda f, x, y, w: -oc.chord_gap(f, x, y, w), "at θ = 0.5 it gives 2.434, not -2.434"),
        (lambda f, x, y, w: oc.chord_gap(f, y, x, w), "Yours differs"),
        (lambda f, x, y, w: np.nan, "Yours differs"),
        (lambda f, x, y, w: x[1], "Yours raised IndexError"),
        (unwritten, "not written"),
    ],
)
def test_your_chord_gap_is_compared_along_the_whole_chord(yours, said):
    status = oc.explore_chord(np.exp, [(0.5, 2.5)], chord_gap=yours).status
    assert said in status
    assert gap(status) == pytest.approx(np.exp(1.5) - (np.exp(0.5) + np.exp(2.5)) / 2, abs=1e-3)


@pytest.mark.parametrize("p", [0.4, 0.5, 0.95, 1, 1.05, 2, 6])
def test_the_midpoint_leaves_the_ball_just_when_p_is_below_one(ball, p):
    status = ball.set(p=p, weight=0.5).status
    assert f"has size {2 ** (1 / p - 1):.4g}." in status
    assert ("not a norm" in status) == (p < 1)
    assert ("proves convexity" in status) == (p >= 1)


def test_an_end_of_the_chord_decides_nothing(ball):
    assert "shows nothing" in ball.set(p=0.5, weight=1).status


@pytest.mark.slow
@pytest.mark.parametrize(
    ("norm", "said"),
    [
        (np.linalg.norm, "Yours agrees"),
        (lambda x, p: (abs(x) ** p).sum(), "at (0.5, 0.5) it gives 0.25, not 0.63"),
        (lambda x, p: (x**p).sum() ** (1 / p), "Yours differs"),
        (lambda x, p: 0, "Yours differs"),
        (lambda x, p: abs(x), "one number"),
        (unwritten, "not written"),
    ],
)
def test_your_norm_is_compared(norm, said):
    status = oc.explore_norm(norm=norm).set(p=3).status
    assert said in status
    assert "has size 0.63." in status


def test_drawn_tangents_have_the_derivative_as_slope():
    tangent = oc.plots.graphs({"cube": lambda x: x**3}, (-2, 2), tangents_at=[1]).axes[0].lines[1]
    assert tangent.get_ydata() == pytest.approx(3 * tangent.get_xdata() - 2, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("A", "refuted"),
    [
        ([[1, 2], [2, 1]], True),
        ([[2, -1], [-1, 2]], False),
        ([[-1, 0], [0, -1]], True),
        ([[1, 1], [1, 1]], False),
    ],
)
def test_chords_agree_with_the_lectures_four_hessians(A, refuted):
    status = oc.explore_chord(lambda x: x @ A @ x / 2, [(-1, 1), (-1, 1)]).status
    assert ("not convex" in status) == refuted
