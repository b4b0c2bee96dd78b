"""Time SVM against scikit-learn's SVC, and SMO against cvxopt, at equal tolerance, in one run.

    uv run python tests/benchmarks/svm.py           # bundled and generated data
    uv run python tests/benchmarks/svm.py FOLDER    # its LIBSVM files, and CSV files with the label last

With --exponentials, time whole RBF fits with the table of exponentials, with NumPy's exp and with numba's.

Features are standardised, unless they already lie in [-1, 1]. A ratio above 1 means that optcourse is faster.
"""

import argparse
import math
import time
import tracemalloc
import warnings
from pathlib import Path
from statistics import geometric_mean
from unittest.mock import patch

import cvxopt
import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_info, threadpool_limits

import optcourse as oc
from optcourse.solvers import exponential, inner
from optcourse.solvers.compiling import compiled

SMALL = 5000


def bundled():
    digits, digit = datasets.load_digits(return_X_y=True)
    yield "breast cancer", *datasets.load_breast_cancer(return_X_y=True)
    yield "digits, odd or even", digits, digit % 2
    yield "spirals", *oc.spirals(400, 0.1)
    yield "moons", *oc.moons(3000, 0.3)
    for n, d in ((1000, 24), (4000, 50), (15000, 100)):
        yield f"generated {d}", *datasets.make_classification(n, d, flip_y=0.15, random_state=0)


def from_folder(folder):
    for path in sorted(folder.iterdir(), key=lambda path: path.stat().st_size):
        try:
            if path.suffix == ".csv":
                table = pd.read_csv(path, header=None)
                X, y = table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy()
            else:
                X, y = datasets.load_svmlight_file(str(path))
                X = X.toarray()
        except (ValueError, OSError):
            print(f"{path.name}: skipped, not a data file")
        else:
            yield path.name, X, y


def standardised(sets):
    for name, X, y in sets:
        yield name, np.ascontiguousarray(X if np.abs(X).max() <= 1 else scale(X)), y


def gamma_for(X):
    return 1 / X.shape[1] if X.shape[1] < 100 else 0.05


def seconds(action):
    """The best of several runs, or one run if it is long."""
    times = []
    while len(times) < 15 and sum(times) < 0.6:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def race(X, y, **settings):
    """Return the ratios for fitting and predicting, our seconds, and how far SVC's dual falls short."""
    ours, peer = oc.SVM(tol=1e-3, **settings), SVC(tol=1e-3, **settings)
    fit = seconds(lambda: ours.fit(X, y))
    fit_ratio = seconds(lambda: peer.fit(X, y)) / fit
    predict_ratio = seconds(lambda: peer.predict(X[:SMALL])) / seconds(lambda: ours.predict(X[:SMALL]))
    a, support = peer.dual_coef_[0], peer.support_vectors_
    dual = np.abs(a).sum() - a @ (peer.decision_function(support) - peer.intercept_) / 2
    return fit_ratio, predict_ratio, fit, 1 - dual / ours.dual_objective_


def cvxopt_dual(K, y, C):
    """The box goes in as a sparse matrix. A dense one would slow cvxopt several times over, unfairly."""
    n = len(y)
    box = cvxopt.spmatrix([-1.0] * n + [1.0] * n, range(2 * n), [*range(n)] * 2)
    parts = (np.outer(y, y) * K, -np.ones(n), np.r_[np.zeros(n), np.full(n, C)], y[None], 0.0)
    P, q, h, A, b = map(cvxopt.matrix, parts)
    options = {"show_progress": False, "reltol": 1e-5, "abstol": 1e-9}
    return -cvxopt.solvers.qp(P, q, box, h, A, b, options=options)["primal objective"]


def against_cvxopt(X, y):
    gamma, signs = 1 / X.shape[1], np.where(y == np.unique(y)[1], 1.0, -1.0)
    K, model = oc.rbf(X, X, gamma), oc.SVM(gamma=gamma)
    assert abs(cvxopt_dual(K, signs, 1.0) / model.fit(X, y).dual_objective_ - 1) < 1e-4
    peer = seconds(lambda: cvxopt_dual(K, signs, 1.0))
    return peer / seconds(lambda: oc.smo(K, signs, 1.0)), peer / seconds(lambda: model.fit(X, y))


def exp_in_a_loop(exponents):
    for m in range(len(exponents)):
        exponents[m] = math.exp(max(exponents[m], -100.0))


def compare_exponentials(sets):
    """The three take turns, so that a change in the machine's speed falls on all alike."""
    versions = [compiled(exponential.with_table), exponential.with_numpy, compiled(exp_in_a_loop)]
    for version in versions:
        version(np.zeros(1))
    print(f"{'Time over that with the table':30}{'np.exp':>9}{'numba':>9}")
    ratios = []
    for name, X, y in sets:
        best = np.full(len(versions), np.inf)
        for _ in range(11 if len(X) <= SMALL else 1):
            for k, version in enumerate(versions):
                with patch.object(exponential, "fastest", lambda version=version: version):
                    start = time.perf_counter()
                    oc.SVM(gamma=gamma_for(X)).fit(X, y)
                    best[k] = min(best[k], time.perf_counter() - start)
        ratios.append(best[1:] / best[0])
        print("{:30}{:9.2f}{:9.2f}".format(name, *ratios[-1]), flush=True)
    print("{:30}{:9.2f}{:9.2f}".format("Geometric mean", *map(geometric_mean, zip(*ratios))))


def compare_with_peers(sets):
    print(f"{'data':22}{'rows':>7} {'case':16}{'seconds':>9}{'fit':>9}{'predict':>9}{'SVC short by':>14}")
    small, losses = [], []
    for name, X, y in sets:
        cases = {"RBF, C=1": {"gamma": gamma_for(X)}}
        if len(X) <= SMALL:
            cases["linear, C=1"] = {"kernel": "linear"}
        if len(X) <= 1000:
            cases["linear, C=1000"] = {"kernel": "linear", "C": 1000}
        for case, settings in cases.items():
            fit, predict, took, short = race(X, y, **settings)
            print(
                f"{name:22}{len(X):7} {case:16}{took:9.4f}{fit:9.1f}{predict:9.1f}{short:14.1e}", flush=True
            )
            if case.startswith("RBF") and len(X) <= SMALL:
                small.append((fit, predict))
            if fit < 1:
                losses.append(f"{name} ({case})")
        if len(X) <= 2500:
            print(
                "{:30}cvxopt takes {:.0f} times as long as smo, {:.0f} times SVM".format(
                    "", *against_cvxopt(X, y)
                )
            )
        if len(X) > SMALL:
            tracemalloc.start()
            oc.SVM(**cases["RBF, C=1"]).fit(X, y)
            print(f"{'':30}peak memory beyond the data: {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MB")
            tracemalloc.stop()
    if small:
        fit, predict = map(geometric_mean, zip(*small))
        print(f"RBF on sets of up to {SMALL} rows, geometric mean: fit {fit:.1f}, predict {predict:.1f}")
    print(f"Slower than SVC: {', '.join(losses) or 'nowhere'}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--exponentials", action="store_true")
    options = parser.parse_args()
    blas = {f"{pool['internal_api']} {pool.get('architecture')}" for pool in threadpool_info()}
    print(f"One thread. numba: {inner.fastest() is not inner.with_arrays}. {', '.join(sorted(blas))}")
    oc.SVM().fit(*oc.moons())
    sets = standardised(from_folder(options.folder) if options.folder else bundled())
    if options.exponentials:
        compare_exponentials(sets)
    else:
        compare_with_peers(sets)


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="always"):
        main()
