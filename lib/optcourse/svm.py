"""The support vector machine as a scikit-learn classifier."""

import time
import warnings
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _arguments as require
from ._arguments import Matrix, Vector
from .kernels import Kernel, polynomial
from .solvers import interior
from .solvers.decomposition import decompose
from .solvers.fit import Fit, Progress
from .solvers.newton_systems import Dense, LowRank
from .solvers.tiles import GaussianTiles, LinearTiles, Tiles

_MAX_INTERIOR_FEATURES = 256
_MAX_DENSE_ROWS = 5000
_MAX_ENTRIES = 2**28  # Of sparse input, which is made dense.


class SVM(ClassifierMixin, BaseEstimator):
    """A support vector machine for two classes. `C=np.inf` is the hard margin.

    kernel: "rbf", "linear", "poly", or a function of (X, Z) that returns their kernel matrix.
    gamma: a number, or "scale" for 1 / (features · variance of X), or "auto" for 1 / features.
    solver: "decomposition", "interior", or "auto", which takes the interior-point method for a linear
        kernel with a finite C and at most 256 features.
    tol: the largest KKT violation allowed. The interior-point method aims for a relative gap of tol³.
    degree, coef0: the "poly" kernel is (gamma · x·z + coef0)^degree.
    max_iter: a cap on Newton steps or pair updates, or None for the solver's own.
    verbose: show progress. Interrupting a fit leaves the model unfitted.

    After `fit`: classes_, support_, support_vectors_, dual_coef_ (αy), intercept_, coef_ (if linear),
    dual_objective_, duality_gap_, gamma_, solver_, status_ and n_iter_.
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: str | Kernel = "rbf",
        gamma: float | str = "scale",
        tol: float = 1e-3,
        *,
        degree: int = 3,
        coef0: float = 1.0,
        solver: str = "auto",
        max_iter: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.C, self.kernel, self.gamma, self.tol = C, kernel, gamma, tol
        self.degree, self.coef0 = degree, coef0
        self.solver, self.max_iter, self.verbose = solver, max_iter, verbose

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)
        points, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        points, self.classes_ = _dense(points), _two_classes(labels)
        signs = np.where(labels == self.classes_[1], 1.0, -1.0)
        self._tiles = self._choose_tiles(points)
        rows = self._tiles.prepare(points)
        fit = self._solve(rows, signs)
        if fit.status == "not_separable":
            raise ValueError("The classes are not separable, so no hard margin exists. Use a finite C.")

        self.support_ = np.flatnonzero(fit.alpha)
        self.support_vectors_ = points[self.support_]
        self.dual_coef_ = (fit.alpha * signs)[None, self.support_]
        self.intercept_, self._bias = np.array([fit.bias]), fit.bias
        if isinstance(self._tiles, LinearTiles):
            self.coef_ = self.dual_coef_ @ rows[self.support_] if fit.w is None else fit.w[None]
            self.intercept_ -= self.coef_ @ self._tiles.centre
        self.dual_objective_, self.duality_gap_ = fit.objective, max(0.0, fit.gap)
        # Falling a little short of tol³ is rounding, and no cause for alarm.
        close = self.solver_ == "interior" and fit.gap <= self.tol**2 * fit.objective
        self.status_, self.n_iter_ = "converged" if close else fit.status, fit.iterations
        if self.status_ != "converged":
            warnings.warn(self._advice(points), ConvergenceWarning, stacklevel=2)
        elif self.verbose:
            summary = f"\rConverged after {self.n_iter_:,} iterations, with a duality gap of {fit.gap:.2g}."
            print(summary.ljust(80))
        return self

    def _choose_tiles(self, X: Matrix) -> Tiles:
        if isinstance(self.gamma, str) and self.gamma not in ("scale", "auto"):
            raise ValueError(f"gamma must be a positive number, 'scale' or 'auto', not {self.gamma!r}.")
        if self.kernel == "linear":
            return LinearTiles(X)
        if callable(self.kernel):
            return Tiles(self.kernel)
        if isinstance(self.gamma, str):
            variance = X.var() if self.gamma == "scale" else 1.0
            self.gamma_ = 1 / (X.shape[1] * variance) if variance > 0 else 1 / X.shape[1]
        else:
            self.gamma_ = require.positive("gamma", self.gamma)
        if self.kernel == "rbf":
            return GaussianTiles(X, self.gamma_)
        if self.kernel in ("poly", "polynomial"):
            return Tiles(partial(polynomial, degree=self.degree, gamma=self.gamma_, coef0=self.coef0))
        raise ValueError(f"kernel must be 'rbf', 'linear', 'poly' or a function, not {self.kernel!r}.")

    def _solve(self, rows: Matrix, y: Vector) -> Fit:
        C, tol = require.positive("C", self.C, infinite=True), require.positive("tol", self.tol)
        cap = None if self.max_iter is None else require.count("max_iter", self.max_iter, least=1)
        progress = _printer() if self.verbose else lambda *_: None
        linear = self.kernel == "linear"
        suits_interior = linear and C < np.inf and rows.shape[1] <= _MAX_INTERIOR_FEATURES
        self.solver_ = self.solver
        if self.solver == "auto":
            self.solver_ = "interior" if suits_interior else "decomposition"
        if self.solver_ == "decomposition":
            return decompose(self._tiles, rows, y, C, tol, cap or max(2_000_000, 100 * len(y)), progress)
        if self.solver_ != "interior":
            raise ValueError(f"solver must be 'auto', 'decomposition' or 'interior', not {self.solver!r}.")
        low_rank = linear and rows.shape[1] <= max(_MAX_INTERIOR_FEATURES, min(len(y), _MAX_DENSE_ROWS))
        if C == np.inf or not (low_rank or len(y) <= _MAX_DENSE_ROWS):
            raise ValueError(
                f"The interior-point solver needs a finite C, and a linear kernel or at most "
                f"{_MAX_DENSE_ROWS:,} rows. Use solver='decomposition'."
            )
        system = LowRank(rows) if low_rank else Dense(self._tiles.block(rows, rows))
        return interior.solve(system, y, C, max(tol**3, 1e-12), cap or interior.MAX_ITER, progress)

    def _advice(self, X: Matrix) -> str:
        spreads = X.std(axis=0)[np.ptp(X, axis=0) > 0]
        uneven = len(spreads) > 0 and spreads.max() > 10 * min(spreads.min(), 1.0)
        off_centre = self.kernel not in ("rbf", "linear") and np.abs(X.mean(axis=0)).max() > 10
        advice = "Lower C, or raise max_iter or tol."
        if uneven or off_centre:
            advice = "The features are badly scaled, which is the likely cause: put a StandardScaler first."
        ending = "stalled" if self.status_ == "stalled" else "reached its cap"
        gap = f"a duality gap of {self.duality_gap_:.3g} on an objective of {self.dual_objective_:.3g}"
        return f"The solver {ending} after {self.n_iter_:,} iterations, with {gap}. {advice}"

    def decision_function(self, X: ArrayLike) -> Vector:
        """Return each row's score, which is positive for `classes_[1]`."""
        check_is_fitted(self)
        points = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        rows = self._tiles.prepare(_dense(points))
        if isinstance(self._tiles, LinearTiles):
            return rows @ self.coef_[0] + self._bias
        support_rows = self._tiles.prepare(self.support_vectors_)
        return self._tiles.times(rows, support_rows, self.dual_coef_[0]) + self._bias

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "status_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class, tags.input_tags.sparse = False, True
        return tags


def _dense(X: Any) -> Matrix:
    if issparse(X) and X.shape[0] * X.shape[1] > _MAX_ENTRIES:
        raise ValueError(f"SVM makes sparse data dense, and shape {X.shape} is too big. Use fewer features.")
    return X.toarray() if issparse(X) else X


def _two_classes(labels: NDArray[Any]) -> NDArray[Any]:
    try:
        classes = np.unique(labels)
    except TypeError:
        raise ValueError(
            "y mixes labels of different types, or has missing ones. Give it two labels."
        ) from None
    if len(classes) == 1:
        raise ValueError(f"y holds only one class ({classes.tolist()[0]!r}). An SVM needs two.")
    if len(classes) > 2:
        check_classification_targets(labels)
        advice = f"y has {len(classes)} classes, so use OneVsRestClassifier(SVM())."
        raise ValueError(f"Only binary classification is supported. {advice}")
    return classes


def _printer() -> Progress:
    """Rewrite one line, a few times a second."""
    due = 0.0

    def progress(iteration: int, words: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + 0.25
            print(f"\rIteration {iteration:,}: {words}".ljust(80), end="", flush=True)

    return progress
