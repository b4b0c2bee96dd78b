"""The files of every version, each set in a folder that is named for its content and never changed."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from optgrade.course.archive import Entry, Unreadable, fingerprint, in_folder
from optgrade.course.digests import digest
from optgrade.course.folder import Course, private_folder

from .submission import RECEIPTS, TIMESTAMP, work_in
from .versions import Origin, Version


def describe(entries: list[Entry], origin: Origin) -> Version:
    """Make the record of these files. Its number is given when it joins a history."""
    receipts = [entry for entry in entries if entry.name in RECEIPTS]
    work = work_in(entries)
    # A file too large to read still differs from another such by its size.
    files = digest([work, fingerprint(receipts), *(str(entry.size) for entry in entries)])
    stamp = next((_stamp(entry) for entry in receipts if entry.name == TIMESTAMP), None)
    dated = max((entry.modified for entry in entries), default=0.0)
    return Version(0, work, files, origin, stamp, dated, received=time.time())


def _stamp(entry: Entry) -> str:
    try:
        return entry.read()[:200].decode("utf-8-sig", errors="replace")
    except Unreadable:
        return ""


def copy_files(entries: list[Entry], folder: Path) -> None:
    for entry in entries:
        (folder / entry.name).parent.mkdir(parents=True, exist_ok=True)
        entry.copy_to(folder / entry.name)


class Store:
    def __init__(self, course: Course, hw: str) -> None:
        self.home = course.root / ".versions"
        self.folder = self.home / hw

    def path(self, version: Version) -> Path:
        return self.folder / version.files[:24]

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """An empty folder on the course's own disk, from which a rename is all or nothing."""
        folder = private_folder(self.home) / ".staging"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def keep(self, entries: list[Entry], origin: Origin) -> Version:
        with self.staging() as staging:
            copy_files(entries, staging)
            version = describe(in_folder(staging), origin)
            if not self.path(version).exists():
                self.folder.mkdir(exist_ok=True)
                staging.rename(self.path(version))
        return version

    def put(self, version: Version | None, target: Path) -> None:
        """Make `target` hold a version's files, or remove it. A kill leaves it as it was, gone or whole."""
        with self.staging() as staging:
            if version:
                shutil.copytree(self.path(version), staging / "new")
            if target.exists():
                target.rename(staging / "old")
            if version:
                target.parent.mkdir(parents=True, exist_ok=True)
                (staging / "new").rename(target)
