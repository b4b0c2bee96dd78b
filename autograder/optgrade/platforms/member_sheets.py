"""The rows of an upload, when the course has a roster: made from it, or found in a platform's fresh file."""

from optgrade.course.folder import CourseError
from optgrade.records.enrolment import Enrolment, Member
from optgrade.records.names import letters
from optgrade.records.results import Result
from optgrade.submissions.versions import Route

from . import rosters
from .class_files import person_in
from .matching import Matching, match_rows
from .numbers import canvas_id, moodle_numbers
from .people import People
from .recognising import recognise
from .rosters import Roster, RosterRow
from .sheet import Sheet, as_text


def _with_results(enrolment: Enrolment, results: list[Result]) -> list[tuple[Member, Result]]:
    members = {member.student: member for member in enrolment.active}
    return [(members[r.standing.student], r) for r in results if r.standing.student in members]


def canvas_sheet(
    enrolment: Enrolment, hw: str, results: list[Result], column: str | None
) -> tuple[Roster, Matching]:
    matching, known = Matching(), Sheet(list(enrolment.canvas_columns), [])
    title = column or hw
    if column and rosters.called(known, column):
        title = known.header[rosters.chosen_column(known, column)]
    elif not column and rosters.like_assignment(known, hw):
        title = known.header[rosters.canvas_column(known, hw)]
    else:
        matching.notes.append(
            f"The roster has no column for {title}, so Canvas may ask which assignment it is."
        )

    without_id = []
    for member, result in _with_results(enrolment, results):
        if number := canvas_id(member, result):
            cells = [as_text(member.name), number, "", ""]
            matching.pairs.append((RosterRow(cells, number, member.name, []), result))
        else:
            without_id.append(member)
    _note_left_out(matching, without_id, "Canvas ID", "Read Canvas's gradebook with `optcourse roster FILE`.")
    rows = [row for row, _ in matching.pairs]
    sheet = Sheet(["Student", "ID", "Section", as_text(title)], [row.cells for row in rows], encoding="utf-8")
    return Roster(sheet, rows, 3, enrolment.canvas_columns.get(title), Route.CANVAS), matching


def moodle_sheet(
    enrolment: Enrolment, hw: str, results: list[Result], column: str | None
) -> tuple[Roster, Matching]:
    """It has only the columns that Moodle needs. An old copy of any other could undo a comment made there."""
    numbers = moodle_numbers(enrolment, hw, results)
    matching, without_number = Matching(notes=numbers.notes), []
    like = numbers.worksheet or (enrolment.worksheets[-1] if enrolment.worksheets else None)
    titles = like.titles if like else ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    for member, result in _with_results(enrolment, results):
        if number := numbers.of.get(member.student):
            cells = [
                as_text(f"{like.prefix if like else 'Participant '}{number}"),
                as_text(member.name),
                "",
                "-",
            ]
            matching.pairs.append((RosterRow(cells, number, member.name, []), result))
        else:
            without_number.append(member)
    advice = f"Moodle numbers each assignment anew: run `optcourse roster FILE --for {hw}` on its worksheet."
    _note_left_out(matching, without_number, f"number for {hw}", advice)
    rows = [row for row, _ in matching.pairs]
    maximum = numbers.worksheet.maximum if numbers.worksheet else None
    return Roster(Sheet(titles, [row.cells for row in rows]), rows, 2, maximum, Route.MOODLE), matching


def _note_left_out(matching: Matching, members: list[Member], lacking: str, advice: str) -> None:
    if not matching.pairs:
        raise CourseError(f"Nobody on the roster has a {lacking}. {advice}")
    if members:
        names = "; ".join(member.name or member.student for member in members)
        matching.notes.append(f"Not written, for lack of a {lacking}: {names}. {advice}")


def match_members(
    roster: Roster, enrolment: Enrolment, results: list[Result], people: People, *, zero_missing: bool
) -> Matching:
    """A row that is a member's gets their result. The other rows are matched with the other work."""
    in_rows = [person_in(row, roster.route) for row in roster.students]
    members = recognise(in_rows, enrolment.active)
    by_student = {result.standing.student: result for result in results}
    _require_the_same_groups(list(zip(in_rows, members)), results, people.hw)

    theirs = [(row, by_student[member.student]) for row, member in zip(roster.students, members) if member]
    placed = {member.student for member in members if member}
    other_rows = [row for row, member in zip(roster.students, members) if member is None]
    other_work = [result for result in results if result.work and result.standing.student not in placed]
    others = Roster(roster.sheet, other_rows, roster.column, roster.maximum, roster.route)
    matching = match_rows(others, other_work, people, zero_missing=zero_missing, some_must_match=not theirs)
    matching.pairs += theirs
    return matching


def _require_the_same_groups(
    pairs: list[tuple[Member, Member | None]], results: list[Result], hw: str
) -> None:
    """Otherwise the platform would get one score, and the totals another."""
    handed_in = {result.owners.group or letters(result.origin.name) for result in results if result.work}
    for person, member in pairs:
        in_file = set(map(letters, person.groups)) & handed_in
        if member and person.groups and in_file != set(map(letters, member.groups_for(hw))) & handed_in:
            raise CourseError(
                f"This file and the roster have {member.label} in different groups. If the file is right, "
                f"read it with `optcourse roster FILE --for {hw}`."
            )
