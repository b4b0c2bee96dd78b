"""Write the zip of feedback for a platform, and say whom it does not reach."""

from pathlib import Path

from optgrade.course.folder import CourseError
from optgrade.course.packing import writing_zip
from optgrade.platforms.returning import for_canvas, for_moodle
from optgrade.records.outcomes import is_told_the_same
from optgrade.records.results import Result, Status
from optgrade.reports.as_notebook import as_notebook
from optgrade.reports.feedback import Pages, path

from .terminal import near, say, some

_UPLOAD = {
    "canvas": "On the assignment's page in Canvas, choose Re-Upload Submissions.",
    "moodle": "In Moodle's table of submissions, choose Upload multiple feedback files in a zip.",
}
_NO_PAGE = {
    "canvas": "None of the graded work came from Canvas under a student's ID, so Canvas could match no page.",
    "moodle": "No student has a number in Moodle. Run `optcourse roster FILE --for {hw}` on the worksheet.",
}


def write_zip(to: str, output: Path, pages: Pages, graded: list[Result], people: list[Result]) -> None:
    """The pages of the `graded` submissions are already written."""
    counting = {person.submission.student for person in people if person.handed_in}
    current = {r.submission.student: r for r in graded if r.submission.student in counting and not r.outdated}
    if not current:
        raise CourseError(f"Every page is out of date. Run `optcourse grade {pages.hw}` first.")
    if to == "canvas":
        addresses = for_canvas(pages.hw, list(current.values()))
    else:
        addresses = for_moodle(pages.course, pages.hw, people, set(current))
    if not addresses.files:
        raise CourseError(_NO_PAGE[to].format(hw=pages.hw))

    with writing_zip(output) as archive:
        for name, result in addresses.files.items():
            if is_told_the_same(result, current[result.submission.student]):
                page = path(result).read_text(encoding="utf-8")
            else:
                page = pages.page(result)
            content = as_notebook(page) if name.endswith(".ipynb") else page.encode(errors="replace")
            archive.writestr(name, content)
    say(f"Wrote {output}, with {len(addresses.files)} pages. {_UPLOAD[to]}")

    notes = addresses.notes
    if pending := [r.standing.name for r in addresses.files.values() if r.status == Status.PENDING]:
        notes.append(f"These pages say that the score is not final: {some(pending)}.")
    if outdated := [result.standing.name for result in graded if result.outdated]:
        notes.append(f"Left out until you run `optcourse grade {pages.hw}`: {some(outdated)}.")
    for result in addresses.rest:
        notes.append(
            f"{to.capitalize()} cannot match {result.standing.name}. Send {near(path(result))} yourself."
        )
    say(*notes, style="yellow")
