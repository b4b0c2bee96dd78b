"""The zip that students get: lectures, released assignments and the library. No grader, no solution."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from optgrade.course.archive import in_folder
from optgrade.course.folder import Course, CourseError
from optgrade.course.packing import add_package, add_script, requirements, writing_zip

from . import handout_update
from .handout_history import HandoutHistory
from .handout_update.contents import digest
from .handout_update.manifest import MANIFEST, ORIGINALS, Manifest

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
    work = dict(_work(course, names))
    history = _history(course, names, output)
    # What nobody can have worked in also stands where it is used. start.py knows a folder in use by its
    # lectures, so only the first handout has those there.
    in_place = {
        name
        for name in work
        if history.nobody_has(name) and not (history.digests and name.startswith("lectures/"))
    }
    now = datetime.now(UTC)
    # A folder of its own, so that not even work in the originals is replaced by a later handout's.
    originals = f"{ORIGINALS}/{now:%Y-%m-%d-%H%M%S}"
    with writing_zip(output) as archive:
        add_package(archive, "optcourse", "lib")
        add_package(archive, handout_update.__name__, "lib")
        add_script(archive, _TEMPLATES / "start.py")
        archive.write(_TEMPLATES / "handout-readme.md", "README.md")
        archive.writestr("pyproject.toml", _project())
        program = {name: archive.read(name) for name in archive.namelist()}
        for name, content in work.items():
            if name in in_place:
                archive.writestr(name, content)
            archive.writestr(f"{originals}/{name}", content)
            history.add(name, content)
        digests = {name: digest(name, content) for name, content in (program | work).items()}
        earlier = {name: history.digests[name] for name in work}
        manifest = Manifest(history.course, now.isoformat(timespec="microseconds"), digests, earlier)
        archive.writestr(f"{originals}/{MANIFEST}", json.dumps(asdict(manifest)))
    history.save(course)
    return names


def _work(course: Course, names: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """The files that students work in, by their paths in a student's folder."""
    for entry in in_folder(course.lectures):
        yield f"lectures/{entry.name}", entry.read()
    for hw in names:
        yield _notebook(hw), course.released(hw).read_bytes()
        given = {entry.name for entry in in_folder(course.source(hw).parent)} - {f"{hw}.ipynb"}
        for entry in in_folder(course.root / "release" / hw):
            if entry.name in given:
                yield f"assignments/release/{hw}/{entry.name}", entry.read()


def _notebook(hw: str) -> str:
    return f"assignments/release/{hw}/{hw}.ipynb"


def _history(course: Course, names: Sequence[str], output: Path) -> HandoutHistory:
    history = HandoutHistory.of(course)
    if output.is_file():
        history.add_zip(output)
    for hw in names if not history.is_complete else ():
        for replaced in course.earlier_releases(hw).glob("*.ipynb"):
            history.add(_notebook(hw), replaced.read_bytes())
    return history


def _project() -> str:
    template = (_TEMPLATES / "handout-project.toml").read_text(encoding="utf-8")
    return template.format(
        version=metadata.version("optcourse"),
        library=json.dumps([*requirements(_LIBRARY_NEEDS), *_AS_ON_COLAB]),
        lab=json.dumps(requirements(_LAB_NEEDS)),
    )
