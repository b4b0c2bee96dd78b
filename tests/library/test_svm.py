import _thread
import math
import threading
import tracemalloc

import cvxopt
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import linprog
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import optcourse as oc
from optcourse.solvers import exponential, inner
from optcourse.solvers.compiling import compiled

RAW, BENIGN = datasets.load_breast_cancer(return_X_y=True)
CANCER, SIGNS = scale(RAW), 2.0 * BENIGN - 1
DIGITS, DIGIT = datasets.load_digits(return_X_y=True)


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["decomposition", "interior"])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(
    "X, y", [(CANCER, BENIGN), (DIGITS[:900] / 16, DIGIT[:900] % 2)], ids=["cancer", "digits"]
)
def test_it_agrees_with_scikit_learn(X, y, kernel, solver):
    ours = oc.SVM(C=3, kernel=kernel, solver=solver).fit(X, y)
    peer = SVC(C=3, kernel=kernel, coef0=1, tol=1e-7).fit(X, y)
    a = peer.dual_coef_[0]
    best = np.abs(a).sum() - a @ (peer.decision_function(peer.support_vectors_) - peer.intercept_) / 2
    assert ours.dual_objective_ == approx(best, rel=1e-5)
    assert ours.dual_objective_ + ours.duality_gap_ >= best * (1 - 1e-7)
    assert ours.decision_function(X) == approx(peer.decision_function(X), abs=0.03)
    assert ours.dual_coef_.sum() == approx(0, abs=1e-7) and np.abs(ours.dual_coef_).max() <= 3
    assert len(ours.support_) == approx(len(peer.support_), abs=5)


@pytest.mark.parametrize("version", [exponential.with_numpy, compiled(exponential.with_table)])
def test_each_exponential_is_exact_to_rounding(version):
    x = np.r_[-np.logspace(-18, 2.5, 20_000), 0, -100, -np.inf]
    result = x.copy()
    version(result)
    assert result == approx([math.exp(max(value, -100)) for value in x], rel=1e-15, abs=0)


def test_fits_with_and_without_numba_agree_within_their_duality_gaps(monkeypatch):
    assert inner.fastest() is not inner.with_arrays
    table = compiled(exponential.with_table)
    monkeypatch.setattr(exponential, "fastest", lambda: table)
    fast = oc.SVM(C=10, tol=1e-8).fit(DIGITS, DIGIT % 2)
    monkeypatch.setattr(inner, "fastest", lambda: inner.with_arrays)
    monkeypatch.setattr(exponential, "fastest", lambda: exponential.with_numpy)
    plain = oc.SVM(C=10, tol=1e-8).fit(DIGITS, DIGIT % 2)

    gaps = np.array([fast.duality_gap_, plain.duality_gap_])
    assert gaps.max() < 1e-6 * plain.dual_objective_
    assert fast.dual_objective_ == approx(plain.dual_objective_, abs=gaps.max())
    # Each w is within √(2·gap) of the optimal one, and each point's features have length 1.
    scores = [model.decision_function(DIGITS) - model.intercept_ for model in (fast, plain)]
    assert scores[0] == approx(scores[1], abs=np.sqrt(2 * gaps).sum())


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_moving_the_data_far_from_the_origin_changes_nothing(kernel):
    near, far = (oc.SVM(kernel=kernel, gamma=0.05).fit(CANCER + shift, BENIGN) for shift in (0, 1e8))
    assert far.dual_objective_ == approx(near.dual_objective_, rel=1e-5)
    assert far.decision_function(CANCER + 1e8) == approx(near.decision_function(CANCER), abs=0.01)


