"""The `optcourse` command. Each command imports what it needs, so that none waits for the others."""

import os
import sys
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from optgrade.course.folder import Course, CourseError

from . import terminal
from .terminal import near, say

app = typer.Typer(
    help="A course on optimization for machine learning. Run these anywhere inside a course folder.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

Assignment = Annotated[str, Argument(metavar="HW", help="The assignment, such as hw2.")]
Output = Annotated[Path, Option("--output", "-o", help="The file to write.", dir_okay=False)]
Platform = StrEnum("Platform", "csv canvas moodle")
Unscored = StrEnum("Unscored", "missing unreadable pending")
Visibility = StrEnum("Visibility", "after_published after_due_date visible hidden")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context) -> None:
    """Open the course in JupyterLab, with Formgrader. Other options go to JupyterLab."""
    course = Course.find()
    os.chdir(course.root.parent)
    (course.root.parent / "my-work").mkdir(exist_ok=True)
    # nbgrader's extensions look for their settings on Jupyter's path, and so find the course's.
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(
        filter(None, [str(course.root), os.getenv("JUPYTER_CONFIG_PATH")])
    )
    start = ["--LabApp.default_url=/lab/tree/lectures/00-start.ipynb"] * (
        course.lectures / "00-start.ipynb"
    ).exists()
    os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", *start, *context.args])


@app.command()
def demo(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="Default: optcourse-demo.")] = None,
) -> None:
    """Make a fresh course with a synthetic class, then release, grade and write feedback."""
    from optgrade.publishing.demo import ASSIGNMENT, enrol
    from optgrade.publishing.setting_up import init

    free = (path for k in count(1) if not (path := Path("optcourse-demo" + f"-{k}" * (k > 1))).exists())
    course = init(folder or next(free))
    _release(course, ASSIGNMENT)
    enrol(course)
    _grade(course, ASSIGNMENT)
    _feedback(course, ASSIGNMENT)
    say(f"The students are synthetic. To mark them, run `optcourse lab` in {near(course.root.parent)}.")


@app.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a course folder of your own, with the lectures and the assignments."""
    from optgrade.publishing.setting_up import init

    init(folder)
    say(f"Made a course in {folder}. Go there, and run `optcourse release hw1` or `optcourse lab`.")


@app.command()
def new(
    hw: Assignment, exercises: Annotated[str, Option(help="Existing exercises, such as armijo,rbf.")] = ""
) -> None:
    """Start an assignment from existing exercises, or from one small example to edit."""
    from optgrade.publishing.compose import new

    made = new(Course.find(), hw, exercises.replace(",", " ").split())
    say(*(f"Wrote {near(path)}" for path in made), f"When it is ready, run `optcourse verify {hw}`.")


@app.command()
def verify(
    hw: Annotated[str | None, Argument(metavar="[HW]", help="Default: every assignment.")] = None,
    seeds: Annotated[int, Option(min=1, help="How many seeds to try, the course's own first.")] = 3,
    mutants: Annotated[
        bool, Option("--mutants", help="Also list changes to the solutions that no check notices.")
    ] = False,
) -> None:
    """Prove an assignment: right answers earn everything, blanks nothing, and each mistake gets its hint."""
    from optgrade.course import notebooks
    from optgrade.publishing import rehearsal
    from optgrade.publishing.verify import prove

    course, failed = Course.find(), False
    ours = (
        name for name in course.assignments() if notebooks.has_checks(notebooks.read(course.source(name)))
    )
    for name in [hw] if hw else ours:
        proofs = prove(course, name, [course.seed() + "+" * k for k in range(seeds)], mutate=mutants)
        problems = [f"{proof.name}: {problem}" for proof in proofs for problem in proof.problems]
        problems = problems or list(rehearsal.problems(course, name))
        rows = [
            (p.name, p.checks, p.mistakes, p.alternatives, "FAILED" if p.problems else "ok") for p in proofs
        ]
        terminal.table((name, "Checks", "Mistakes", "Alternatives", ""), rows)
        if mutants:
            total, survivors = (
                sum(p.mutants for p in proofs),
                [f"  {p.name}: {s}" for p in proofs for s in p.survivors],
            )
            say(f"{total - len(survivors)} of {total} mutants were caught.", *survivors)
        say(*problems, f"{name} failed.\n", style="red") if problems else say(
            f"{name} is verified.\n", style="green"
        )
        failed |= bool(problems)
    raise typer.Exit(int(failed))


@app.command()
def release(hw: Assignment) -> None:
    """Make the students' copy of an assignment, and put it in the exchange."""
    _release(Course.find(), hw)


