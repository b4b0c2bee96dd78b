"""Pair a roster's rows with results. A doubtful pairing is reported, and never guessed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from optgrade.course.folder import CourseError
from optgrade.records.results import Result

from .rosters import Roster, RosterRow
from .sheet import plain


@dataclass
class _Evidence:
    """The rows that fit one result, by each way of knowing a student."""

    result: Result
    from_platform: bool
    by_id: set[int]
    by_alias: set[int]
    by_name: set[int]


def _key(text: str) -> str:
    text = plain(unicodedata.normalize("NFKC", text))
    return text.lstrip("0") if text.isdigit() else text


def _spellings(name: str) -> set[str]:
    """“John Smith” is also “Smith, John”, “john_smith” and Canvas's “smithjohn”."""
    words = re.findall(r"[^\W_]+", _key(name))
    return {"".join(words[k:] + words[:k]) for k in range(len(words))} | {"".join(sorted(words))}


def _gather(roster: Roster, results: list[Result]) -> list[_Evidence]:
    rows: dict[tuple[str, str], set[int]] = defaultdict(set)
    for k, roster_row in enumerate(roster.students):
        ways = {
            "id": [roster_row.id],
            "alias": map(_key, roster_row.aliases),
            "name": _spellings(roster_row.name),
        }
        for way, keys in ways.items():
            for key in filter(None, keys):
                rows[way, key].add(k)

    def fitting(way: str, keys: Iterable[str]) -> set[int]:
        return {k for key in keys for k in rows[way, key]}

    evidence, numbered = [], any(roster_row.id for roster_row in roster.students)
    for result in results:
        origin, standing = result.submission.origin(), result.standing
        # A class list is often cut from Canvas's gradebook, and then its IDs are Canvas's.
        ours = numbered and origin.platform == (roster.platform or "Canvas")
        by_id, by_alias = fitting("id", [_key(origin.id)] * ours), fitting("alias", [_key(standing.student)])
        evidence.append(_Evidence(result, ours, by_id, by_alias, fitting("name", _spellings(standing.name))))
    return evidence


def match_rows(
    roster: Roster, results: list[Result], notes: list[str], *, zero_missing: bool
) -> list[tuple[RosterRow, Result | None]]:
    """Return the rows that are beyond doubt, each with its result if it has one."""
    evidence = _gather(roster, results)
    with_ids = [e for e in evidence if e.by_id]
    ids_hold = (
        bool(roster.platform)
        or not any(roster_row.name.strip() for roster_row in roster.students)
        or 2 * sum(bool(e.by_id & e.by_name) for e in with_ids) > len(with_ids)
    )
    claims: dict[int, list[str]] = defaultdict(list)
    owners: dict[int, Result] = {}
    doubtful: set[int] = set()
    for e in evidence:
        student, trusted = e.result.standing.student, e.from_platform and ids_hold
        found = e.by_id if trusted else e.by_alias or e.by_name
        if trusted and e.by_name and not e.by_name & found:
            doubtful |= found | e.by_name
            notes.append(f"Not written: {student} has the name of a row, but not its ID.")
            continue
        if not found and not trusted and zero_missing:
            mend = "Rename their folder to their ID, or leave out --zero missing"
            raise CourseError(f"{student} matches no row, and might get a 0 on their own. {mend}.")
        for k in found:
            claims[k].append(student)
            owners[k] = e.result
        if len(found) != 1:
            doubtful |= found
            notes.append(f"Not written: {student} matches {len(found) or 'no'} rows of the roster.")
    if results and not claims:
        raise CourseError("No submission matches a row. Is this the file of this course and assignment?")
    for k, rivals in claims.items():
        if len(rivals) > 1:
            doubtful.add(k)
            notes.append(
                f"Not written: {' and '.join(rivals)} match the same row, {roster.students[k].name}."
            )
    return [(roster_row, owners.get(k)) for k, roster_row in enumerate(roster.students) if k not in doubtful]
