"""The commands that give results back: feedback and export."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from optgrade.course.folder import Course, CourseError

from .arguments import Assignment, Output
from .terminal import near, say, some

if TYPE_CHECKING:
    from optgrade.records.results import Result
    from optgrade.reports.feedback import Pages

commands = Typer()

Target = StrEnum("Target", "csv canvas moodle")
Platform = StrEnum("Platform", "canvas moodle")
Unscored = StrEnum("Unscored", "missing unreadable pending")

_UPLOAD = {
    "canvas": "On the assignment's page in Canvas, choose Re-Upload Submissions.",
    "moodle": "In Moodle's table of submissions, choose Upload multiple feedback files in a zip.",
}


@commands.command()
def feedback(
    hw: Assignment,
    to: Annotated[
        Platform | None,
        Option(case_sensitive=False, help="Also write a zip for this platform's bulk upload."),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The zip to write.", dir_okay=False)] = None,
) -> None:
    """Write a page for each student, and the class report."""
    if (to is None) != (output is None):
        raise CourseError("--to and -o go together, as in --to canvas -o feedback.zip.")
    write_pages(Course.find(), hw, to, output)


def write_pages(course: Course, hw: str, to: str | None = None, output: Path | None = None) -> None:
    from optgrade.records.outcomes import by_person, with_shared_rulings
    from optgrade.records.results import class_results
    from optgrade.records.sent import Sent, note_sent
    from optgrade.reports import class_report
    from optgrade.reports.feedback import Pages

    course.released(hw)
    results = class_results(course, hw)
    people = by_person(course, hw, results)
    graded = [
        r
        for r in with_shared_rulings(results, people)
        if r.standing.marks and r.submission.autograded.exists()
    ]
    if not graded:
        raise CourseError(f"Nothing is graded yet. Run `optcourse grade {hw}` first.")
    pages = Pages(course, hw)
    for result in graded:
        pages.write(result)
    say(f"Feedback for {len(graded)} students: {near(course.root / 'feedback')}/STUDENT/{hw}/{hw}.html")
    say(f"Class report: {near(class_report.write(course, hw, people))}")
    if to and output:
        _write_zip(to, output, pages, graded, people)
    note_sent(course, hw, Sent.FEEDBACK, people)


def _write_zip(to: str, output: Path, pages: "Pages", graded: "list[Result]", people: "list[Result]") -> None:
    from optgrade.course.packing import writing_zip
    from optgrade.platforms.returning import for_canvas, for_moodle
    from optgrade.records.results import Status
    from optgrade.reports.as_notebook import as_notebook
    from optgrade.reports.feedback import path

    counting = {person.submission.student for person in people}
    current = {r.submission.student: r for r in graded if r.submission.student in counting and not r.outdated}
    if to == Platform.canvas:
        addresses = for_canvas(pages.hw, list(current.values()))
    else:
        addresses = for_moodle(pages.course, pages.hw, people, set(current))
    if not addresses.files:
        raise CourseError(
            f"No page can go to {to.capitalize()}: none of the work that is graded has its numbers there. "
            + (
                f"Run `optcourse roster FILE --for {pages.hw}` on the worksheet."
                if to == Platform.moodle
                else ""
            )
        )

    with writing_zip(output) as archive:
        for name, result in addresses.files.items():
            shared = current[result.submission.student]
            is_shared = result.ruling == shared.ruling
            page = path(shared).read_text(encoding="utf-8") if is_shared else pages.page(result)
            archive.writestr(
                name, as_notebook(page) if name.endswith(".ipynb") else page.encode(errors="replace")
            )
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


@commands.command()
def export(
    hw: Assignment,
    output: Output,
    to: Annotated[Target, Option(case_sensitive=False, help="The kind of file.")] = Target.csv,
    roster: Annotated[
        Path | None, Option(help="A gradebook file or class list to fill in. Default: the course's roster.")
    ] = None,
    column: Annotated[
        str | None, Option(help="The roster's column for the scores, if it is not found.")
    ] = None,
    out_of: Annotated[float | None, Option(min=0.01, help="Scale to this maximum, not the roster's.")] = None,
    zero: Annotated[
        list[Unscored] | None, Option(help="Count such work as 0. Repeat it for each kind.")
    ] = None,
) -> None:
    """Write the scores as a CSV file, or into Canvas's or Moodle's own."""
    from optgrade.platforms.export import export

    from .scores import tally

    course, zero = Course.find(), zero or []
    course.released(hw)
    summary = export(course, hw, to, output, roster=roster, column=column, out_of=out_of, zero=zero)
    say(f"Wrote {output}: {tally(summary.counts)}. {summary.where}".strip())
    if unscored := [kind for kind in Unscored if summary.counts[kind] and kind not in zero]:
        say(f"No score was written for work that is {' or '.join(unscored)}.")
        say(f"To count it as 0, add --zero {unscored[0]}.")
    say(*summary.notes, style="yellow")