def test_clusters_that_are_far_apart_keep_their_kernel_values():
    X, y = oc.moons(300, 0.3)
    X[:150] += 1e8
    expected = oc.smo(oc.rbf(X, X, 1), y, 1, tol=1e-6).objective
    assert oc.SVM(gamma=1).fit(X, y).dual_objective_ == approx(expected, rel=1e-5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("C", [1e-3, 1, 1000])
@pytest.mark.parametrize("X", [RAW, CANCER * np.logspace(-6, 6, 30)], ids=["raw", "twelve decades"])
def test_badly_scaled_features_get_a_certified_optimum(X, C):
    model = oc.SVM(C=C, kernel="linear").fit(X, SIGNS)
    a = model.dual_coef_[0]
    dual = np.abs(a).sum() - np.sum((a @ model.support_vectors_) ** 2) / 2
    assert oc.primal_objective(model.coef_[0], model.intercept_[0], X, SIGNS, C) == approx(dual, rel=1e-5)
    assert model.solver_ == "interior" and np.abs(a).max() <= C and abs(a.sum()) <= 1e-8 * np.abs(a).sum()


def test_the_general_solver_agrees_with_cvxopt():
    X, y = oc.moons(80, 0.3)
    K = oc.rbf(X, X, 2)
    parts = (
        np.outer(y, y) * K,
        -np.ones(80),
        np.r_[-np.eye(80), np.eye(80)],
        np.repeat([0.0, 5], 80),
        y[None],
        0.0,
    )
    peer = cvxopt.solvers.qp(*map(cvxopt.matrix, parts), options={"show_progress": False})
    ours = oc.interior_point(K, y, 5)
    assert (ours.objective, ours.status) == (approx(-peer["primal objective"], rel=1e-6), "converged")
    assert oc.kkt_violation(K, y, ours.alpha, 5) < 1e-3


@pytest.mark.parametrize("seed", range(30))
def test_the_solvers_agree_on_degenerate_problems(seed):
    rng = np.random.default_rng(seed)
    n, C = rng.integers(2, 40), 10 ** rng.uniform(-3, 2)
    X, y = rng.integers(-1, 2, (n, rng.integers(1, 4))) * (seed % 10 > 0), np.resize([1, -1, -1], n)
    expected = oc.smo(X @ X.T, y, C, tol=1e-8).objective
    for solver in ("decomposition", "interior"):
        assert oc.SVM(C, "linear", solver=solver).fit(X, y).dual_objective_ == approx(expected, rel=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_a_hard_margin_is_found_or_refused(seed):
    X, y = oc.blobs(600, 0.47, seed=seed)
    if linprog(np.zeros(3), -y[:, None] * np.c_[X, np.ones(600)], -np.ones(600), bounds=(None, None)).success:
        assert (y * oc.SVM(np.inf, "linear").fit(X, y).decision_function(X)).min() == approx(1, abs=1e-3)
    else:
        with pytest.raises(ValueError, match="not separable"):
            oc.SVM(np.inf, "linear").fit(X, y)


@pytest.mark.slow
def test_memory_grows_with_the_rows_and_not_with_their_square():
    peaks = []
    for n in (10, 4000, 16000):
        X, y = oc.moons(n, 0.2)
        tracemalloc.start()
        oc.SVM().fit(X, y).predict(X)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 4 * peaks[1] and peaks[2] < 16000**2 * 8 / 100


def test_a_fit_that_hits_its_cap_warns_and_blames_scaling_only_where_it_is_the_cause():
    for X, advice in ((RAW, "StandardScaler"), (CANCER, "raise max_iter")):
        with pytest.warns(ConvergenceWarning, match=advice):
            model = oc.SVM(kernel="linear", solver="decomposition", max_iter=50).fit(X, BENIGN)
        assert model.status_ == "max_iter" and model.duality_gap_ > 0


@pytest.mark.slow
def test_a_long_fit_shows_progress_and_can_be_interrupted(capsys):
    oc.SVM().fit(CANCER, BENIGN)
    model = oc.SVM(1e9, "linear", solver="decomposition", max_iter=10**12, verbose=True)
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(RAW, np.resize([0, 1], len(RAW)))
    assert "KKT violation" in capsys.readouterr().out
    with pytest.raises(NotFittedError):
        model.predict(RAW)


@pytest.mark.parametrize("labels", [("cat", "dog"), (0.5, 1.5), (False, True), (7, 3)])
@pytest.mark.parametrize("form", [np.array, pd.DataFrame, lambda X: X])
def test_it_takes_lists_arrays_frames_and_any_two_labels(form, labels):
    X, y = form([[0, 0], [0, 1], [4, 4], [5, 4]]), [labels[0]] * 2 + [labels[1]] * 2
    assert oc.SVM().fit(X, y).predict(X).tolist() == y


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_it_passes_scikit_learns_checks(kernel):
    results = check_estimator(oc.SVM(kernel=kernel), on_fail=None)
    assert len(results) > 40 and [r["check_name"] for r in results if r["status"] == "failed"] == []


def test_it_works_inside_scikit_learns_tools():
    X, y = datasets.load_wine(return_X_y=True)
    searches = [
        GridSearchCV(
            make_pipeline(StandardScaler(), OneVsRestClassifier(model)),
            {"onevsrestclassifier__estimator__C": [0.01, 1]},
        )
        for model in (oc.SVM(), SVC())
    ]
    ours, peer = (search.fit(X, y).predict(X) for search in searches)
    assert np.array_equal(ours, peer)


@pytest.mark.parametrize(
    "settings, X, y, cause",
    [
        ({"C": 0}, [[0], [1]], [0, 1], "C must be positive"),
        ({"kernel": "sigmoid"}, [[0], [1]], [0, 1], "kernel must be"),
        ({"gamma": -1}, [[0], [1]], [0, 1], "gamma"),
        ({"solver": "newton"}, [[0], [1]], [0, 1], "solver must be"),
        ({}, [[0], [np.nan]], [0, 1], "NaN"),
        ({}, [[0], [1]], [1, 1], "one class"),
        ({}, [[0], [1], [2]], [0, 1, 2], "OneVsRest"),
        ({"C": np.inf}, [[1], [1]], [0, 1], "not separable"),
    ],
)
def test_bad_input_names_its_cause(settings, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        oc.SVM(**settings).fit(X, y)
