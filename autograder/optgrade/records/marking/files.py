"""Read the marks file that a marking page saves, and add it to the record."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from optgrade.course.folder import CourseError

from .items import Item, Kind
from .opinions import Change, Given, take
from .record import Record

KIND, FORMAT = "optcourse marks", 1
MAX_FILE = 20 * 2**20
MAX_COMMENT, MAX_WORDS = 10_000, 1000
_MAX_STAMP = 2**53  # A browser counts exactly up to here.
_TYPES = {str: "a text", list: "a list", dict: "a table", bool: "true or false", int: "a whole number"}


@dataclass
class Loaded:
    """`marks` counts the answers that the file marks, and `outdated` those that were marked again since."""

    path: Path
    marker: str
    marks: int = 0
    outdated: int = 0


def load(path: Path, record: Record, hw: str, out_of: dict[str, float]) -> Loaded:
    """After an error, the record must not be saved."""
    data = _read(path)
    try:
        loaded = Loaded(path, _marker(data, record, hw))
        for change in _field(data, "changes", list):
            _take_change(change, loaded.marker, record, out_of)
        for question, items in record.rubrics.items():
            if not all(item.said_points and item.said_words for item in items.values()):
                raise ValueError(f"an item that was added to {question} lacks its points or its words")
        for mark in _field(data, "marks", list):
            _take_mark(mark, loaded, record)
    except ValueError as error:
        raise CourseError(f"{path}: {error}. Nothing was loaded.") from None
    return loaded


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise CourseError(f"{path} is not a file. Nothing was loaded.")
    if path.stat().st_size > MAX_FILE:
        raise CourseError(f"{path} is over {MAX_FILE // 2**20} MB, the limit for marks. Nothing was loaded.")
    again = "On the marking page, press S to save one. Nothing was loaded."
    try:
        data = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise CourseError(f"{path} is damaged, or is not a marks file ({error}). {again}") from None
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise CourseError(f"{path} is not a marks file. {again}")
    return data


def _field(data: Any, name: str, kind: type) -> Any:
    value = data.get(name) if isinstance(data, dict) else None
    if type(value) is not kind:
        raise ValueError(f"it is damaged: “{name}” must be {_TYPES[kind]}, not {json.dumps(value)[:40]}")
    return value


def _text(data: Any, name: str, longest: int) -> str:
    text = _field(data, name, str)
    if len(text) > longest:
        raise ValueError(f"the {name} “{text[:30]}…” is over the limit of {longest:,} characters")
    return text.encode(errors="replace").decode().strip()


def _marker(data: dict[str, Any], record: Record, hw: str) -> str:
    if _field(data, "format", int) > FORMAT:
        raise ValueError("it was saved by a page from a newer optcourse. Upgrade this one")
    if (assignment := _field(data, "assignment", str)) != hw:
        raise ValueError(f"it has the marks of {assignment[:40]}, not of {hw}")
    if _field(data, "course", str) != record.course:
        raise ValueError("it comes from a page that was made in another course, or with another gradebook")
    if (marker := _field(data, "marker", str)) not in record.markers:
        raise ValueError(f"no page was made for its marker, “{marker[:40]}”")
    return marker


def _stamps(data: Any) -> dict[str, Any]:
    at, seen = _field(data, "at", int), _field(data, "seen", dict)
    if not all(0 <= stamp < _MAX_STAMP for stamp in (at, *(_field(seen, name, int) for name in seen))):
        raise ValueError("it is damaged: “at” or “seen” is not a time")
    return {"at": at, "seen": seen}


def _take_change(data: Any, marker: str, record: Record, out_of: dict[str, float]) -> None:
    question, name = _field(data, "question", str), _field(data, "item", str)
    if question not in record.rubrics or question not in out_of:
        raise ValueError(f"there is no question “{question[:40]}”")
    items = record.rubrics[question]
    if name not in items and not name.startswith("added-"):
        raise ValueError(f"{question} has no item “{name[:40]}”")
    item = items.setdefault(name, Item(Kind.ADDED))
    if "points" in data:
        points, most = data["points"], out_of[question]
        if type(points) not in (int, float) or not 0 <= points <= most:
            raise ValueError(
                f"an item of {question} has {json.dumps(points)[:40]} points, "
                f"which is not a number from 0 to {most:g}"
            )
        _take(item.said_points, marker, Change(float(points), **_stamps(data)))
    if "words" in data or "points" not in data:
        if not (words := " ".join(_text(data, "words", MAX_WORDS).split())):
            raise ValueError(f"an item of {question} has no words")
        _take(item.said_words, marker, Change(words, **_stamps(data)))


def _take_mark(data: Any, loaded: Loaded, record: Record) -> None:
    key = _field(data, "answer", str)
    answer = record.answers.get(key)
    if answer is None or answer.question != _field(data, "question", str):
        raise ValueError(f"it marks an answer, {key[:40]}, that was never handed out for that question")
    items, zero = _field(data, "items", list), _field(data, "zero", bool)
    for name in items:
        if not isinstance(name, str) or name not in record.rubrics[answer.question]:
            raise ValueError(f"{answer.question} has no item {json.dumps(name)[:40]}")
    if len(set(items)) < len(items) or (zero and items):
        raise ValueError(f"it is damaged: the answer {key} has an item twice, or both items and a zero")
    given = Given(sorted(items), zero, _text(data, "comment", MAX_COMMENT), **_stamps(data))
    _take(answer.marks, loaded.marker, given)
    loaded.marks += given.is_mark
    loaded.outdated += given.is_mark and answer.marks[loaded.marker].at > given.at


def _take(opinions: dict[str, Any], marker: str, new: Change | Given) -> None:
    if not take(opinions, marker, new):
        raise ValueError(
            f"its entry with “at” {new.at} differs from one that was loaded with that same time, so the file "
            "may have been edited. Make the change on the marking page, and save again"
        )
