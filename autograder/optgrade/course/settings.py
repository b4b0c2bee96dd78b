"""A course's settings, from assignments/course.toml."""

import tomllib
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any

from .folder import Course, CourseError

DEFAULT_TITLE = "Optimization for machine learning"
MAX_TITLE = 200


@dataclass(frozen=True)
class Settings:
    """Due dates are in UTC without a zone, as nbgrader keeps them. Without `weights`, points decide."""

    course_id: str
    exchange: Path
    percent_per_day: float
    grace_minutes: float
    due: dict[str, datetime]
    title: str
    weights: dict[str, float]
    drop_lowest: int

    @classmethod
    def of(cls, course: Course) -> "Settings":
        path = course.root / "course.toml"
        try:
            data = _table(
                tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}, "the file"
            )
            late, due = _table(data.pop("late", {}), "[late]"), _table(data.pop("due", {}), "[due]")
            weights = _table(data.pop("weights", {}), "[weights]")
            totals = _table(data.pop("totals", {}), "[totals]")
            names = {hw.lower(): hw for hw in course.assignments()}
            settings = cls(
                str(data.pop("course_id", "optcourse")),
                course.root / Path(str(data.pop("exchange", "exchange"))).expanduser(),
                _number(late, "percent_per_day", 100),
                _number(late, "grace_minutes", 10**6),
                {hw: _moment(hw, due.pop(key)) for key, hw in names.items() if key in due},
                _title(data.pop("title", DEFAULT_TITLE)),
                {hw: _number(weights, key, 10**6) for key, hw in names.items() if key in weights},
                _count(totals, "drop_lowest", 100),
            )
            if unknown := [*data, *late, *due, *weights, *totals]:
                raise ValueError(f"{unknown[0]} is not a setting, nor an assignment, in that place")
        except ValueError as error:
            raise CourseError(f"{path}: {error}. It must be TOML, saved as UTF-8.") from None
        return settings


def _table(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a table")
    return {key.lower(): item for key, item in value.items()}


def _number(table: dict[str, Any], name: str, most: int) -> float:
    value = table.pop(name, 0)
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise ValueError(f"{name} must be a number from 0 to {most}, without quotes, not {value!r}")
    return float(value)


def _count(table: dict[str, Any], name: str, most: int) -> int:
    value = _number(table, name, most)
    if not value.is_integer():
        raise ValueError(f"{name} must be a whole number, not {value:g}")
    return int(value)


def _title(value: Any) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= MAX_TITLE:
        raise ValueError(f"title must be a text of 1 to {MAX_TITLE} characters, in quotes")
    return " ".join(value.split())


def _moment(hw: str, value: Any) -> datetime:
    if isinstance(value, str):
        try:
            value = date.fromisoformat(value) if len(value) == 10 else datetime.fromisoformat(value)
        except ValueError:
            value = f"“{value}”"
    if not isinstance(value, date):
        raise ValueError(
            f"the due date of {hw} is {value}. Write it year first, as 2027-02-01T23:59:00+01:00"
        )
    moment = value if isinstance(value, datetime) else datetime.combine(value, time(23, 59, 59))
    return moment.astimezone(UTC).replace(tzinfo=None)
