"""An update, in words and as differences."""

from collections.abc import Iterator
from difflib import unified_diff
from textwrap import wrap

from optgrade.course.folder import Course

from .applying import offer_path
from .changes import Action, Update
from .comparing import readable

_HEADINGS = {
    Action.ADD: "To add",
    Action.REPLACE: "To replace with the starter's",
    Action.MERGE: "To merge, keeping your edits",
    Action.REMOVE: "To remove, as the starter has",
}


def summary(course: Course, update: Update) -> Iterator[str]:
    for action, heading in _HEADINGS.items():
        if names := update.having(action):
            yield f"{heading}:"
            yield from _by_folder(names)
    held = update.having(Action.HOLD)
    for reason in sorted({update.changes[name].reason for name in held}):
        yield f"Held back, because {reason}:"
        yield from _by_folder([name for name in held if update.changes[name].reason == reason])
    if conflicts := update.having(Action.CONFLICT):
        yield "In conflict, so yours stays as it is:"
        for name in conflicts:
            yield f"  {name}: {update.changes[name].reason}."
            if name in update.starter:
                yield f"    The starter's goes to {offer_path(course, name).relative_to(course.root.parent)}"
        yield "To end a conflict, run `optcourse update --keep FILE`, or `--take FILE` for the starter's."


def _by_folder(names: list[str]) -> Iterator[str]:
    folders: dict[str, list[str]] = {}
    for name in names:
        folder, _, file = name.rpartition("/")
        folders.setdefault(folder, []).append(file)
    for folder, files in folders.items():
        line = f"{folder}/{files[0]}" if len(files) == 1 else f"{folder}/: {', '.join(files)}"
        yield from wrap(line, 100, initial_indent="  ", subsequent_indent="      ", break_on_hyphens=False)


def differences(update: Update) -> Iterator[str]:
    """For a file that stays, show what the starter has changed, so that it can be copied by hand."""
    base = update.base.files()
    for name, change in sorted(update.changes.items()):
        if change.is_coming:
            before, after, labels = update.own.get(name), change.content, ("yours", "updated")
        else:
            before, after = base.get(name), update.starter.get(name)
            labels = ("the earlier starter", "the starter; not applied")
        old, new = (readable(name, content or b"").splitlines() for content in (before, after))
        yield from unified_diff(old, new, f"{name} ({labels[0]})", f"{name} ({labels[1]})", lineterm="")