def _release(course: Course, hw: str) -> None:
    from optgrade.publishing.release import release

    if saved := release(course, hw):
        say(f"The earlier release had been worked in. That work is now in {near(saved)}.")
    say(f"Released {near(course.root / 'release' / hw / f'{hw}.ipynb')}")


@app.command()
def handout(
    output: Output,
    hw: Annotated[
        list[str] | None, Argument(metavar="[HW]...", help="Default: all that are released.")
    ] = None,
) -> None:
    """Make the students' zip: the lectures, released assignments and the library."""
    from optgrade.publishing.handout import write

    names = write(Course.find(), hw or [], output)
    say(
        f"Wrote {output}, with the lectures and {', '.join(names) or 'no assignment'}.",
        "Students unzip it and run `python start.py`.",
    )


@app.command()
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
    _grade(Course.find(), hw, source, jobs, scheduler, force)


def _grade(
    course: Course,
    hw: str,
    source: Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> None:
    from rich.progress import MofNCompleteColumn, Progress

    from optgrade.course.settings import Settings
    from optgrade.grading import batch
    from optgrade.grading.grader import Plan
    from optgrade.platforms.downloads import take_in

    Settings.of(course)  # A mistake in them should stop us before the work, not after it.
    plan = Plan.of(course, hw)
    with batch.exclusively(course):
        if source and source.resolve() != course.root / "submitted":
            intake = take_in(course, hw, source)
            say(f"Took in {intake.students} submissions ({intake.platform}).", *intake.notes)
            if intake.unmatched:
                say(
                    f"These match no student, and are kept in {near(course.root / 'unmatched' / hw)}:",
                    style="yellow",
                )
                say(*(f"  {name}" for name in intake.unmatched))
        if not (handed_in := len(course.students("submitted", hw))):
            raise CourseError(
                f"Nothing to grade. Give a zip or a folder, or fill assignments/submitted/STUDENT/{hw}."
            )
        todo = batch.due_for_grading(course, plan, force)
        say(f"Grading {len(todo)} submissions; {handed_in - len(todo)} are unchanged.")
        with Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=terminal.console,
            refresh_per_second=4,
        ) as bar:
            task = bar.add_task(hw, total=len(todo), visible=bool(todo))
            batch.grade(
                course, plan, todo, processes=jobs, scheduler=scheduler,
                started=lambda level: say(f"Confinement: {level}."), finished=lambda: bar.advance(task),
            )  # fmt: skip
    from optgrade.records.results import class_results

    terminal.scores(class_results(course, hw))


@app.command()
def feedback(hw: Assignment) -> None:
    """Write a page for each student, and the class report."""
    _feedback(Course.find(), hw)


def _feedback(course: Course, hw: str) -> None:
    from optgrade.records.results import class_results
    from optgrade.reports import class_report, feedback

    course.released(hw)
    results = class_results(course, hw)
    pages = [
        feedback.write(result)
        for result in results
        if result.standing.marks and result.submission.autograded.exists()
    ]
    if not pages:
        raise CourseError(f"Nothing is graded yet. Run `optcourse grade {hw}` first.")
    say(f"Feedback for {len(pages)} students: {near(course.root / 'feedback')}/STUDENT/{hw}/{hw}.html")
    say(f"Class report: {near(class_report.write(course, hw, results))}")


@app.command()
def export(
    hw: Assignment,
    output: Output,
    to: Annotated[Platform, Option(case_sensitive=False, help="The kind of file.")] = Platform.csv,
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

    course = Course.find()
    course.released(hw)
    summary = export(course, hw, to, output, roster=roster, column=column, out_of=out_of, zero=zero or ())
    say(f"Wrote {output}: {terminal.tally(summary.counts)}. {summary.where}".strip())
    if left := [kind for kind in Unscored if summary.counts[kind] and kind not in (zero or ())]:
        say(
            f"No score was written for work that is {' or '.join(left)}.",
            f"To count it as 0, add --zero {left[0]}.",
        )
    say(*summary.notes, style="yellow")


@app.command()
def gradescope(
    hw: Assignment,
    output: Output,
    visibility: Annotated[
        Visibility, Option(help="When students see their results.")
    ] = Visibility.after_published,
) -> None:
    """Build a Gradescope autograder for a released assignment."""
    from optgrade.platforms.gradescope import build

    build(Course.find(), hw, output, visibility)
    say(f"Wrote {output}. It holds the hidden cases, so keep it from students.")


def main() -> None:
    try:
        app()
    except (CourseError, OSError) as error:
        print(f"optcourse: {error}", file=sys.stderr)
        sys.exit(1)
