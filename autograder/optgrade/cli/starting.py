"""The commands that make a course, or open it: init, demo and lab."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Typer

from optgrade.course import given
from optgrade.course.folder import Course, first_free
from optgrade.course.settings import Settings

from .grading import grade_class
from .publishing import release_assignment
from .reporting import write_pages
from .terminal import near, say

commands = Typer()


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: Context) -> None:
    """Open the course in JupyterLab, with Formgrader. Other options go to JupyterLab."""
    course = Course.find()
    Settings.of(course)  # Formgrader has no place to show a mistake in them.
    os.chdir(course.root.parent)
    (course.root.parent / "my-work").mkdir(exist_ok=True)
    # nbgrader's extensions look for their settings on Jupyter's path, and so find the course's.
    config_path = [str(course.root), os.getenv("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config_path))
    given.require_free_names(course.files, given.course_wide(course))  # One could break JupyterLab itself.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(course.files), os.getenv("PYTHONPATH")]))
    command = [sys.executable, "-m", "jupyterlab"]
    if (course.lectures / "00-start.ipynb").exists():
        command.append("--LabApp.default_url=/lab/tree/lectures/00-start.ipynb")
    os.execv(sys.executable, [*command, *context.args])


@commands.command()
def demo(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="Default: optcourse-demo.")] = None,
) -> None:
    """Make a fresh course with a synthetic class, then release, grade and write feedback."""
    from optgrade.publishing.demo import ASSIGNMENT, enrol
    from optgrade.publishing.setting_up import init

    if folder is None:
        folder = Path("optcourse-demo")
        if folder.exists():
            folder = first_free(lambda k: Path(f"optcourse-demo-{k + 1}"))
    course = init(folder)
    release_assignment(course, ASSIGNMENT)
    enrol(course)
    grade_class(course, ASSIGNMENT)
    write_pages(course, ASSIGNMENT)
    say(f"The students are synthetic. To mark them, run `optcourse lab` in {near(course.root.parent)}.")


@commands.command()
def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a course folder of your own, with the lectures and the assignments."""
    from optgrade.publishing.setting_up import init

    init(folder)
    say(f"Made a course in {folder}. Go there, and run `optcourse release hw1` or `optcourse lab`.")
