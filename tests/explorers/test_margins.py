"""The margin explorers, and the answers folded into lecture 07.

The best line for their points is x₁ + x₂ = 2, with multipliers 1/6, 1/12 and 1/4.
"""

import re
from typing import Any

import numpy as np
import pytest
from sklearn.svm import SVC

import optcourse as oc

X = np.array([[1, 3], [4, 0], [3, 3], [2, 4], [5, 2], [0, 0], [-2, 1], [1, -2], [-1, -1], [-2, -2]])
Y = np.repeat([1, -1], 5)


@pytest.fixture(scope="module")
def by_hand() -> Any:
    return oc.explore_margin()


@pytest.fixture(scope="module")
def soft() -> Any:
    return oc.explore_soft_margin()


def after(words: str, status: str) -> float:
    return float(re.findall(re.escape(words) + r" (-?\d+\.?\d*)", status)[0])


def libsvm(K: Any, y: Any, C: float) -> Any:
    model, alpha = SVC(C=C, kernel="precomputed", tol=1e-8).fit(K, y), np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha


def unwritten(*arguments: Any) -> Any:
    raise NotImplementedError


def test_the_length_of_w_scales_only_the_functional_margin(by_hand: Any) -> None:
    distance = (Y * (X @ [np.cos(np.radians(70)), np.sin(np.radians(70))] - 0.8)).min()
    assert [round(distance, 3), round(2 * distance, 3)] == [0.544, 1.089]
    for length in (1, 2):
        status = by_hand.set(angle=70, offset=0.8, length=length).status
        assert f"Geometric margin {distance:.3f}, functional margin {length * distance:.3f}." in status


def test_the_best_line_has_margin_root_two(by_hand: Any) -> None:
    assert "100% of the best geometric margin, 1.414" in by_hand.set(angle=45, offset=1.41).status


def test_points_on_the_line_or_beyond_it_are_counted(by_hand: Any) -> None:
    assert "Not separated: 1 of 10" in by_hand.set(angle=45, offset=0).status  # The origin is on it.
    assert "Not separated: 10 of 10" in by_hand.set(angle=225, offset=-1.41).status


@pytest.mark.slow
def test_a_students_margins_are_compared_point_by_point() -> None:
    right = oc.explore_margin(geometric_margins=lambda w, b, X, y: y * (X @ w + b) / np.hypot(*w))
    assert "Yours agrees" in right.set(length=2).status
    unscaled = oc.explore_margin(geometric_margins=lambda w, b, X, y: y * (X @ w + b))
    assert "8.400 for point 4, not 4.200" in unscaled.set(angle=0, offset=0.8, length=2).status


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "words"),
    [(unwritten, "not written yet"), (lambda *_: 1 / 0, "ZeroDivisionError"), (lambda *_: 1.0, "length 1")],
)
def test_a_broken_function_leaves_the_reference_standing(function: Any, words: str) -> None:
    for explorer in (oc.explore_margin(geometric_margins=function), oc.explore_soft_margin(solver=function)):
        assert words in explorer.status
        assert "1.414" in explorer.status


@pytest.mark.parametrize(("x1", "x2"), [(-1, 0), (-2, -2)])
def test_a_point_clear_of_the_street_changes_nothing(soft: Any, x1: float, x2: float) -> None:
    status = soft.set(x1=x1, x2=x2, C=1).status
    assert "1/‖w‖ = 1.414, total slack 0.00" in status
    assert "3 free, 0 at C. The outlier has α = 0." in status


def test_dear_slack_gives_the_hard_margin_and_cheap_slack_gives_the_outlier_up(soft: Any) -> None:
    half_the_gap = (4 - 3) / np.sqrt(2) / 2  # Between x₁ + x₂ = 3 and x₁ + x₂ = 4.
    assert f"= {half_the_gap:.3f}, total slack 0.00, 0 of 11" in soft.set(x1=1.5, x2=1.5, C=10).status
    status = soft.set(C=0.1).status
    assert after("‖w‖ =", status) > 2
    assert "1 of 11 misclassified" in status


@pytest.mark.parametrize(("x", "slack"), [(3, 3), (4, 3.75)])
def test_a_misclassified_outlier_is_capped_at_the_price(soft: Any, x: float, slack: float) -> None:
    status = soft.set(x1=x, x2=x, C=1).status
    points, y = np.vstack([X, [x, x]]), np.append(Y, -1)
    model = SVC(C=1, kernel="linear", tol=1e-8).fit(points, y)
    assert after("‖w‖ =", status) == pytest.approx(1 / np.linalg.norm(model.coef_), abs=1e-3)
    assert np.maximum(0, 1 - y * model.decision_function(points)).sum() == pytest.approx(slack, abs=1e-3)
    assert after("total slack", status) == slack
    assert "The outlier has α = 1." in status


@pytest.mark.slow
@pytest.mark.parametrize(
    ("solver", "words"),
    [
        (libsvm, "0.25 reaches the optimum, 0.25"),
        (lambda K, y, C: libsvm(K, y, C) / 2, "0.1875 falls short"),
        (lambda K, y, C: np.zeros(11), "0 falls short"),
        (lambda K, y, C: np.full(11, 2 * C), "a multiplier is 2, outside [0, 1]"),
        (lambda K, y, C: np.full(11, C), "Σ αᵢyᵢ is -1, not 0"),
    ],
)
def test_a_students_solver_is_judged_by_feasibility_and_objective(solver: Any, words: str) -> None:
    assert words in oc.explore_soft_margin(solver=solver).status


def test_the_plotted_hinge_bends_at_one() -> None:
    assert oc.plots.hinge_loss().axes[0].lines[1].get_xydata().tolist() == [[-2, 3], [1, 0], [3, 0]]
