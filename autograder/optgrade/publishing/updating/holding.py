"""The changes that must wait, as far as reading the files can tell."""

import re
from collections.abc import Collection

from optgrade.course.folder import Course

from ..starter import EXERCISES, LECTURES
from .changes import Action, Change, Update, assignments_in, exercises_in, notebook_file
from .comparing import notebook_of
from .imports import file_of, imported_by, needed_by


def released_in(course: Course) -> list[str]:
    """Any trace of a release counts, since the others may have been lost."""
    root = course.root
    names = {path.stem for path in root.glob(".released/*.ipynb")}
    for pattern in ("release/*", "submitted/*/*", "autograded/*/*"):
        names |= {path.name for path in root.glob(pattern) if path.is_dir()}
    return sorted(names)


def released_exercises(course: Course, update: Update, hw: str) -> list[str]:
    """Grading goes by the notebook as it was released, and the next release by the source."""
    path = course.root / ".released" / f"{hw}.ipynb"
    as_released = path.read_bytes() if path.exists() else None
    return list(exercises_in(as_released) | exercises_in(update.own.get(notebook_file(hw))))


def hold_released(course: Course, update: Update) -> None:
    for hw in reversed(update.released):
        needed = needed_by(map(file_of, released_exercises(course, update, hw)), update.own)
        for name in update.changes.keys() & {*needed, *update.in_assignment(hw)}:
            update.changes[name] = Change(Action.HOLD, reason=f"{hw} is released")


def hold_dependants(update: Update, taken: Collection[str]) -> None:
    """Hold what makes no sense without a change that stays away, and then what needed that."""
    before = None
    while update.coming() != before:
        before = update.coming()
        _hold_statements_with_checks(update, taken)
        _hold_files_with_their_notebook(update)
        _hold_unused_helpers(update)
        _hold_cited_lectures(update)


def _hold_statements_with_checks(update: Update, taken: Collection[str]) -> None:
    """An exercise must not be graded by checks that were written for another statement."""
    base = update.base.files()
    for hw in assignments_in(update.starter):
        notebook = notebook_file(hw)
        if notebook not in update.changes:
            continue
        before = exercises_in(base.get(notebook))
        for exercise, cells in exercises_in(update.starter[notebook]).items():
            checks = file_of(exercise)
            if cells == before.get(exercise) or notebook in taken or checks in taken:
                continue
            if update.stays(checks):
                update.hold([notebook], f"it goes with the new {exercise}.py")
            elif update.stays(notebook) and exercise in before:
                update.hold([checks], f"it goes with the new {hw}.ipynb")


def _hold_files_with_their_notebook(update: Update) -> None:
    result = update.result()
    for hw in assignments_in(update.starter):
        if update.stays(notebook_file(hw)):
            update.hold(update.in_assignment(hw), f"it goes with the new {hw}.ipynb")
        elif notebook_file(hw) not in result:
            for name in update.in_assignment(hw):
                del update.changes[name]


def _hold_unused_helpers(update: Update) -> None:
    """Add no helper that the course would not import, and remove none that it would."""
    result = update.result()
    importers: dict[str, list[str]] = {}
    for name, content in update.starter.items():
        for helper in imported_by(name, content):
            importers.setdefault(helper, []).append(name)
    helpers = {name for name in update.having(Action.ADD) if name in importers and "/_" in name}
    used = needed_by(result.keys() - helpers, result)
    update.hold(used.intersection(update.having(Action.REMOVE)), "an exercise imports it")
    for helper in helpers - used:
        waiting = [update.changes[name] for name in importers[helper] if update.stays(name)]
        if not waiting:  # The instructor has deleted what imports it.
            del update.changes[helper]
        elif waiting[0].action == Action.HOLD:
            update.hold([helper], waiting[0].reason)
        else:
            update.hold([helper], "only the starter's version of a file in conflict imports it")


def _hold_cited_lectures(update: Update) -> None:
    """A hint names a lecture and a section, so that heading has to stay."""
    code = [content for name, content in update.result().items() if name.startswith(EXERCISES)]
    for name, content in update.coming().items():
        if name.startswith(LECTURES) and name in update.own:
            for heading in sorted(_headings(name, update.own[name]) - _headings(name, content or b"")):
                quoted = re.compile(rb"""["']%b["']""" % re.escape(heading.encode()))
                if any(map(quoted.search, code)):
                    update.hold([name], f"a hint cites its section “{heading}”")


def _headings(name: str, content: bytes) -> set[str]:
    notebook = notebook_of(name, content) or {"cells": []}
    text = "\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    return set(re.findall(r"^#+ (.*?)[ \t]*$", text, re.MULTILINE))
