"""Find the handouts around a student's folder, and the student's folder around a new handout."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from .manifest import DAMAGE, Handout, handouts_in
from .received import Received


def handouts_for(home: Path, open_zips: ExitStack) -> Iterator[Handout]:
    """Take any that was put into the folder. Of those unzipped beside it, take only the same course's."""
    yield from handouts_in(home)
    for path in _children(home):
        yield from _zipped(path, open_zips) if path.suffix.lower() == ".zip" else handouts_in(path)
    course = Received.of(home).course
    for folder in _beside(home):
        yield from (handout for handout in handouts_in(folder) if handout.manifest.course == course)


def _zipped(path: Path, open_zips: ExitStack) -> list[Handout]:
    try:
        root = zipfile.Path(open_zips.enter_context(zipfile.ZipFile(path)))
    except DAMAGE:
        print(f"{path.name} cannot be read. If it is a handout, download it again.")
        return []
    # One that was unzipped and zipped again has a folder around it.
    return [handout for folder in (root, *root.iterdir()) for handout in handouts_in(folder)]


def is_in_use(folder: Path) -> bool:
    """Tell a student's folder from a handout that is only unzipped, and from an instructor's course."""
    try:
        return all((folder / name).exists() for name in ("start.py", "lib/optcourse", "lectures"))
    except OSError:
        return False


def folders_in_use_beside(new: Path) -> list[Path]:
    """List those that may be this course's, the one last worked in first."""
    courses = {"", *(handout.manifest.course for handout in handouts_in(new))}
    found = [folder for folder in _beside(new) if is_in_use(folder) and Received.of(folder).course in courses]
    return sorted(found, key=_last_worked_in, reverse=True)


def _last_worked_in(folder: Path) -> float:
    notebooks = [*folder.glob("lectures/*.ipynb"), *folder.glob("assignments/release/*/*.ipynb")]
    return max((path.lstat().st_mtime for path in notebooks), default=0.0)


def _beside(folder: Path) -> list[Path]:
    """A handout brings code, so another user's folder on a shared computer is left out."""
    owner = folder.stat().st_uid
    return [path for path in _children(folder.parent) if path != folder and _owner(path) == owner]


def _owner(path: Path) -> int | None:
    try:
        return path.stat().st_uid
    except OSError:
        return None


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError:
        return []
