"""Results by person. A group's is each member's, and a student who handed in nothing has one too."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from optgrade.course.folder import Course
from optgrade.submissions.submission import Submission
from optgrade.submissions.versions import Origin

from .concerns import Concern, Kind
from .decisions import Decision, Decisions, Verdict
from .directory import Directory
from .enrolment import Enrolment, Member
from .gradebook import Book
from .marks import Standing
from .remarks import Remarks
from .results import Result, Status, class_results


def by_person(course: Course, hw: str, results: list[Result] | None = None) -> list[Result]:
    """Cover everyone on the roster, and then all other work. Without a roster, a folder is a person."""
    results = class_results(course, hw) if results is None else results
    enrolment, decisions = Enrolment.of(course), Decisions(course, hw)
    with Book.open(course, hw) as book:
        pairing = _Pairing(course, hw, decisions, book.due, sum(book.points.values()))
    return pairing.of_members(enrolment, results) if enrolment.members else pairing.of_folders(results)


def with_shared_rulings(results: list[Result], people: list[Result]) -> list[Result]:
    """Give each submission the ruling that all its people have, if any. One member's is theirs alone."""
    rulings: dict[str, list[Decision | None]] = defaultdict(list)
    for person in people:
        rulings[person.submission.student].append(person.ruling)

    def shared(theirs: list[Decision | None]) -> Decision | None:
        kinds = {ruling and (ruling.verdict, ruling.score, ruling.reason) for ruling in theirs}
        return theirs[0] if len(kinds) == 1 else None

    return [replace(result, ruling=shared(rulings[result.submission.student])) for result in results]


def last_upload(origins: Iterable[Origin]) -> int:
    return max((origin.sequence for origin in origins), default=0)


def _latest_of_each_group(results: list[Result]) -> list[Result]:
    """Canvas may file a group's next version under another member. The later one is then the group's."""
    latest: dict[str, int] = defaultdict(int)
    for result in results:
        latest[result.owners.group] = max(latest[result.owners.group], last_upload(result.origins))
    return [
        result
        for result in results
        if not result.owners.group or last_upload(result.origins) in (0, latest[result.owners.group])
    ]


def _adding(result: Result, kind: Kind, subject: str = "") -> Result:
    return replace(result, concerns=[*result.concerns, Concern(kind, subject)])


def _listed(results: list[Result]) -> str:
    folders = [result.submission.student for result in results]
    return ", ".join(folders[:3]) + (f" or {len(folders) - 3} more" if len(folders) > 3 else "")


class _Pairing:
    def __init__(self, course: Course, hw: str, decisions: Decisions, due: datetime | None, out_of: float):
        self.course, self.hw, self.decisions, self.due, self.out_of = course, hw, decisions, due, out_of

    def of_folders(self, results: list[Result]) -> list[Result]:
        absent = {*self.decisions.rulings, *self.decisions.extensions} - {r.standing.student for r in results}
        everyone = [*results, *(self._nothing(student, student) for student in sorted(absent))]
        waiting = (self._unless_extended(result, [result.standing.student]) for result in everyone)
        return [self._ruled(result, result.standing.student) for result in waiting]

    def of_members(self, enrolment: Enrolment, results: list[Result]) -> list[Result]:
        handed_in = _latest_of_each_group([result for result in results if result.status != Status.MISSING])
        self._directory = Directory(enrolment, self.hw)
        self._work: dict[str, list[Result]] = defaultdict(list)
        for result in handed_in:
            for member in result.owners.members:
                self._work[member.student].append(result)
        others = [self._off_the_roster(r) for r in handed_in if all(m.dropped for m in r.owners.members)]

        known = {result.work for result in handed_in if result.owners.members}
        unclaimed = [r for r in others if not (r.owners.members or r.ruling)]
        self._anyones = [r for r in handed_in if r.owners.members and r.owners.may_be_anyones]
        self._anyones += [r for r in unclaimed if r.owners.may_be_anyones and not self._is_a_copy(r, known)]
        self._namesakes = [result for result in unclaimed if result.owners.could_be]
        self._is_group_work = any(result.owners.group for result in handed_in)
        members = sorted(enrolment.active, key=lambda member: (member.name or member.student).casefold())
        return [*map(self._of_member, members), *others]

    @staticmethod
    def _is_a_copy(result: Result, known: set[str]) -> bool:
        """The instructor has taken the same file in again, and said whose it is."""
        return result.work in known and not result.origin.id

    def _of_member(self, member: Member) -> Result:
        theirs = sorted(self._work[member.student], key=lambda r: r.submission.student != member.student)
        if not theirs:
            result = self._without_work(member)
        elif len({rival.work for rival in theirs}) > 1:
            result = _adding(theirs[0], Kind.RIVAL_WORK, " and ".join(r.submission.student for r in theirs))
            result.work = " ".join(sorted(rival.work for rival in theirs))
        else:
            result = theirs[0]
        standing = replace(result.standing, student=member.student, name=member.name or member.student)
        result = replace(result, standing=standing)

        # A ruling may have been given to the folder, before it was known whose that is.
        folder = result.submission.student
        if member.student in self.decisions.rulings:
            return self._ruled(result, member.student)
        if self.hw in member.excused_on_canvas:
            return replace(result, ruling=Decision(self.hw, member.student, Verdict.EXCUSED))
        return result if self._directory.with_folder(folder) else self._ruled(result, folder)

    def _without_work(self, member: Member) -> Result:
        result = self._nothing(member.student, member.name)
        teammates = self._directory.teammates(member) if self._is_group_work else []
        elsewhere = [work for mate in teammates for work in self._work[mate.student]]
        elsewhere += [other for other in self._namesakes if member in other.owners.could_be]
        if elsewhere := elsewhere or self._anyones:
            return _adding(result, Kind.WORK_MAY_BE_ELSEWHERE, _listed(elsewhere))
        return self._unless_extended(result, [member.student, *(mate.student for mate in teammates)])

    def _off_the_roster(self, result: Result) -> Result:
        if result.owners.members:
            return _adding(result, Kind.DROPPED)
        namesakes = " or ".join(member.label for member in result.owners.could_be)
        result = _adding(result, Kind.NOT_ON_THE_ROSTER, f": it could be {namesakes}" if namesakes else "")
        return self._ruled(result, result.standing.student)

    def _nothing(self, student: str, name: str) -> Result:
        return Result(
            Submission(self.course, student, self.hw), Standing(student, name), Origin(), Remarks(self.hw)
        )

    def _unless_extended(self, result: Result, students: list[str]) -> Result:
        """Work is not missing while there is still time for it."""
        days = self.decisions.days(students)
        if result.status != Status.MISSING or not days:
            return result
        if self.due is None:
            return _adding(result, Kind.STILL_HAS_TIME, f"has no end, since {self.hw} has no due date")
        deadline = (self.due + timedelta(days=days)).replace(tzinfo=UTC)
        if deadline < datetime.now(UTC):
            return result
        return _adding(result, Kind.STILL_HAS_TIME, f"lasts until {deadline.astimezone():%Y-%m-%d %H:%M %Z}")

    def _ruled(self, result: Result, student: str) -> Result:
        ruling = self.decisions.rulings.get(student)
        if ruling is None or ruling.verdict == Verdict.AS_GRADED:
            return result
        if ruling.verdict == Verdict.OVERRIDDEN and (ruling.work, ruling.out_of) != (
            result.work,
            self.out_of,
        ):
            return _adding(result, Kind.STALE_OVERRIDE, f"{ruling.score:g}")
        return replace(result, ruling=ruling)
