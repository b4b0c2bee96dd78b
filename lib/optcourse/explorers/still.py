"""The picture that stands in for an explorer when a saved notebook is opened without its kernel.

A notebook saves only a reference to a widget, so each explorer is followed by a second, plain output.
A style sheet inside the widget hides that output, and so it shows exactly when the widget is missing.
"""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from urllib.parse import quote

import ipywidgets as widgets

from ..plots.style import WIDTH

# Where the widget is missing, JupyterLab writes "model not found" in the output before the still.
_HIDE_ERROR = (
    ".jp-OutputArea-child:has(+ .jp-OutputArea-child .optcourse-still):not(:has(.optcourse-explorer))"
    "{display:none}"
)


def hide_still(name: str) -> str:
    """Write the style sheet that hides the still of this name, and JupyterLab's margin around it."""
    return f"<style>.{name}{{display:none}} .jp-OutputArea-child:has(.{name}){{display:none}}</style>"


def still(
    name: str,
    background: bytes,
    marks: str,
    height: float,
    status: str,
    controls: Mapping[str, widgets.Widget],
) -> str:
    """Write the HTML of a picture: SVG marks on a PNG background, `height` inches high."""
    width_px, height_px = round(WIDTH * 100), round(height * 100)
    size = f'width="{width_px}" height="{height_px}"'
    png = b64encode(background).decode()
    picture = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width_px} {height_px}" '
        f'font-family="sans-serif"><image {size} href="data:image/png;base64,{png}"/>{marks}</svg>'
    )
    # An untrusted notebook drops inline SVG, but keeps an image.
    source = "data:image/svg+xml," + quote(picture, safe=" /+=:;,")
    settings = "; ".join(_setting(key, control) for key, control in controls.items())
    words = "<br>".join(map(escape, status.splitlines()))
    return (
        f'<div class="optcourse-still {name}"><style>{_HIDE_ERROR}</style>'
        "<p><b>This is a saved picture. For its sliders, choose Run ▸ Run All Cells.</b></p>"
        f'<p>{escape(settings)}</p><img src="{source}" width="{width_px}" alt="{escape(status)}">'
        f"<p>{words}</p></div>"
    )


def _setting(key: str, control: widgets.Widget) -> str:
    label = getattr(control, "description", "") or key
    if isinstance(control.value, float):
        return f"{label}: {round(control.value, 12):.4g}"  # A slider's zero can be 4e-16.
    return f"{label}: {control.value}"
