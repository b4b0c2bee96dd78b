"""The zip that students get: lectures, released assignments and the library. No grader, no solution."""

import json
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from optgrade.course.archive import in_folder
from optgrade.course.folder import Course, CourseError
from optgrade.course.packing import add_package, add_script, requirements, writing_zip

_TEMPLATES = Path(__file__).parent / "templates"
_LIBRARY_NEEDS = ("contourpy", "matplotlib", "numpy", "pillow", "scikit-learn", "scipy", "threadpoolctl")
# Colab has these loaded already, and its widgets stop working if they are upgraded.
_AS_ON_COLAB = ["ipywidgets>=7.7,<9", "psutil>=5.9,<8"]
_LAB_NEEDS = ("ipywidgets", "jupyterlab")


def write(course: Course, assignments: Sequence[str], output: Path) -> list[str]:
    """Pack these assignments or, if none is named, all that are released. Return their names."""
    names = list(assignments) or [
        hw for hw in course.assignments() if (course.root / "release" / hw).is_dir()
    ]
    if not course.lectures.is_dir():
        raise CourseError(f"The course has no folder {course.lectures}.")
    with writing_zip(output) as archive:
        for entry in in_folder(course.lectures):
            archive.writestr(f"lectures/{entry.name}", entry.read())
        for hw in names:
            archive.write(course.released(hw), f"assignments/release/{hw}/{hw}.ipynb")
            given = {entry.name for entry in in_folder(course.source(hw).parent)} - {f"{hw}.ipynb"}
            for entry in in_folder(course.root / "release" / hw):
                if entry.name in given:
                    archive.writestr(f"assignments/release/{hw}/{entry.name}", entry.read())
        add_package(archive, "optcourse", "lib")
        add_script(archive, _TEMPLATES / "start.py")
        archive.write(_TEMPLATES / "handout-readme.md", "README.md")
        archive.writestr("pyproject.toml", _project())
    return names


def _project() -> str:
    template = (_TEMPLATES / "handout-project.toml").read_text(encoding="utf-8")
    return template.format(
        version=metadata.version("optcourse"),
        library=json.dumps([*requirements(_LIBRARY_NEEDS), *_AS_ON_COLAB]),
        lab=json.dumps(requirements(_LAB_NEEDS)),
    )
