"""Feature maps, Gram matrices, and the table of a search over C and γ."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import _arguments as require
from .margins import BOUNDARY, CLASSES, draw_classes
from .panel import PlotPanel
from .style import RED, Picture, legend


def feature_lift() -> Figure:
    """Draw points on a line that no threshold separates, and the same points lifted by Φ(x) = (x, x²)."""
    x = np.array([-3, -2.5, -2, -1, -0.5, 0, 0.5, 1, 2, 2.5, 3])
    y, cut = np.where(np.abs(x) > 1, 1.0, -1.0), (1**2 + 2**2) / 2
    figure = Picture(2.9)
    flat, lifted = figure.subplots(1, 2)
    flat.set(xlim=(-3.5, 3.5), ylim=(-1, 1), yticks=[], xlabel="$x$")
    lifted.set(xlim=(-3.5, 3.5), ylim=(-1, 10), xlabel="first feature $x$", ylabel="second feature $x^2$")
    flat.vlines([-np.sqrt(cut), np.sqrt(cut)], -1, 1, color=BOUNDARY)
    lifted.axhline(cut, color=BOUNDARY)
    draw_classes(PlotPanel(flat), np.c_[x, np.zeros_like(x)], y, 10)
    draw_classes(PlotPanel(lifted), np.c_[x, x**2], y, 10)
    legend(figure, CLASSES | {"boundary": BOUNDARY})
    return figure


def gram_matrices(matrices: Mapping[str, ArrayLike]) -> Figure:
    """Draw labelled Gram matrices side by side, on one scale of colour."""
    if not isinstance(matrices, Mapping) or not matrices:
        raise ValueError('matrices must give each matrix a label, as in {"linear": linear(X, X)}.')
    grams = {label: require.square(label, K) for label, K in matrices.items()}
    low, high = min(0, *(K.min() for K in grams.values())), max(K.max() for K in grams.values())
    figure = Picture(2.7)
    for axes, (label, K) in zip(figure.subplots(1, len(grams), squeeze=False)[0], grams.items()):
        image = axes.imshow(K, vmin=low, vmax=high, cmap="Blues", interpolation="nearest")
        axes.set(xlabel="point $j$", ylabel="point $i$")
        axes.set_title(label, size=10)
    figure.colorbar(image, ax=figure.axes, label="$K_{ij}$", shrink=0.8)
    return figure


def accuracy_grid(scores: ArrayLike, Cs: ArrayLike, gammas: ArrayLike) -> Figure:
    """Draw accuracies, with a row for each C and a column for each γ, and frame the best."""
    Cs, gammas = require.vector("Cs", Cs), require.vector("gammas", gammas)
    scores = require.matrix("scores", scores)
    if scores.shape != (len(Cs), len(gammas)):
        raise ValueError(f"scores needs a row for each C and a column for each gamma, not {scores.shape}.")
    figure = Picture(3.0, 6.4)
    axes = figure.subplots()
    axes.imshow(scores, cmap="Blues", vmax=scores.max() + np.ptp(scores), origin="lower", aspect="auto")
    for (row, column), score in np.ndenumerate(scores):
        frame = {"fc": "white", "ec": RED, "lw": 2} if score == scores.max() else None
        axes.text(column, row, f"{score:.1%}", ha="center", va="center", bbox=frame)
    axes.set_xticks(range(len(gammas)), [f"{gamma:g}" for gamma in gammas])
    axes.set_yticks(range(len(Cs)), [f"{C:g}" for C in Cs])
    axes.set(xlabel=r"$\gamma$", ylabel="$C$")
    return figure
