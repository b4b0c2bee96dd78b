"""When work was due, when it came, and how many days late that makes it."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto

from optgrade.course.folder import Course, write_whole
from optgrade.course.settings import Settings
from optgrade.submissions import stamps
from optgrade.submissions.versions import Choice, Route, Version

from .database import as_text, as_time
from .gradebook import Book

_DAY = timedelta(days=1)


class TimeDoubt(StrEnum):
    UNREADABLE_STAMP = auto()
    AMBIGUOUS = auto()
    UNTIMED = auto()
    NO_LONGER_LATE = auto()


@dataclass
class Lateness:
    """With a `doubt`, `days` is the least that the evidence allows."""

    days: int = 0
    doubt: TimeDoubt | None = None


def settle_due_date(course: Course, book: Book, settings: Settings) -> datetime | None:
    """Of course.toml and Formgrader, the one that was changed last holds.

    The receipt has what course.toml said when it was last read.
    """
    receipt = course.as_released(book.hw).with_suffix(".due")
    last_read = as_time(receipt.read_text()) if receipt.exists() else None
    in_settings = settings.due.get(book.hw)
    if in_settings != last_read:
        if in_settings or book.due == last_read:
            book.set_due(in_settings)
        write_whole(receipt, (as_text(in_settings) or "").encode())
    return book.due


def note_on_due_date(course: Course, hw: str) -> list[str]:
    """Say so if Formgrader's due date is in force, and course.toml has another."""
    with Book.open(course, hw) as book:
        in_force, in_settings = book.due, Settings.of(course).due.get(hw)
    if in_settings in (None, in_force):
        return []
    edited = f"{in_force:%Y-%m-%d %H:%M} UTC" if in_force else "none"
    return [
        f"The due date of {hw} was changed in Formgrader, to {edited}. That holds until course.toml changes."
    ]


def lateness(
    choice: Choice, deadline: datetime | None, extended: bool, exchange_zone: str | None
) -> Lateness:
    """`deadline` includes the grace period and any extension. Work with no time keeps the last one known."""
    counted = [*choice.earlier, choice.version]
    timed = next((version for version in reversed(counted) if _tells_the_time(version, deadline)), None)
    if timed is None:
        return Lateness()
    if timed.stamp is not None and deadline is not None:
        return _by_stamp(timed, choice.version, deadline, exchange_zone)

    if extended:
        return Lateness()
    if timed.origin.late:  # Canvas says that work is late, but not by how much.
        return Lateness(days=1)
    was_late = any(version.origin.late and version.work != timed.work for version in counted)
    return Lateness(doubt=TimeDoubt.NO_LONGER_LATE if was_late else None)


def _tells_the_time(version: Version, deadline: datetime | None) -> bool:
    is_stamped = version.stamp is not None and deadline is not None
    return is_stamped or version.origin.route in (Route.CANVAS, Route.ANONYMOUS_CANVAS)


def days_late(moment: datetime | None, deadline: datetime | None) -> int:
    """Each day counts, or part of a day."""
    if moment is None or deadline is None:
        return 0
    return max(0, math.ceil((moment - deadline) / _DAY))


def _by_stamp(timed: Version, counting: Version, deadline: datetime, exchange_zone: str | None) -> Lateness:
    times = stamps.readings(timed.stamp or "", exchange_zone)
    if not times:
        return Lateness(doubt=TimeDoubt.UNREADABLE_STAMP)
    found = Lateness(days_late(times[0], deadline))
    received = datetime.fromtimestamp(counting.received, UTC).replace(tzinfo=None)
    if days_late(times[-1], deadline) > found.days:
        found.doubt = TimeDoubt.AMBIGUOUS
    elif counting.work != timed.work and days_late(received, deadline) > found.days:
        found.doubt = TimeDoubt.UNTIMED
    return found
