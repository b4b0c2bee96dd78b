"""The `optcourse` command. Each command imports what it needs, so that none waits for the others."""

import sys

import typer

from optgrade.course.folder import CourseError

from . import grading, marking, publishing, reporting, starting

app = typer.Typer(
    help="A course on optimization for machine learning. Run these anywhere inside a course folder.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for group in (starting, publishing, grading, marking, reporting):
    app.registered_commands += group.commands.registered_commands


def main() -> None:
    try:
        app()
    except (CourseError, OSError) as error:
        print(f"optcourse: {error}", file=sys.stderr)
        sys.exit(1)
