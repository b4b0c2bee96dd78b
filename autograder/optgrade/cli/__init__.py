"""The `optcourse` command. Each command imports what it needs, so that none waits for the others."""

import sys
from typing import Annotated

import typer

from optgrade.course.folder import CourseError

from . import grading, marking, people, publishing, reporting, starting, term

app = typer.Typer(
    help="A course on optimization for machine learning. Run these anywhere inside a course folder.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for group in (starting, publishing, people, grading, marking, reporting, term):
    app.registered_commands += group.commands.registered_commands


def _show_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print(f"optcourse {metadata.version('optcourse')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Typer takes the options that come before a command from this function's signature."""


def main() -> None:
    try:
        app()
    except (CourseError, OSError) as error:
        print(f"optcourse: {error}", file=sys.stderr)
        sys.exit(1)
