"""What counts as an edit. Running a notebook, saving it, or another system's line ends do not."""

import json
from typing import Any

# What Jupyter, its extensions, VS Code and Colab write without being asked.
_CELL_CHURN = {
    "ExecuteTime",
    "colab",
    "collapsed",
    "execution",
    "executionInfo",
    "id",
    "outputId",
    "scrolled",
    "trusted",
    "vscode",
}
_NOTEBOOK_CHURN = {"colab", "language_info", "vscode", "widgets"}
_DEFAULTS = {"deletable": True, "editable": True, "jupyter": {}, "slideshow": {"slide_type": ""}, "tags": []}


def text_of(content: bytes) -> str | None:
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        return None


def notebook_of(name: str, content: bytes) -> dict[str, Any] | None:
    """Return a notebook with only what a person wrote, its cells' ids, and its kernel's name."""
    if not name.endswith(".ipynb"):
        return None
    try:
        stored = json.loads(content)
        cells = [_cell(cell) for cell in stored["cells"]]
        metadata = {key: value for key, value in stored["metadata"].items() if key not in _NOTEBOOK_CHURN}
        metadata["kernelspec"] = {"name": metadata.get("kernelspec", {}).get("name", "python3")}
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    # Jupyter adds an empty cell when the last is run.
    while cells and not cells[-1]["source"].strip() and not cells[-1]["metadata"]:
        cells.pop()
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _cell(stored: dict[str, Any]) -> dict[str, Any]:
    metadata = {key: value for key, value in stored["metadata"].items() if key not in _CELL_CHURN}
    metadata.get("jupyter", {}).pop("outputs_hidden", None)
    for key, default in _DEFAULTS.items():
        if metadata.get(key) == default:
            del metadata[key]
    cell = {"cell_type": stored["cell_type"], "metadata": metadata, "source": "".join(stored["source"])}
    cell |= {key: stored[key] for key in ("id", "attachments") if stored.get(key)}
    if cell["cell_type"] == "code":
        cell |= {"outputs": [], "execution_count": None}
    return cell


def essence(name: str, content: bytes | None) -> object:
    """Two versions of a file with equal essences differ by no edit."""
    if content is None:
        return None
    if notebook := notebook_of(name, content):
        return [cell | {"id": ""} for cell in notebook["cells"]], notebook["metadata"]
    text = text_of(content)
    return content if text is None else text


def readable(name: str, content: bytes) -> str:
    """A file as lines for a person to compare."""
    if notebook := notebook_of(name, content):
        lines = [f"[notebook] {json.dumps(notebook['metadata'], sort_keys=True)}"]
        for cell in notebook["cells"]:
            metadata = json.dumps(cell["metadata"], sort_keys=True) if cell["metadata"] else ""
            lines += [f"[{cell['cell_type']}] {metadata}".rstrip(), cell["source"]]
        return "\n".join(lines)
    text = text_of(content)
    return f"[{len(content):,} bytes]" if text is None else text
