"""Tell whether a student has changed a file. Running a notebook, or saving it, does not change it."""

import hashlib
import json
from typing import Any


def digest(name: str, content: bytes) -> str:
    if (cells := _cells(name, content)) is not None:
        content = json.dumps([_writing(cell) for cell in cells]).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def has_all_of(name: str, theirs: bytes, given: bytes) -> bool:
    """Say whether their notebook has every cell of the given one, apart from those that are for answers."""
    own, wanted = _cells(name, theirs), _cells(name, given)
    if own is None or wanted is None:
        return False
    present = {_writing(cell) for cell in own}
    questions = (cell for cell in wanted if not cell.get("metadata", {}).get("nbgrader", {}).get("solution"))
    return all(_writing(cell) in present for cell in questions)


def _cells(name: str, content: bytes) -> list[dict[str, Any]] | None:
    """Leave out empty cells, since Jupyter adds one when the last is run."""
    if not name.endswith(".ipynb"):
        return None
    try:
        return [cell for cell in json.loads(content)["cells"] if "".join(cell["source"]).strip()]
    except (ValueError, KeyError, TypeError):
        return None


def _writing(cell: dict[str, Any]) -> str:
    parts = [cell.get("cell_type"), "".join(cell["source"]), cell.get("attachments") or {}]
    return json.dumps(parts, sort_keys=True)
