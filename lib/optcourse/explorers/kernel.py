"""A Gaussian-kernel SVM, fitted afresh for each frame and tried on points that it has not seen."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from .. import _arguments as require
from .._arguments import Matrix, Vector
from ..datasets import blobs, moons, spirals
from ..kernels import Kernel, is_psd, rbf
from ..plots.margins import BOUNDARY, CLASSES, draw_classes, draw_plane, ring
from ..plots.panel import Panel
from ..plots.style import GREY, NEGATIVE, POSITIVE, RED, YOURS, legend
from ..svm import SVM
from .attempts import attempt
from .controls import log_slider, menu, slider
from .frame import Explorer, Values
from .yours import takes_yours

Gaussian = Callable[[Matrix, Matrix, float], ArrayLike]

_DATA: dict[str, Callable[..., tuple[Matrix, Vector]]] = {"moons": moons, "spirals": spirals, "blobs": blobs}
_HALF_WIDTH = {"moons": 2.4, "spirals": 3.2, "blobs": 3.2}
_TRAINING, _HELD_OUT = 200, 400
_TOL = 0.01  # A hundredth of the margin is enough for a picture, and saves updates.


@takes_yours
def explore_kernel(*, kernel: Gaussian | None = None) -> Explorer:
    """Fit an SVM with the Gaussian kernel to 200 points, and test it on 400 others.

    Give your own `kernel(X, Z, gamma)` to see its boundary against that of `rbf`.
    Controls: gamma, C, noise, data.
    """
    controls = {
        "gamma": log_slider("sharpness γ", 1.0, 0.1, 10**2.5),
        "C": log_slider("price C", 1.0, 0.1, 100.0),
        "noise": slider("noise", 0.25, 0.0, 0.4, 0.01),
        "data": menu("data", _DATA),
    }

    def background(figure: Figure, v: Values) -> Sequence[Axes]:
        xs, ys = _grid(v.data, 2)
        both = list(figure.subplots(1, 2))
        for axes, title in zip(both, (f"{_TRAINING} training points", f"{_HELD_OUT} held-out points")):
            draw_plane(axes, (xs[0], xs[1]), (ys[0], ys[1]))
            axes.set_title(title, size=10)
        key = CLASSES | {"support vector": ring(GREY), "mistake": ring(RED)}
        if kernel:
            key["yours"] = YOURS
        legend(figure, key)
        return both

    def draw(panels: Sequence[Panel], v: Values) -> str:
        X, y = _DATA[v.data](_TRAINING, v.noise)
        Z, truth = _DATA[v.data](_HELD_OUT, v.noise, seed=1)
        model, caveat = _fit(X, y, v.C, "rbf", v.gamma)
        right = model.decision_function(np.vstack([X, Z])) * np.append(y, truth) > 0
        training, held_out = right[:_TRAINING].mean(), right[_TRAINING:].mean()

        xs, ys = _grid(v.data, 150 if v.gamma > 10 else 80)
        scores = _on_grid(model, X, v.gamma, xs, ys)
        panels[0].region(xs, ys, scores, 0, np.inf, POSITIVE, opacity=0.14)
        panels[0].region(xs, ys, scores, -np.inf, 0, NEGATIVE, opacity=0.14)
        for panel in panels:
            panel.contour(xs, ys, scores, 0, BOUNDARY, width=2)
        panels[0].dots(X[model.support_], GREY, size=9, hollow=True)
        draw_classes(panels[0], X, y, 5.5)
        draw_classes(panels[1], Z, truth, 4.5)
        panels[1].dots(Z[~right[_TRAINING:]], RED, size=9, hollow=True)

        words = (
            f"Training accuracy {training:.1%}, held-out accuracy {held_out:.1%}, "
            f"{len(model.support_)} support vectors. {_diagnosis(training, held_out)}{caveat}"
        )
        if kernel is None:
            return words
        outcome, trouble = attempt(lambda: _try_kernel(kernel, X, y, Z[:25], v, (xs, ys, scores)))
        if outcome is None:
            return f"{words}\n{trouble}"
        surface, verdict = outcome
        if surface:
            for panel in panels:
                panel.contour(*surface, 0, YOURS, width=1.4, dashed=True)
        return f"{words}\n{verdict}"

    return Explorer(controls, background, draw, redraw_on=["data"], height=4.1)


def _grid(data: str, size: int) -> tuple[Vector, Vector]:
    xs = np.linspace(-1, 1, size) * _HALF_WIDTH[data]
    return xs, 0.82 * xs


def _fit(X: Matrix, y: Vector, C: float, kernel: str | Kernel, gamma: float) -> tuple[SVM, str]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        model = SVM(C=C, kernel=kernel, gamma=gamma, tol=_TOL).fit(X, y)
    if any(issubclass(warning.category, ConvergenceWarning) for warning in caught):
        return model, " The solver stopped before it converged."
    return model, ""


def _on_grid(model: SVM, X: Matrix, gamma: float, xs: Vector, ys: Vector) -> Matrix:
    """Return the decision function on a grid, with a row for each y.

    exp(−γ‖x − z‖²) is a product with one factor for each coordinate. So the whole grid needs
    exponentials only along its two edges, and one matrix product.
    """
    # The cap keeps products clear of subnormal numbers, on which processors are very slow.
    across, up = (
        np.exp(-np.minimum(gamma * (edge[:, None] - centres) ** 2, 100))
        for edge, centres in zip((xs, ys), X[model.support_].T)
    )
    return (up * model.dual_coef_[0]) @ across.T + model.intercept_[0]


def _diagnosis(training: float, held_out: float) -> str:
    if training - held_out > 0.06:
        return "Overfitting: worse on new points."
    if training < 0.9:
        return "Underfitting, or too much noise."
    return "What it learnt carries over to new points."


_Surface = tuple[Vector, Vector, Matrix]


def _try_kernel(
    kernel: Gaussian, X: Matrix, y: Vector, probe: Matrix, v: Values, reference: _Surface
) -> tuple[_Surface | None, str]:
    """Return the decision function that a student's kernel gives, if it gives one, and a verdict."""

    def gram(A: Matrix, B: Matrix) -> Matrix:
        K = require.finite("The kernel matrix", kernel(A.copy(), B.copy(), v.gamma))
        if K.shape != (len(A), len(B)):
            raise ValueError(f"The kernel matrix must have shape {len(A), len(B)}, not {K.shape}.")
        return K

    K = gram(X, X)
    yours, right = np.vstack([K, gram(probe, X)]), rbf(np.vstack([X, probe]), X, v.gamma)
    errors = np.abs(yours - right)
    if errors.max() <= 1e-6:  # The same matrix gives the same model, so there is nothing to refit.
        return reference, "Yours agrees with rbf at this γ, so it has the same boundary."
    worst = errors.argmax()
    words = (
        f"Yours differs from rbf: it gives {yours.flat[worst]:.3g} where rbf gives {right.flat[worst]:.3g}."
    )
    if not is_psd(K):
        return None, f"{words} Its Gram matrix is not positive semidefinite, so it is not a kernel."
    model, caveat = _fit(X, y, v.C, gram, v.gamma)
    xs, ys = _grid(v.data, 40)
    scores = model.decision_function(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    return (xs, ys, scores.reshape(len(ys), len(xs))), words + caveat
