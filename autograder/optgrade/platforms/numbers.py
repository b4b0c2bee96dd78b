"""The number by which a platform knows each student, for one assignment."""

from dataclasses import dataclass, field

from optgrade.records.enrolment import Enrolment, Member, Worksheet
from optgrade.records.results import Result
from optgrade.submissions.versions import Origin, Route


def last_from(route: Route, result: Result) -> Origin | None:
    """What a platform last said of this work, though a later version may have come another way."""
    origins = [origin for origin in result.origins if origin.route == route]
    return max(reversed(origins), key=lambda origin: origin.sequence, default=None)


def canvas_id(member: Member, result: Result) -> str:
    origin = last_from(Route.CANVAS, result)
    is_their_own = not result.owners.group or result.submission.student == member.student
    return member.canvas_id or (origin.id if origin and is_their_own else "")


@dataclass
class MoodleNumbers:
    """`of` maps a student to their number. The `worksheet` is this assignment's, if one was read."""

    of: dict[str, str]
    worksheet: Worksheet | None = None
    notes: list[str] = field(default_factory=list)


def moodle_numbers(enrolment: Enrolment, hw: str, results: list[Result]) -> MoodleNumbers:
    """The download has the numbers of those who handed in alone. They show which worksheets are its own.

    A number is one assignment's on the whole site, so Moodle skips a row of another, and never misplaces it.
    """
    origins = {result.standing.student: last_from(Route.MOODLE, result) for result in results}
    alone = {result.standing.student for result in results if not result.owners.group}
    downloaded = {student: o.id for student, o in origins.items() if o and o.id and student in alone}

    def agreement(worksheet: Worksheet) -> set[bool]:
        return {downloaded[s] == number for s, number in worksheet.numbers.items() if s in downloaded}

    possible = [w for w in enrolment.worksheets if w.hw in ("", hw) and agreement(w) != {False}]
    own = [w for w in possible if w.hw or agreement(w) or hw in w.named_after]
    found = MoodleNumbers({})
    if possible and not own:
        own = possible[-1:]
        found.notes.append(
            f"The participants' numbers are from {own[0].file}. If that is not the worksheet of {hw}, Moodle "
            f"will skip them all. Then run `optcourse roster FILE --for {hw}` on the right one."
        )
    for worksheet in own:
        if worksheet.hw or hw in worksheet.named_after or not worksheet.named_after:
            found.worksheet = worksheet
        found.of |= worksheet.numbers
    found.of |= downloaded
    return found
