"""Share the answers among the markers. An answer stays with the marker who was given it."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

from optgrade.course.folder import CourseError

from .marking import Marking
from .opinions import FORMGRADER, SOURCE
from .record import Record
from .verdicts import marks_on

ONLY_MARKER = "marker"
_NAME = re.compile(r"\w[\w .'@-]{0,39}")


@dataclass
class Shares:
    """`pages` has each marker's answers. `kept` counts the unmarked ones of markers who got no page now."""

    pages: dict[str, list[str]]
    kept: Counter[str] = field(default_factory=Counter)


def name_team(record: Record, typed: str | None) -> None:
    """Without names, the markers are those of last time."""
    if typed is None:
        names = record.team or [ONLY_MARKER]
    else:
        names = [name.strip() for name in typed.split(",") if name.strip()]
    for name in names or [""]:
        if not _NAME.fullmatch(name) or name.casefold() in (SOURCE, FORMGRADER):
            raise CourseError(
                f"{name!r} cannot be a marker's name. Give short names that can be files' names, other than "
                f"{SOURCE} and {FORMGRADER}, as in --markers ann,bo."
            )
    if len({name.casefold() for name in names}) < len(names):
        raise CourseError(f"A marker is named twice in {typed!r}.")
    known = {name.casefold(): name for name in record.markers}
    record.team = [known.get(name.casefold(), name) for name in names]
    record.markers += [name for name in record.team if name not in record.markers]


def share(marking: Marking, overlap: int = 0, revisit: bool = False, reassign: bool = False) -> Shares:
    """Keys are digests, so their order tells nothing about the students."""
    record = marking.record
    shares = Shares({marker: [] for marker in record.team})
    for question in marking.out_of:
        keys = sorted(key for key in marking.authors if record.answers[key].question == question)
        unmarked = [key for key in keys if marking.is_open(key) and not marks_on(record.answers[key])]
        _take_back(record, unmarked, reassign)
        _overlap(record, keys, unmarked, overlap)
        _deal(record, unmarked, shares)
        for key in keys:
            _put_on_pages(marking, key, revisit, shares)
    return shares


def _take_back(record: Record, unmarked: list[str], reassign: bool) -> None:
    """To `reassign`, a marker keeps no more than an even share, and one who has left keeps nothing."""
    even_share, held = math.ceil(len(unmarked) / len(record.team)), Counter[str]()
    for answer in (record.answers[key] for key in unmarked):
        left = set(answer.markers) - set(record.team)
        gone = left if reassign else left & {ONLY_MARKER}
        answer.markers = [marker for marker in answer.markers if marker not in gone]
        if reassign and len(answer.markers) == 1:
            held.update(answer.markers)
            if held[answer.markers[0]] > even_share:
                answer.markers = []


def _overlap(record: Record, keys: list[str], unmarked: list[str], count: int) -> None:
    """Answers that overlap already come first, so that asking again adds none."""
    wanted = set(unmarked)
    answers = [record.answers[key] for key in keys if key in wanted or marks_on(record.answers[key])]
    for answer in sorted(answers, key=lambda answer: len(answer.markers) < 2)[:count]:
        answer.markers += [marker for marker in record.team if marker not in answer.markers]


def _deal(record: Record, unmarked: list[str], shares: Shares) -> None:
    answers = [record.answers[key] for key in unmarked]
    held = Counter(marker for answer in answers for marker in answer.markers)
    for answer in answers:
        if not answer.markers:
            answer.markers = [min(record.team, key=lambda marker: (held[marker], len(shares.pages[marker])))]
            held.update(answer.markers)


def _put_on_pages(marking: Marking, key: str, revisit: bool, shares: Shares) -> None:
    answer, is_open = marking.record.answers[key], marking.is_open(key)
    marks = marks_on(answer)
    holders = [marker for marker in shares.pages if marker in answer.markers or marker in marks]
    if is_open and not marks and not holders:
        shares.kept.update(answer.markers)
    elif is_open or revisit:
        for marker in holders or [min(shares.pages, key=lambda marker: len(shares.pages[marker]))]:
            shares.pages[marker].append(key)
    elif len(answer.markers) > 1:
        for marker in holders:
            if marker not in answer.marks:
                shares.pages[marker].append(key)
