"""The SMO explorer, and the answers folded into lecture 08."""

import re
from typing import Any

import numpy as np
import pytest
from sklearn.svm import SVC

import optcourse as oc

X, Y = oc.blobs(16, 1.0, seed=3)


@pytest.fixture(scope="module")
def shared() -> Any:
    return oc.explore_smo()


@pytest.fixture
def explorer(shared: Any) -> Any:
    return shared.set(iteration=1, C=1, pairs="best partner")


def after(words: str, status: str) -> float:
    return float(re.findall(re.escape(words) + r" (-?\d+\.?\d*(?:e-\d+)?)", status)[0])


def optimum(C: float) -> float:
    model = SVC(C=C, kernel="linear", tol=1e-9).fit(X, Y)
    return float(np.abs(model.dual_coef_).sum() - (model.coef_**2).sum() / 2)


def test_at_the_start_every_point_pays_one_unit_of_slack(explorer: Any) -> None:
    assert "Dual 0.0000, primal 16.0000, gap 16, KKT violation 2." in explorer.set(iteration=0).status


def test_the_first_step_is_two_over_the_squared_distance(explorer: Any) -> None:
    i, j = int(after("i =", explorer.status)), int(after("j =", explorer.status))
    assert f"from 0.000 to {2 / ((X[i] - X[j]) ** 2).sum():.3f} (the peak)" in explorer.status
    assert "opposite labels" in explorer.status
    assert "equal labels" in explorer.set(iteration=4).status


def test_the_dual_always_rises_and_brackets_the_optimum_but_the_gap_can_grow(explorer: Any) -> None:
    said = [explorer.set(iteration=k).status for k in range(21)]
    duals, primals = (np.array([after(side, status) for status in said]) for side in ("Dual", "primal"))
    assert (np.diff(duals) > 0).all()
    assert duals.max() - 1e-4 <= optimum(1) <= primals.min() + 1e-4
    assert duals[1:3].round(2).tolist() == [0.35, 1.67]
    assert [after("gap", said[k]) for k in (1, 2, 20)] == [6.84, 7.52, 0]
    assert "clipped" in said[2]


@pytest.mark.parametrize(
    ("pairs", "C", "updates"),
    [
        ("best partner", 0.1, 6),
        ("best partner", 1, 20),
        ("best partner", 10, 82),
        ("worst violators", 1, 15),
        ("random violators", 1, 74),
    ],
)
def test_each_rule_reaches_the_optimum_as_the_lecture_says(
    explorer: Any, pairs: str, C: float, updates: int
) -> None:
    status = explorer.set(iteration=100, pairs=pairs, C=C).status
    assert after("Dual", status) == pytest.approx(optimum(C), abs=2e-4)
    assert f"Converged after {updates} updates." in status


def test_a_run_that_outlasts_the_slider_is_not_called_converged(explorer: Any) -> None:
    assert "Not converged yet." in explorer.set(iteration=100, pairs="random violators", C=10).status


@pytest.mark.slow
def test_right_pieces_draw_no_complaint_even_if_they_write_to_their_arguments() -> None:
    def update(K: Any, y: Any, alpha: Any, *rest: Any) -> Any:
        new = oc.pair_update(K, y, alpha, *rest)
        K[:], alpha[:] = 0, 0
        return new

    explorer = oc.explore_smo(choose=oc.choose_pair, update=update, bounds=oc.pair_bounds, bias=oc.bias)
    for k in (0, 2, 100):
        assert explorer.set(iteration=k).status.endswith(f"after 20 updates, with dual {optimum(1):.4f}.")


def unwritten(*arguments: Any) -> Any:
    raise NotImplementedError


def unclipped(K: Any, y: Any, alpha: Any, r: Any, i: int, j: int, C: float, bounds: Any) -> Any:
    t = y[j] * (r[j] - r[i]) / (K[i, i] + K[j, j] - 2 * K[i, j])
    return alpha[i] - y[i] * y[j] * t, alpha[j] + t


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        ({"bounds": lambda a, b, s, t, C: oc.pair_bounds(a, b, s, -t, C)}, "your bounds are [0.000, 0.000]"),
        ({"update": unclipped}, "went wrong at update 2: a multiplier is"),
        ({"update": lambda *_: (0.0, 0.5)}, "went wrong at update 1: Σ αᵢyᵢ is"),
        ({"update": lambda *_: (1.0, 1.0)}, "the dual fell"),
        ({"update": lambda *_: 0.5}, "Yours raised ValueError"),
        ({"choose": lambda *_: (0, 0)}, "Yours stalled"),
        ({"choose": lambda *_: (0, 99)}, "Yours raised IndexError"),
        ({"bias": lambda K, y, alpha, C: oc.bias(K, y, alpha, C) + 1}, "But your bias is"),
        ({"bias": lambda *_: np.nan}, "bias is not finite"),
        ({"bias": unwritten}, "not written yet"),
    ],
)
def test_a_wrong_piece_is_named_beside_the_reference(pieces: Any, words: str) -> None:
    status = oc.explore_smo(**pieces).status
    assert words in status
    assert status.startswith("Update 1 takes")


def test_the_plotted_segments_end_on_the_box() -> None:
    equal, opposite = (axes.lines[1].get_xydata() for axes in oc.plots.pair_boxes(0.2, 0.5, 1).axes)
    np.testing.assert_allclose(equal, [[0.7, 0], [0, 0.7]], atol=1e-12)
    np.testing.assert_allclose(opposite, [[0, 0.3], [0.7, 1]], atol=1e-12)


def test_the_plotted_steps_go_to_the_peak_or_the_higher_end() -> None:
    best = [axes.lines[2].get_xdata()[0] for axes in oc.plots.clipped_step().axes]
    assert best == pytest.approx([0.6, 1, 1])


def test_the_slider_ends_with_the_run_so_one_notch_back_is_one_update_back(explorer: Any) -> None:
    slider = explorer.set(iteration=100).controls["iteration"]
    assert (slider.value, slider.max) == (20, 20)
    explorer.controls["C"].value = 10
    assert (slider.value, slider.max) == (82, 82)
    slider.value -= 1
    assert explorer.status.startswith("Update 81 takes")
