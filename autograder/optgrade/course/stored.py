"""Dataclasses as the JSON that a course keeps."""

import json
from dataclasses import asdict, fields, is_dataclass
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin

from .folder import CourseError, private_folder, write_whole

Stored = TypeVar("Stored")


def to_json(value: Any) -> str:
    return json.dumps(asdict(value), indent=1)


def from_json(kind: type[Stored], text: str | bytes) -> Stored:
    """A field that the text lacks takes its default, so that a later version can add fields."""
    return _build(kind, json.loads(text))


def _build(kind: Any, data: Any) -> Any:
    if data is None:
        return None
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return _build(next(option for option in arguments if option is not NoneType), data)
    if origin is list:
        return [_build(arguments[0], item) for item in data]
    if origin is dict:
        return {key: _build(arguments[1], value) for key, value in data.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{f.name: _build(f.type, data[f.name]) for f in fields(kind) if f.name in data})
    return kind(data) if issubclass(kind, Enum) else data


def read_record(kind: type[Stored], path: Path, newest_format: int) -> Stored:
    """Read a dataclass that has a field `format`. Without the file, it is empty."""
    if not path.exists():
        return kind()
    try:
        record = from_json(kind, path.read_bytes())
        is_newer = vars(record)["format"] > newest_format
    except (ValueError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is damaged ({error}). Restore it from a backup.") from None
    if is_newer:
        raise CourseError(f"{path} was written by a newer optcourse. Upgrade this one.")
    return record


def write_record(path: Path, record: Any) -> None:
    """Records are about students, so git ignores their folder."""
    private_folder(path.parent)
    write_whole(path, to_json(record).encode())
