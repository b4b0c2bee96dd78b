"""Results by person. A group's is each member's, and a student who handed in nothing has one too."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from optgrade.course.folder import Course
from optgrade.submissions.submission import Submission
from optgrade.submissions.versions import Origin

from .concerns import Concern, Kind
from .decisions import Decisions, Verdict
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


def as_their_people_have_them(results: list[Result], people: list[Result]) -> list[Result]:
    """Give each submission the ruling and concerns that all its people have. One member's stay theirs."""
    by_folder: dict[str, list[Result]] = defaultdict(list)
    for person in people:
        if person.handed_in:
            by_folder[person.submission.student].append(person)

    def shared(result: Result) -> Result:
        theirs = by_folder[result.submission.student]
        if not theirs or not all(is_told_the_same(person, theirs[0]) for person in theirs):
            return result
        return replace(result, ruling=theirs[0].ruling, concerns=theirs[0].concerns)

    return list(map(shared, results))


def is_told_the_same(one: Result, other: Result) -> bool:
    reasons = {result.ruling and result.ruling.reason for result in (one, other)}
    return (one.status, one.score, one.unsettled) == (other.status, other.score, other.unsettled) and len(
        reasons
    ) == 1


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
        present = {name for result in results for name in (result.standing.student, result.former_folder)}
        absent = {*self.decisions.rulings, *self.decisions.extensions} - present
        everyone = [*results, *(self._nothing(student, student) for student in sorted(absent))]
        waiting = (self._unless_extended(result, [result.standing.student]) for result in everyone)
        return [self._ruled(result, result.standing.student, result.former_folder) for result in waiting]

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
        self._outsiders = {r.owners.outsider.student: r for r in handed_in if r.owners.outsider}
        members = sorted(enrolment.active, key=lambda member: (member.name or member.student).casefold())
        return [*map(self._of_member, members), *others]

    @staticmethod
    def _is_a_copy(result: Result, known: set[str]) -> bool:
        """The instructor has taken the same file in again, and said whose it is."""
        return result.work in known and not result.origin.id

    def _of_member(self, member: Member) -> Result:
        result = self._work_of(member) if self._work[member.student] else self._without_work(member)
        disputed = self._outsiders.get(member.student, result).owners
        if disputed.outsider:
            result = _adding(
                result, Kind.OTHER_GROUP, f"{disputed.outsider.label} in the group {disputed.group}"
            )
        if apart := self._kept_apart(member):
            result = _adding(result, Kind.MAY_BE_THE_GROUPS, _listed(apart))
        standing = replace(result.standing, student=member.student, name=member.name or member.student)

        # A ruling may have been given to the folder, before it was known whose that is.
        folders = (result.submission.student, result.former_folder)
        unowned = [folder for folder in folders if not self._directory.with_folder(folder)]
        return self._ruled(replace(result, standing=standing), member.student, *unowned)

    def _work_of(self, member: Member) -> Result:
        """The same work in two folders is one submission. A group's folder has the marks that all share."""
        first, *others = sorted(
            self._work[member.student],
            key=lambda r: (not r.owners.group, r.submission.student != member.student),
        )
        rivals = [first, *(other for other in others if other.work != first.work)]
        if len(rivals) == 1:
            return first
        result = _adding(first, Kind.RIVAL_WORK, " and ".join(rival.submission.student for rival in rivals))
        return replace(result, work=" ".join(sorted(rival.work for rival in rivals)))

    def _teammates(self, member: Member) -> list[Member]:
        return self._directory.teammates(member) if self._is_group_work else []

    def _kept_apart(self, member: Member) -> list[Result]:
        """What a teammate handed in alone, if this member has nothing, or has only the group's other work."""
        own = self._work[member.student]
        if own and not any(result.owners.group for result in own):
            return []
        undecided = [mate for mate in self._teammates(member) if mate.student not in self.decisions.rulings]
        alone = [work for mate in undecided for work in self._work[mate.student] if not work.owners.group]
        of_the_group = {result.work for result in own if result.owners.group}
        # What came under a student's own name from a platform is theirs. An emailed file has no name.
        return [work for work in alone if work.work not in of_the_group and not (own and work.origin.name)]

    def _without_work(self, member: Member) -> Result:
        result, teammates = self._nothing(member.student, member.name), self._teammates(member)
        elsewhere = [other for other in self._namesakes if member in other.owners.could_be]
        if elsewhere := elsewhere or self._anyones:
            return _adding(result, Kind.WORK_MAY_BE_ELSEWHERE, _listed(elsewhere))
        return self._unless_extended(result, [member.student, *(mate.student for mate in teammates)])

    def _off_the_roster(self, result: Result) -> Result:
        if result.owners.members:
            return _adding(result, Kind.DROPPED)
        if self._directory.with_folder(folder := result.standing.student):  # It proved not to be theirs.
            result = replace(result, standing=replace(result.standing, student=f"{folder} (a namesake)"))
        namesakes = " or ".join(member.label for member in result.owners.could_be)
        result = _adding(result, Kind.NOT_ON_THE_ROSTER, f": it could be {namesakes}" if namesakes else "")
        ruling = self.decisions.ruling(result.standing.student, result.former_folder)
        if ruling and ruling.verdict == Verdict.SET_ASIDE:
            return replace(result, ruling=ruling)
        return self._ruled(result, result.standing.student, result.former_folder)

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

    def _ruled(self, result: Result, *names: str) -> Result:
        ruling = self.decisions.ruling(*names)
        if ruling is None or ruling.verdict in (Verdict.AS_GRADED, Verdict.SET_ASIDE):
            return result
        if ruling.verdict == Verdict.OVERRIDDEN and (ruling.work, ruling.out_of) != (
            result.work,
            self.out_of,
        ):
            return _adding(result, Kind.STALE_OVERRIDE, f"{ruling.score:g}")
        return replace(result, ruling=ruling)
