"""The command that takes work in and grades it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from optgrade.course.folder import Course, CourseError

from .arguments import Assignment
from .terminal import near, progress, say

commands = Typer()


@commands.command()
def grade(
    hw: Assignment,
    source: Annotated[
        Path | None,
        Argument(metavar="[ZIP|DIR]", help="A download, or one notebook. Default: assignments/submitted."),
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, help="How many to grade at once. Default: one for each core.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    force: Annotated[bool, Option("--force", help="Grade unchanged submissions too.")] = False,
) -> None:
    """Grade the submissions that are new or have changed."""
    grade_class(Course.find(), hw, source, jobs=jobs, scheduler=scheduler, force=force)


def grade_class(
    course: Course,
    hw: str,
    source: Path | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> None:
    from optgrade.course.settings import Settings
    from optgrade.grading import batch
    from optgrade.grading.plan import Plan
    from optgrade.records.results import class_results

    from .scores import show_scores

    Settings.of(course)  # A mistake in them should stop us before the work, not after it.
    plan = Plan.of(course, hw)
    with batch.exclusively(course):
        if source and source.resolve() != course.root / "submitted":
            _take_in(course, hw, source)
        handed_in = len(course.students("submitted", hw))
        if not handed_in:
            raise CourseError(
                f"Nothing to grade. Give a zip or a folder, or fill assignments/submitted/STUDENT/{hw}."
            )
        todo = batch.due_for_grading(course, plan, force)
        say(f"Grading {len(todo)} submissions; {handed_in - len(todo)} are unchanged.")
        with progress(hw, len(todo)) as advance:
            batch.grade(
                course,
                plan,
                todo,
                processes=jobs,
                scheduler=scheduler,
                started=lambda level: say(f"Confinement: {level}."),
                finished=advance,
            )
    show_scores(class_results(course, hw))


def _take_in(course: Course, hw: str, source: Path) -> None:
    from optgrade.platforms.downloads import take_in

    intake = take_in(course, hw, source)
    say(f"Took in {intake.students} submissions ({intake.platform}).", *intake.notes)
    if intake.unmatched:
        kept = near(course.root / "unmatched" / hw)
        say(f"These match no student, and are kept in {kept}:", style="yellow")
        say(*(f"  {name}" for name in intake.unmatched))
