"""The command that hands written answers to their markers, and takes the marks back."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from optgrade.course.folder import Course, CourseError, private_folder

from .arguments import Assignment
from .terminal import near, say

commands = Typer()


@commands.command()
def mark(
    hw: Assignment,
    more: Annotated[list[Path] | None, Argument(metavar="[FILE]...", help="More files for --load.")] = None,
    markers: Annotated[
        str | None, Option(metavar="A,B", help="Who marks. By default, those of last time, or one marker.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", file_okay=False, help="The folder for the pages.")
    ] = None,
    load: Annotated[
        list[Path] | None, Option(metavar="FILE...", help="Put the marks that pages saved in the gradebook.")
    ] = None,
    overlap: Annotated[
        int, Option(min=0, metavar="N", help="Give N answers to each question to every marker.")
    ] = 0,
    revisit: Annotated[bool, Option("--revisit", help="Include the answers that are marked.")] = False,
    reassign: Annotated[
        bool, Option("--reassign", help="Share the unmarked answers evenly, whoever has them now.")
    ] = False,
    prefer: Annotated[
        str, Option(metavar="WHO", help="Settle conflicts for this marker, or source, or formgrader.")
    ] = "",
) -> None:
    """Write a page on which each marker marks written answers, or load the marks that they saved."""
    from optgrade.records.marking.marking import Marking
    from optgrade.records.marking.sharing import name_team, share

    from . import findings

    if more and not load:
        raise CourseError(f"To load {more[0]}, put --load before it. Markers are named as --markers a,b.")
    wants_pages = bool(
        markers is not None or output or overlap or revisit or reassign or not (load or prefer)
    )
    course, pages, shares = Course.find(), {}, None
    with Marking.open(course, hw) as marking:
        loaded = [marking.load(path) for path in dict.fromkeys([*(load or []), *(more or [])])]
        marking.enter(prefer)
        if wants_pages:
            from optgrade.reports import marking_page

            if not any(result.standing.marks for result in marking.results.values()):
                raise CourseError(f"Nothing is graded yet. Run `optcourse grade {hw}` first.")
            name_team(marking.record, markers)
            shares = share(marking, overlap, revisit, reassign)
            folder = output or course.root / "marking" / hw
            if not folder.exists():  # The pages hold students' work and the model answers.
                private_folder(folder)
            for marker, keys in shares.pages.items():
                pages[marker] = marking_page.write(marking, marker, keys, revisit, folder)

    for file in loaded:
        say(f"{file.path}: {findings.count(file.marks, 'answer')} marked by {file.marker}.")
        if file.outdated:
            say(f"  For {file.outdated} of them, a newer file's mark stays.")
    if shares:
        for marker, keys in shares.pages.items():
            say(f"{near(pages[marker])}: {findings.count(len(keys), 'answer')} for {marker}.")
        for marker, kept in shares.kept.items():
            say(f"{marker} still has {findings.count(kept, 'answer')}. To share those out, add --reassign.")
        if any(shares.pages.values()):
            say(f"Each marker opens their page and saves a file. Then: optcourse mark {hw} --load FILE...")
    findings.tell(marking)
