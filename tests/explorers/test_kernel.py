"""The kernel explorer, and the answers folded into lecture 09."""

import re
import warnings
from typing import Any

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.svm import SVC

import optcourse as oc
from optcourse.plots.margins import BOUNDARY


@pytest.fixture(scope="module")
def shared() -> Any:
    return oc.explore_kernel()


@pytest.fixture
def explorer(shared: Any) -> Any:
    return shared.set(data="moons", noise=0.25, gamma=1, C=1)


def accuracies(status: str) -> list[float]:
    return [float(number) for number in re.findall(r"accuracy ([\d.]+)%", status)]


@pytest.mark.parametrize(
    ("data", "noise", "gamma", "C", "quoted", "verdict"),
    [
        ("moons", 0.25, 1, 1, 95, "carries over"),
        ("moons", 0.25, 0.1, 1, 85, "Underfitting"),
        ("moons", 0.25, 0.1, 100, 92, "carries over"),
        ("moons", 0.25, 10**1.5, 1, 94, "carries over"),
        ("moons", 0.25, 10**1.5, 100, 92, "Overfitting"),
        ("spirals", 0.1, 0.1, 1, 65, "Underfitting"),
        ("spirals", 0.1, 1, 1, 82, "Underfitting"),
        ("spirals", 0.1, 10, 1, 99, "carries over"),
    ],
)
def test_accuracies_agree_with_libsvm_and_the_lecture(
    explorer: Any, data: str, noise: float, gamma: float, C: float, quoted: float, verdict: str
) -> None:
    status = explorer.set(data=data, noise=noise, gamma=gamma, C=C).status
    training, held_out = getattr(oc, data)(200, noise), getattr(oc, data)(400, noise, seed=1)
    model = SVC(C=C, gamma=gamma).fit(*training)
    expected = [100 * model.score(*training), 100 * model.score(*held_out)]
    assert accuracies(status) == pytest.approx(expected, abs=1.01)
    assert accuracies(status)[1] == pytest.approx(quoted, abs=1)
    assert verdict in status


def test_a_very_sharp_kernel_memorises(explorer: Any) -> None:
    training, held_out = accuracies(explorer.set(gamma=10**2.5).status)
    assert training == 100
    assert held_out < 85
    assert int(re.findall(r"(\d+) support vectors", explorer.status)[0]) >= 190


def test_the_drawn_boundary_is_where_libsvm_scores_zero(explorer: Any) -> None:
    lines = explorer.figure().axes[0].lines
    points = next(line for line in lines if line.get_color() == BOUNDARY).get_xydata()
    points = points[np.isfinite(points).all(axis=1)]
    assert len(points) > 50
    assert np.abs(SVC(gamma=1).fit(*oc.moons(200, 0.25)).decision_function(points)).max() < 0.03


def test_a_fit_that_stops_early_is_reported_in_words(explorer: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    fit = oc.SVM.fit

    def capped(self: Any, X: Any, y: Any) -> Any:
        warnings.warn("The cap was reached.", ConvergenceWarning, stacklevel=2)
        return fit(self, X, y)

    assert "stopped before" not in explorer.status
    monkeypatch.setattr(oc.SVM, "fit", capped)
    assert "stopped before it converged" in explorer.set(C=2).status


def unwritten(*arguments: Any) -> Any:
    raise NotImplementedError


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kernel", "words", "drawn"),
    [
        (rbf_kernel, "Yours agrees", True),
        (lambda X, Z, gamma: np.exp(-gamma * euclidean_distances(X, Z)), "Yours differs", True),
        (lambda X, Z, gamma: 1 / rbf_kernel(X, Z, gamma), "not positive semidefinite", False),
        (lambda X, Z, gamma: rbf_kernel(Z, X, gamma), "shape (25, 200), not (200, 25)", False),
        (lambda X, Z, gamma: np.nan * (X @ Z.T), "NaN", False),
        (lambda X, Z, gamma: 1 / 0, "ZeroDivisionError", False),
        (unwritten, "not written yet", False),
    ],
)
def test_a_students_kernel_is_drawn_or_explained(kernel: Any, words: str, drawn: bool) -> None:
    explorer = oc.explore_kernel(kernel=kernel)
    assert words in explorer.status
    assert explorer.status.startswith("Training accuracy")
    assert any(line.get_linestyle() == "--" for line in explorer.figure().axes[0].lines) == drawn


def test_the_lifted_classes_lie_on_either_side_of_the_boundary() -> None:
    boundary, positive, negative = (line.get_ydata() for line in oc.plots.feature_lift().axes[1].lines)
    assert negative.max() < boundary[0] < positive.min()


def test_gram_matrices_share_one_scale() -> None:
    figure = oc.plots.gram_matrices({"small": np.eye(2), "large": 3 * np.eye(2)})
    assert [axes.images[0].get_clim() for axes in figure.axes[:2]] == [(0, 3), (0, 3)]


def test_the_accuracy_grid_frames_the_best_and_refuses_a_transposed_table() -> None:
    scores = np.array([[0.5, 0.6, 0.9], [0.7, 0.8, 0.6]])
    texts = oc.plots.accuracy_grid(scores, [1, 10], [0.1, 1, 10]).axes[0].texts
    assert [(t.get_text(), t.get_position()) for t in texts if t.get_bbox_patch()] == [("90.0%", (2, 0))]
    with pytest.raises(ValueError, match="a row for each C"):
        oc.plots.accuracy_grid(scores.T, [1, 10], [0.1, 1, 10])
