"""Controls of one size, two to a row, with room for their labels."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..plots.landscape import Landscape


def _look(label: str) -> dict[str, Any]:
    return {"description": label, "style": {"description_width": "110px"}, "layout": {"width": "390px"}}


def slider(label: str, value: float, low: float, high: float, step: float) -> widgets.Widget:
    digits = max(0, int(np.ceil(-np.log10(step))))
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=f".{digits}f", **_look(label)
    )


def log_slider(label: str, value: float, low: float, high: float, *, per_decade: int = 20) -> widgets.Widget:
    ends = {"min": np.log10(low), "max": np.log10(high)}
    return widgets.FloatLogSlider(value, **ends, step=1 / per_decade, readout_format=".3g", **_look(label))


def int_slider(label: str, value: int, low: int, high: int, step: int = 1) -> widgets.Widget:
    return widgets.IntSlider(value, min=low, max=high, step=step, **_look(label))


def menu(label: str, options: Iterable[str], value: str | None = None) -> widgets.Widget:
    options = list(options)
    return widgets.Dropdown(options=options, value=value or options[0], **_look(label))


def play(control: widgets.Widget, milliseconds: int = 60) -> widgets.Widget:
    """Make buttons that step through an integer slider."""
    buttons = widgets.Play(control.value, min=control.min, max=control.max, interval=milliseconds)
    buttons.layout.margin = "2px 2px 2px 120px"
    widgets.jslink((control, "value"), (buttons, "value"))
    widgets.dlink((control, "max"), (buttons, "max"))
    return buttons


def start_sliders(landscape: Landscape) -> dict[str, widgets.Widget]:
    """Make the controls x1 and x2, which move the start around the map."""
    step = 10 ** np.floor(np.log10((landscape.high - landscape.low).min() / 15))
    low, high = np.ceil(landscape.low / step) * step, np.floor(landscape.high / step) * step
    start = landscape.start
    low, high = np.minimum(low, start), np.maximum(high, start)
    return {
        "x1": slider("start x₁", start[0], low[0], high[0], step),
        "x2": slider("start x₂", start[1], low[1], high[1], step),
    }
