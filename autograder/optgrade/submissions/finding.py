"""Find a student's notebook among their files, by its content, and read it whatever was done to it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from optgrade.course.archive import MAX_FILE, Entry, Unreadable, in_zip

from .definitions import defines, definitions
from .submission import RECEIPTS

MAX_CELLS = 5000
MAX_CODE = 5 * 2**20
MAX_TEXT = 200_000
MAX_FILES = 200

_IMAGES = ("image/png", "image/jpeg")
_DOCUMENT = re.compile(
    r".*\.(pdf|docx?|odt|rtf|pages|txt|md|tex|html?|png|jpe?g|heic|webp|tiff?)", re.IGNORECASE
)


@dataclass
class StudentCell:
    kind: str
    source: str
    grade_id: str = ""
    id: str = ""
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass
class Found:
    """The notebook, with the Python files beside it, and the documents that could hold a written answer."""

    file: str
    cells: list[StudentCell]
    repairs: list[str]
    doubts: list[str] = field(default_factory=list)
    modules: list[Entry] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)


def find(
    entries: Sequence[Entry], hw: str, exercises: Sequence[str], newest_first: Sequence[str] = ()
) -> Found:
    """Choose the newest notebook of this assignment that has any work in it."""
    if len(entries) > MAX_FILES:
        entries = [entry for entry in entries if ".ipynb" in entry.name.lower()]
    if len(entries) > MAX_FILES:
        raise Unreadable(f"There are more than {MAX_FILES} notebooks.")
    found, causes, files = [], [], list(entries)
    pending = [(entry, True) for entry in sorted(entries, key=lambda e: _recency(e, hw, newest_first))]
    while pending:
        entry, outermost = pending.pop()
        try:
            if outermost and entry.name.lower().endswith(".zip"):
                inside = sorted(in_zip(entry.read(), 2 * MAX_FILE), key=lambda e: _recency(e, hw, ()))
                pending += [(inner, False) for inner in inside[-MAX_FILES:]]
                files += inside[-MAX_FILES:]
            else:
                found.append(_read(entry, hw, exercises))
        except Unreadable as cause:
            causes.append((entry.name, f"{entry.name}: {cause}."))
    if not found:
        raise Unreadable(" ".join(cause for _, cause in causes[:5]) or "No file was handed in.")

    worked = [notebook for notebook in found if _has_work(notebook, exercises)]
    chosen = (worked or found)[0]
    if chosen.file != f"{hw}.ipynb":
        chosen.repairs.append(f"Recognised {chosen.file} as {hw} by its content.")
    if others := [other.file for other in worked if other.cells != chosen.cells]:
        chosen.doubts.append(f"Graded {chosen.file}, but there is other work in {', '.join(others)}.")
    chosen.doubts += [f"Not graded: {cause}" for name, cause in causes if name.lower().endswith(".ipynb")]
    beside = PurePosixPath(chosen.file).parent
    chosen.modules = [
        entry
        for entry in sorted(files, key=lambda e: _recency(e, hw, newest_first))
        if entry.name.endswith(".py") and PurePosixPath(entry.name).parent == beside
    ]
    chosen.documents = [n for n, _ in causes if _DOCUMENT.fullmatch(n) and not n.endswith(RECEIPTS)]
    return chosen


def _recency(entry: Entry, hw: str, newest_first: Sequence[str]) -> tuple[int, int, bool, float]:
    """Trust the platform's order, then the number that a browser adds to a name, then the clock."""
    place = -newest_first.index(entry.name) if entry.name in newest_first else -len(newest_first)
    numbered = re.search(r"(?:-(\d{1,2})| ?\((\d{1,2})\))$", PurePosixPath(entry.name).stem)
    return (
        place,
        int(numbered[1] or numbered[2]) if numbered else 0,
        entry.name == f"{hw}.ipynb",
        entry.modified,
    )


def _read(entry: Entry, hw: str, exercises: Sequence[str]) -> Found:
    content = entry.read()
    if not content.strip():
        raise Unreadable("the file is empty")
    if content.startswith(b"%PDF"):
        raise Unreadable("it is a PDF, not a notebook")
    try:
        data = json.loads(content, strict=False)
    except RecursionError:
        raise Unreadable("its JSON is nested too deeply") from None
    except ValueError as error:
        damaged = b'"cell' in content[:5000]
        raise Unreadable(
            f"its JSON is cut short or damaged ({error})" if damaged else "it is not a notebook"
        ) from None

    repairs = ["Ignored a byte-order mark."] * content.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
    raw = _at(data, "cells")
    if isinstance(sheets := _at(data, "worksheets"), list) and raw is None:
        raw = [cell for sheet in sheets if isinstance(part := _at(sheet, "cells"), list) for cell in part]
        repairs.append("Converted it from notebook format 3.")
    if not isinstance(raw, list):
        raise Unreadable("it is JSON, but not a notebook")
    if len(raw) > MAX_CELLS:
        raise Unreadable(f"it has more than {MAX_CELLS:,} cells")
    cells = [_cell(cell) for cell in raw if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in cells) > MAX_CODE:
        raise Unreadable(f"its cells hold more than {MAX_CODE // 2**20} MB of code and text")

    present = [name for name in exercises if any(_mentions(cell, name) for cell in cells)]
    stamp = _at(data, "metadata", "optcourse", "assignment")
    if isinstance(stamp, str) and stamp != hw and len(present) < len(exercises):
        raise Unreadable(f"it is the notebook of {stamp[:40]}, not of {hw}")
    if not present and stamp != hw:
        raise Unreadable(f"it is a notebook, but has none of the exercises of {hw}")
    return Found(entry.name, cells, repairs)


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    return "".join(part for part in parts if isinstance(part, str)).encode(errors="replace").decode()


def _cell(raw: dict[str, Any]) -> StudentCell:
    kind = "markdown" if raw.get("cell_type") in ("markdown", "raw", "heading") else "code"
    source = _text(raw.get("source", raw.get("input"))).replace("\r\n", "\n")
    images = raw.get("attachments") if isinstance(raw.get("attachments"), dict) else {}
    attachments = {
        name: {kind: data}
        for name, bundle in (images or {}).items()
        for kind in _IMAGES
        if re.fullmatch(r"[A-Za-z0-9+/=\s]+", data := _text(_at(bundle, kind)))
    }
    grade_id = _text(_at(raw, "metadata", "nbgrader", "grade_id"))
    return StudentCell(
        kind, source if kind == "code" else source[:MAX_TEXT], grade_id, _text(raw.get("id")), attachments
    )


def _mentions(cell: StudentCell, name: str) -> bool:
    if cell.grade_id in (name, f"test_{name}"):
        return True
    return cell.kind == "code" and (defines(cell.source, name) or f'oc.check("{name}")' in cell.source)


def _has_work(notebook: Found, exercises: Sequence[str]) -> bool:
    sources = (
        c.source for c in notebook.cells if c.kind == "code" and any(defines(c.source, n) for n in exercises)
    )
    return any(definitions(source) != [] for source in sources)
