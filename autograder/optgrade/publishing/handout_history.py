"""What a course has handed out before, so that start.py can tell an older file from a student's work."""

import json
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from optgrade.course import stored
from optgrade.course.archive import Unreadable, in_zip
from optgrade.course.folder import Course, CourseError, write_whole

from .handout_update.contents import digest
from .handout_update.manifest import WORK

# The starter lectures that went out in handouts without a manifest. Those students' folders have no record.
_STARTER_LECTURES = Path(__file__).parent / "templates" / "handout-lectures.json"
_FILE = ".handouts.json"


@dataclass
class HandoutHistory:
    """`course` tells this course's handouts from another's. `digests` has every version of each path.

    It `is_complete` if it was begun before the course's first release, so that no handout is missing from it.
    """

    course: str
    digests: dict[str, list[str]] = field(default_factory=dict)
    is_complete: bool = False

    @classmethod
    def of(cls, course: Course) -> "HandoutHistory":
        path = course.root / _FILE
        if not path.exists():
            return cls(secrets.token_hex(8), json.loads(_STARTER_LECTURES.read_bytes()))
        try:
            return stored.from_json(cls, path.read_text(encoding="utf-8"))
        except (ValueError, TypeError, AttributeError):
            raise CourseError(f"{path} is damaged. Restore it from a backup, or delete it.") from None

    @classmethod
    def begin(cls, course: Course) -> None:
        if not (course.root / _FILE).exists() and not (course.root / "release").exists():
            cls(secrets.token_hex(8), is_complete=True).save(course)

    def nobody_has(self, name: str) -> bool:
        return self.is_complete and name not in self.digests

    def add(self, name: str, content: bytes) -> None:
        self.digests[name] = sorted({*self.digests.get(name, []), digest(name, content)})

    def add_zip(self, path: Path) -> None:
        """A zip without a manifest is the only trace of what its students were given."""
        try:
            for entry in in_zip(path):
                if entry.name.startswith(WORK):
                    self.add(entry.name, entry.read())
        except Unreadable:
            return

    def save(self, course: Course) -> None:
        write_whole(course.root / _FILE, stored.to_json(self).encode())
