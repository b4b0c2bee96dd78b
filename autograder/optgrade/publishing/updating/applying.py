"""Write an update into a course. If that is stopped at any point, running it again finishes it."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from optgrade.course.digests import digest
from optgrade.course.folder import Course, CourseError, first_free, private_folder, write_whole
from optgrade.course.lock import exclusively

from ..starter import EXERCISES
from .base import Arrival, as_text
from .changes import Action, Update
from .holding import released_in
from .planning import read_own


def offers_folder(course: Course) -> Path:
    return course.root / "from-starter"


def offer_path(course: Course, name: str) -> Path:
    """Where the starter's version of a file in conflict goes. With `source`, it would look like a course."""
    return offers_folder(course) / name.removeprefix("assignments/").removeprefix("source/")


def new_offers(course: Course, update: Update) -> list[str]:
    """A copy that the instructor may be working in is replaced only by a newer one."""
    return [
        name
        for name in update.having(Action.CONFLICT)
        if name in update.starter
        and not (
            offer_path(course, name).exists()
            and update.base.offered.get(name) == digest([update.starter[name]])
        )
    ]


def apply(course: Course, update: Update) -> Path | None:
    """Return the folder that has a copy of whatever was replaced or removed, if anything was."""
    with exclusively(course):
        base, coming, top = update.base, update.coming(), course.root.parent
        if (read_own(course, {*base.texts, *update.starter}), released_in(course)) != (
            update.own,
            update.released,
        ):
            raise CourseError("The course has changed meanwhile, so nothing was written. Run this again.")
        offers = {offer_path(course, name): update.starter[name] for name in new_offers(course, update)}
        writes = {top / name: coming[name] for name in sorted(coming, key=lambda name: _turn(update, name))}
        backup = _back_up(course, [path for path in (*offers, *writes) if path.is_file()])

        _advance(update, update.settled)
        for name, content in coming.items():
            if content is not None:
                base.arriving[name] = Arrival(digest([content]), as_text(update.starter[name]))
        base.save(course)
        for path, content in (offers | writes).items():
            _write(path, content)
        _settle_offers(course, update)
        _advance(update, set(coming))
        base.arriving = {}
        base.save(course)
    return backup


def _turn(update: Update, name: str) -> tuple[bool, bool, bool]:
    """New helpers come before what imports them, notebooks after their exercises, and removals last."""
    action = update.changes[name].action
    return action == Action.REMOVE, not name.startswith(EXERCISES), action != Action.ADD


def _back_up(course: Course, paths: list[Path]) -> Path | None:
    if not paths:
        return None
    folder = private_folder(first_free(lambda k: course.root / ".backups" / f"update-{k}"))
    for path in paths:
        copy = folder / path.relative_to(course.root.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, copy)
    return folder


def _write(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
    elif path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
        write_whole(path, content, mode | stat.S_IWUSR)
        path.chmod(mode)
    else:
        write_whole(path, content)


def _advance(update: Update, names: set[str]) -> None:
    for name in names:
        if name in update.starter:
            update.base.texts[name] = as_text(update.starter[name])
        else:
            update.base.texts.pop(name, None)


def _settle_offers(course: Course, update: Update) -> None:
    """Take away the copies whose conflicts are over, unless they have been worked in."""
    conflicts = [name for name in update.having(Action.CONFLICT) if name in update.starter]
    for name, given in update.base.offered.items():
        path = offer_path(course, name)
        if name not in conflicts and path.is_file() and digest([path.read_bytes()]) == given:
            path.unlink()
            with suppress(OSError):
                os.removedirs(path.parent)
    update.base.offered = {name: digest([update.starter[name]]) for name in conflicts}
