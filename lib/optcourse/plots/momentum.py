"""Plain figures for momentum: where it is stable, its paths on the surface, and a race as a GIF."""

import base64
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from .. import _arguments as require
from .._arguments import Matrix
from ..momentum import best_momentum
from ..problem import Problem
from ..trace import Trace
from .descent import _around, _traces
from .panel import PlotPanel
from .style import BLACK, GREY, METHODS, Picture, colours, legend


def stability_region(mu: float, L: float) -> Figure:
    """Colour each (η, β) by the heavy ball's factor per step, on a quadratic with curvatures μ and L."""
    best, figure = best_momentum(mu, L), Picture(4.2, 7.4)
    lr, beta = np.meshgrid(np.linspace(0, 4.2 / L, 300), np.linspace(0, 1, 300))
    factor = np.maximum(_factor(lr * mu, beta), _factor(lr * L, beta))
    axes = figure.subplots()
    levels = np.linspace(np.floor(20 * np.sqrt(best[1])) / 20, 1, 11)
    shading = axes.contourf(lr, beta, factor, levels, cmap="Blues_r")
    figure.colorbar(shading, label="factor per step (smaller is faster)")
    b = beta[:, 0]
    axes.plot(2 * (1 + b) / L, b, color=METHODS["heavy ball"])
    axes.plot(2 * (1 + b) / (1 + 2 * b) / L, b, "--", color=METHODS["nesterov"])
    star: dict[str, Any] = {"marker": "*", "ms": 13, "ls": "", "color": "white", "mec": BLACK}
    axes.plot(*best, **star)
    axes.text(3.5 / L, 0.2, "diverges", ha="center")
    axes.set(xlabel=r"rate $\eta$", ylabel=r"momentum $\beta$")
    key: dict[str, Any] = {
        "the heavy ball's limit": METHODS["heavy ball"],
        "Nesterov's limit": {"color": METHODS["nesterov"], "ls": "--"},
        f"best: ({best[0]:.3g}, {best[1]:.3g})": star,
    }
    legend(figure, key)
    return figure


def _factor(lr_times_curvature: Matrix, beta: Matrix) -> Matrix:
    """Return the larger modulus of the roots of ζ² − (1 + β − ηe) ζ + β."""
    total = np.abs(1 + beta - lr_times_curvature)
    return np.abs(total + np.sqrt(total**2 - 4 * beta + 0j)) / 2


def surface(
    problem: Problem, runs: Mapping[str, Trace], *, elevation: float = 25, azimuth: float = -20
) -> Figure:
    """Draw f in three dimensions, with each run's points at their heights. The view is in degrees."""
    traces, figure = _traces(runs), Picture(4.8, 7)
    xs, ys, Z = _around(problem, traces).grid(40)
    Z[~np.isfinite(Z)] = np.nan
    axes: Any = figure.add_subplot(projection="3d", computed_zorder=False, elev=elevation, azim=azimuth)
    axes.plot_surface(*np.meshgrid(xs, ys), Z, color="white", edgecolor=GREY, lw=0.15, alpha=0.35)
    for trace, colour in zip(traces, colours(runs)):
        x1, x2 = trace.points.T
        on_map = (xs[0] <= x1) & (x1 <= xs[-1]) & (ys[0] <= x2) & (x2 <= ys[-1])
        axes.plot(*np.where(on_map, [x1, x2, trace.values], np.nan), ".-", color=colour, lw=1.3, ms=5)
    axes.set(xlabel="$x_1$", ylabel="$x_2$", zlabel="$f(x)$")
    axes.set_box_aspect((1.4, 1.5, 0.9))
    axes.locator_params(nbins=4)
    axes.grid(False)
    legend(figure, dict(zip(runs, colours(runs))))
    return figure


@dataclass(frozen=True)
class _Animation:
    gif: bytes = field(repr=False)

    def save(self, file: str | Path) -> None:
        """Write the animation to a file whose name ends in .gif."""
        if Path(file).suffix.lower() != ".gif":
            raise ValueError(f"An animation is saved as a GIF. End the name {str(file)!r} with .gif.")
        Path(file).write_bytes(self.gif)

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.gif).decode()
        return f'<img src="data:image/gif;base64,{data}" alt="The runs, drawn one step at a time">'


def animation(problem: Problem, runs: Mapping[str, Trace], *, frames: int = 60) -> _Animation:
    """Play labelled runs step by step. A notebook displays the result, and `.save("race.gif")` keeps it.

    Runs with too many points for `frames` advance several steps in each frame.
    """
    traces, figure = _traces(runs), Picture()
    landscape, last = _around(problem, traces), max(len(t.steps) for t in traces)
    shown = np.unique(np.linspace(0, last, require.count("frames", frames, least=2)).round().astype(int))
    both = landscape.draw_both(figure, max(1, last))
    legend(figure, dict(zip(runs, colours(runs))))

    # Axes and contours take most of the time, so they are drawn once and copied into each frame.
    canvas: Any = figure.canvas
    canvas.draw()
    background, static = canvas.copy_from_bbox(figure.bbox), set(figure.findobj())
    images = []
    for k in shown:
        canvas.restore_region(background)
        panels = [PlotPanel(axes) for axes in both]
        for trace, colour in zip(traces, colours(runs)):
            landscape.draw_run(panels, trace.points[: k + 1], colour)
        both[0].text(0.02, 0.97, f"k = {k}", transform=both[0].transAxes, va="top")
        for mark in [m for axes in both for m in [*axes.lines, *axes.texts] if m not in static]:
            figure.draw_artist(mark)
            mark.remove()
        images.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))
    return _Animation(_gif(images))


def _gif(images: list[Image.Image]) -> bytes:
    # The last frame holds every colour. Sharing its palette stops the others from flickering.
    palette, file = images[-1].quantize(128, Image.Quantize.MAXCOVERAGE), io.BytesIO()
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    milliseconds = [100] * len(rest) + [1500]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0, optimize=False)
    return file.getvalue()
