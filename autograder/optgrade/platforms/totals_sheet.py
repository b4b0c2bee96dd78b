"""The term's totals as a spreadsheet."""

from optgrade.records.enrolment import Enrolment, Member
from optgrade.records.results import Status
from optgrade.records.totals import Counted, Term, Total

from .sheet import Sheet, as_text, figure


def totals_sheet(term: Term, enrolment: Enrolment) -> Sheet:
    members = {member.student: member for member in enrolment.members}
    header = [
        "student",
        "name",
        "id",
        "email",
        *(as_text(a.hw) for a in term.counted),
        "total",
        "dropped",
        "notes",
    ]
    rows = []
    for total in term.totals:
        member = members.get(total.student) or Member(total.student, _name(total.student, term))
        ids = [member.canvas_id, *(alias for alias in member.aliases if "@" not in alias)]
        texts = [member.student, member.name, next(filter(None, ids), ""), member.email]
        scores = [figure(assignment.score(total.student)) for assignment in term.counted]
        notes = "; ".join(filter(None, (_note(assignment, total) for assignment in term.counted)))
        ending = [figure(total.percent), as_text(" ".join(total.dropped)), as_text(notes)]
        rows.append([*map(as_text, texts), *scores, *ending])
    return Sheet(header, rows)


def _name(student: str, term: Term) -> str:
    return next(a.results[student].standing.name for a in term.counted if student in a.results)


def _note(assignment: Counted, total: Total) -> str:
    status, result = assignment.status(total.student), assignment.results.get(total.student)
    if result and result.ruling:
        what = "excused" if status == Status.EXCUSED else "set by hand"
        return f"{assignment.hw} {what}" + (f" ({result.ruling.reason})" if result.ruling.reason else "")
    if status != Status.GRADED:
        return f"{assignment.hw} {status}"
    if result and result.standing.penalty:
        return f"{assignment.hw} late, {result.standing.penalty:g} off"
    return ""
