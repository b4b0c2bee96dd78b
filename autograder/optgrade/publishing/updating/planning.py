"""Decide what an update does to each file. Nothing in the course is written here."""

from collections.abc import Collection, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from optgrade.course.folder import Course, CourseError

from .. import starter as packaged
from ..starter import Files
from . import earlier
from .base import Base
from .changes import Action, Change, Update, notebook_file
from .comparing import essence
from .holding import hold_dependants, hold_released, released_in
from .merging import Conflict, merge
from .trial import Trial


def plan(course: Course, starter: Files, keep: Collection[str] = (), take: Collection[str] = ()) -> Update:
    """For the files in `keep` the instructor's version is final, and for those in `take` the starter's."""
    if course.root.parent == packaged.folder():
        raise CourseError("This folder is the starter itself. Make a course with `optcourse init DIR`.")
    if course.root.name != "assignments":
        raise CourseError(f"To be updated, {course.root} must be called assignments.")
    for name in (*keep, *take):
        if name not in starter:
            raise CourseError(f"The starter has no file {name}.")
        if name in keep and name in take:
            raise CourseError(f"Choose --keep or --take for {name}, not both.")

    base = Base.recorded_in(course)
    if base is None:
        candidates = [*earlier.starters(), starter]
        present = read_own(course, {name for candidate in candidates for name in candidate})
        base = Base.of_files(earlier.likeliest_base(present, candidates))
    base.move_on_to(starter)
    update = Update(base, read_own(course, {*base.texts, *starter}), starter, released_in(course))

    old = base.files()
    for name in sorted({*old, *starter}):
        if name in keep:
            update.settled.add(name)
        else:
            _decide(course, update, name, old.get(name), name in take)
    hold_released(course, update)
    hold_dependants(update, take)
    if any(not name.startswith(packaged.LECTURES) for name in update.coming()):
        with TemporaryDirectory(prefix="optcourse-") as folder:
            Trial(course, update, Path(folder).resolve()).hold_what_fails(take)
    return update


def read_own(course: Course, names: Iterable[str]) -> Files:
    """Read these files, and the instructor's own exercises and assignments, which may depend on them."""
    top = course.root.parent
    code = (path.relative_to(top).as_posix() for path in course.exercises.rglob("*.py"))
    wanted = {*names, *code, *map(notebook_file, course.assignments())}
    return {name: (top / name).read_bytes() for name in sorted(wanted) if (top / name).is_file()}


def _decide(course: Course, update: Update, name: str, base: bytes | None, take: bool) -> None:
    own, new = update.own.get(name), update.starter.get(name)
    was, theirs, ours = (essence(name, content) for content in (base, own, new))
    if theirs == ours:
        update.settled.add(name)
    elif not take and (ours == was or (own is None and base is not None)):
        return  # The starter has nothing new, or the instructor has deleted the file.
    elif new is None and theirs != was:
        update.settled.add(name)  # The starter has dropped it, so the edited file is now their own.
    elif _is_in_the_way(course, name):
        update.changes[name] = Change(Action.CONFLICT, reason="a link, or something else, is in its place")
    elif own is None:
        update.changes[name] = Change(Action.ADD, new)
    elif new is None:
        update.changes[name] = Change(Action.REMOVE)
    elif take or theirs == was:
        update.changes[name] = Change(Action.REPLACE, new)
    elif base is None:
        update.changes[name] = Change(Action.CONFLICT, reason="the starter has a new file of this name")
    else:
        try:
            merged = merge(name, base, own, new)
        except Conflict:
            update.changes[name] = Change(Action.CONFLICT, reason="your edits and the starter's overlap")
            return
        if essence(name, merged) == theirs:
            update.settled.add(name)
        else:
            update.changes[name] = Change(Action.MERGE, merged)


def _is_in_the_way(course: Course, name: str) -> bool:
    path = course.root.parent / name
    return path.is_symlink() or path.is_dir() or any(folder.is_file() for folder in path.parents)
