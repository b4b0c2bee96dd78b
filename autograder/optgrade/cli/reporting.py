"""The commands that give results back: feedback and export."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from optgrade.course.folder import Course, CourseError

from .arguments import Assignment, Output
from .terminal import near, say

commands = Typer()

Target = StrEnum("Target", "csv canvas moodle")
Unscored = StrEnum("Unscored", "missing unreadable pending")


@commands.command()
def feedback(hw: Assignment) -> None:
    """Write a page for each student, and the class report."""
    write_pages(Course.find(), hw)


def write_pages(course: Course, hw: str) -> None:
    from optgrade.records.results import class_results
    from optgrade.reports import class_report, feedback

    course.released(hw)
    results = class_results(course, hw)
    graded = [result for result in results if result.standing.marks and result.submission.autograded.exists()]
    if not graded:
        raise CourseError(f"Nothing is graded yet. Run `optcourse grade {hw}` first.")
    for result in graded:
        feedback.write(result)
    say(f"Feedback for {len(graded)} students: {near(course.root / 'feedback')}/STUDENT/{hw}/{hw}.html")
    say(f"Class report: {near(class_report.write(course, hw, results))}")


@commands.command()
def export(
    hw: Assignment,
    output: Output,
    to: Annotated[Target, Option(case_sensitive=False, help="The kind of file.")] = Target.csv,
    roster: Annotated[
        Path | None, Option(help="The platform's gradebook file, or a class list, to fill in.")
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
