"""What `mark` changed, and what it leaves to a person, in words."""

from collections import defaultdict
from collections.abc import Iterator

from optgrade.course.rubrics import given_away
from optgrade.records.marking.entering import Finding
from optgrade.records.marking.items import Kind, disputed
from optgrade.records.marking.marking import Edit, Marking
from optgrade.records.marking.opinions import current
from optgrade.records.marking.verdicts import Trouble
from optgrade.records.results import Result

from .terminal import say

_AGAIN = "`optcourse mark {hw}` hands them out again"
_ADVICE = {
    Trouble.MARKERS_DISAGREE: (
        f"The markers disagree on these, so they have no mark. {_AGAIN}, showing both marks. "
        "Or run `optcourse mark {hw} --prefer MARKER`, or mark them in Formgrader."
    ),
    Trouble.ITEM_DISPUTED: "These have no mark until the points of their items are settled.",
    Trouble.ITEM_REMOVED: (
        f"These got an item that has left the rubric, so they have no mark. Put its words back, or {_AGAIN}."
    ),
    Trouble.OVER_THE_MAXIMUM: (
        "The items of these add up to more than the question's points, so they have no mark. "
        f"Lower an item's points, or {_AGAIN}."
    ),
    Trouble.OTHER_MARK_IN_FORMGRADER: (
        "These have another mark in Formgrader, which was not overwritten. "
        "Run `optcourse mark {hw} --prefer formgrader` to keep it, or `--prefer MARKER` to replace it."
    ),
    Trouble.CHANGED_IN_FORMGRADER: (
        "These were changed in Formgrader after they were loaded, and that mark stays. "
        "`optcourse mark {hw} --prefer formgrader` stops listing them."
    ),
    Trouble.CLEARED_IN_FORMGRADER: f"The marks of these were deleted in Formgrader. {_AGAIN}.",
    Trouble.ANSWER_CHANGED: (
        "These answers have changed since they were marked, so the marks do not count. "
        "`optcourse mark {hw}` hands out the new ones."
    ),
    Trouble.NOT_GRADED: (
        "These may have changed since they were marked: newer work is not graded yet, so no mark was "
        "written. Run `optcourse grade {hw}`, then `optcourse mark {hw}`, which enters the mark if the "
        "answer is the same."
    ),
    Trouble.COMMENT_EDITED: (
        "The comments of these were edited in Formgrader, and were kept. Their marks or items have changed, "
        "so read them again there."
    ),
    Trouble.OTHER_ITEMS: (
        "The markers gave these the same points for different items. The points count, with the first "
        "marker's items, unless you run `optcourse mark {hw} --prefer MARKER`."
    ),
}
_NAMED = 10


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def tell(marking: Marking) -> None:
    say(*map(_edit, marking.edits()))
    points = [author.points for authors in marking.authors.values() for author in authors]
    unmarked = points.count(None)
    say(
        f"Changed {count(marking.written, 'mark')} in the gradebook. "
        f"Students' answers: {len(points) - unmarked} marked, {unmarked} still to mark."
    )
    say(*_about_rubrics(marking), *_about_answers(marking), *_left_out(marking), style="yellow")


def _edit(edit: Edit) -> str:
    before, after = edit.before, edit.after
    now = f"[{after.points:g}] {after.words}"
    if before is None or before.removed:
        return f"{edit.question} has the new item “{now}”."
    if after.removed:
        return f"{edit.question} no longer has the item “{now}”."
    return f"{edit.question}: “[{before.points:g}] {before.words}” is now “{now}”, for everyone who got it."


def _about_rubrics(marking: Marking) -> Iterator[str]:
    for question in given_away(marking.released):
        yield f"Students can read the rubric of {question}. Move it inside its solution or mark scheme."
    for question, out_of in marking.out_of.items():
        items = [item for item in marking.record.rubrics[question].values() if item.offered]
        typed = [item.points for item in items if item.kind == Kind.TYPED]
        if typed and round(sum(typed), 4) != out_of:
            yield f"The rubric of {question} adds up to {sum(typed):g}, not to its {out_of:g} points."
        for item in items:
            for what, said in (("points", item.said_points), ("words", item.said_words)):
                if disputed(said):
                    sides = [f"{who} has {_value(change.value)}" for who, change in current(said).items()]
                    yield (
                        f"Conflicting changes to the {what} of “{item.words}” in {question}: "
                        f"{', '.join(sides)}. Run `optcourse mark {marking.hw} --prefer WHO`."
                    )


def _value(value: float | str) -> str:
    return f"“{value}”" if isinstance(value, str) else f"{value:g}"


def _about_answers(marking: Marking) -> Iterator[str]:
    lines = defaultdict(list)
    for result, finding in marking.findings:
        question = marking.record.answers[finding.answer].question
        lines[finding.trouble].append(f"  {result.submission.student}, {question}: {_marks(finding)}")
    for trouble, advice in _ADVICE.items():
        if lines[trouble]:
            yield "\n".join([advice.format(hw=marking.hw), *lines[trouble]])


def _marks(finding: Finding) -> str:
    marks = [f"{marker} gave {points:g}" for marker, points in finding.verdict.totals.items()]
    if finding.trouble in (Trouble.OTHER_MARK_IN_FORMGRADER, Trouble.CHANGED_IN_FORMGRADER):
        marks.append(f"Formgrader has {finding.entered:g}")
    return ", ".join(marks) or "the mark was taken back"


def _left_out(marking: Marking) -> Iterator[str]:
    if marking.to_grade:
        yield f"Not handed out until you run `optcourse grade {marking.hw}`: {_names(marking.to_grade)}."
    if marking.unreadable:
        yield f"Unreadable, so there is nothing to hand out: {_names(marking.unreadable)}."


def _names(results: list[Result]) -> str:
    names = ", ".join(result.submission.student for result in results[:_NAMED])
    return f"{names} and {len(results) - _NAMED} more" if len(results) > _NAMED else names
