"""Read the files of a folder or a zip, within limits."""

import io
import os
import re
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from .digests import digest
from .folder import CourseError

MAX_FILE = 100 * 2**20
MAX_ARCHIVE = 10 * 2**30
MAX_ENTRIES = 50_000
MAX_FOLDERS = 20

_DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


class Unreadable(Exception):
    """A submission cannot be graded. The message gives the cause."""


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    size: int
    modified: float
    _open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        if self.size > MAX_FILE:
            raise Unreadable(f"it is {self.size / 2**20:.0f} MB, over the limit of {MAX_FILE // 2**20} MB")
        try:
            with self._open() as stream:
                return stream.read(self.size)
        except _DAMAGE as error:
            raise Unreadable(f"it cannot be read ({error})") from None

    def copy_to(self, path: Path) -> None:
        try:
            with self._open() as stream, path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        except _DAMAGE as error:
            raise CourseError(f"{self.name} cannot be copied ({error}). Download it again.") from None
        os.utime(path, (self.modified, self.modified))

    def loaded(self) -> "Entry":
        """Return a copy that carries its bytes, to send to another machine."""
        try:
            return replace(self, _open=partial(io.BytesIO, self.read()))
        except Unreadable:
            return self


def safe_name(name: str) -> str:
    """Make any text the name of one file or folder, on any system, free of nbgrader's wildcards."""
    name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|\[\]\ud800-\udfff]', "_", name).strip(" .") or "_"
    if len(name.encode()) > 120:
        name = f"{name[:20]}-{zlib.crc32(name.encode()):08x}-{name[-12:]}"
    return name


def _is_litter(part: str) -> bool:
    return (part.startswith(".") and part not in (".", "..")) or part.lower() in _LITTER


def one_file(path: Path, name: str) -> Entry:
    status = path.stat()
    return Entry(name, status.st_size, status.st_mtime, partial(io.FileIO, path))


def in_folder(folder: Path) -> list[Entry]:
    """List a folder's files. Links are left out: one could point at the solutions."""
    entries = []
    for parent, folders, files in os.walk(folder):
        deep = len(Path(parent).relative_to(folder).parts) >= MAX_FOLDERS
        folders[:] = sorted(name for name in folders if not _is_litter(name) and not deep)
        for path in (Path(parent, name) for name in sorted(files) if not _is_litter(name)):
            if path.is_file() and not path.is_symlink():
                entries.append(one_file(path, path.relative_to(folder).as_posix()))
        if len(entries) > MAX_ENTRIES:
            raise CourseError(f"{folder} holds more than {MAX_ENTRIES:,} files.")
    return entries


def in_zip(source: Path | bytes, limit: int = MAX_ARCHIVE) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise Unreadable(f"it is not a readable zip ({error})") from None
    members = archive.infolist()
    if len(members) > MAX_ENTRIES or sum(member.file_size for member in members) > limit:
        raise Unreadable(f"it unpacks to more than {limit // 2**20:,} MB or {MAX_ENTRIES:,} files")

    entries = []
    for member in members:
        name = member.filename.replace("\\", "/")
        if not name.endswith("/") and not any(map(_is_litter, name.split("/"))):
            stamp = time.mktime((*member.date_time, 0, 0, -1))
            entries.append(Entry(name, member.file_size, stamp, partial(archive.open, member)))
    return entries


def fingerprint(entries: Sequence[Entry]) -> str:
    def content(entry: Entry) -> bytes | str:
        try:
            return entry.read()
        except Unreadable as cause:
            return str(cause)

    return digest(part for entry in entries for part in (entry.name, content(entry)))
