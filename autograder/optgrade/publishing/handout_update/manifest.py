"""What a handout holds, and reading one from its zip or from the folder that it was unzipped into."""

import json
import re
import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path

from .contents import digest

ORIGINALS = "originals"
MANIFEST = "handout.json"
WORK = ("lectures/", "assignments/")
DAMAGE = (OSError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error)

_LEAVES_THE_FOLDER = re.compile(r"^[/\\]|^\w:|(^|[/\\])\.\.([/\\]|$)")


@dataclass
class Manifest:
    """`made` is a time in UTC, which sorts as text.

    `files` maps each path in the student's folder to its digest, and `earlier` to its older digests.
    """

    course: str
    made: str
    files: dict[str, str]
    earlier: dict[str, list[str]]


@dataclass
class Handout:
    root: Path | zipfile.Path
    originals: Path | zipfile.Path
    manifest: Manifest

    def place(self, name: str) -> Path | zipfile.Path:
        return (self.originals if name.startswith(WORK) else self.root) / name

    def read(self, name: str) -> bytes | None:
        """Return a file as it was handed out, or None if it has since been changed or lost."""
        try:
            content = self.place(name).read_bytes()
        except DAMAGE:
            return None
        return content if digest(name, content) == self.manifest.files[name] else None


def handouts_in(root: Path | zipfile.Path) -> list[Handout]:
    """A folder has one for each zip that was unzipped into it."""
    try:
        dated: list[Path | zipfile.Path] = list((root / ORIGINALS).iterdir())
    except (OSError, ValueError):
        return []
    return [Handout(root, folder, manifest) for folder in dated if (manifest := _manifest(folder))]


def _manifest(folder: Path | zipfile.Path) -> Manifest | None:
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
        manifest = Manifest(*(stored[field.name] for field in fields(Manifest)))
    except (*DAMAGE, ValueError, TypeError):
        return None
    return None if any(map(_LEAVES_THE_FOLDER.search, manifest.files)) else manifest
