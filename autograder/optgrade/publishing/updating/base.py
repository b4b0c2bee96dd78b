"""The record of what a course last took from the starter, which is the base of the next merge."""

import json
import re
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from optgrade.course import stored
from optgrade.course.digests import digest
from optgrade.course.folder import Course, CourseError, write_whole

from ..starter import PARTS, Files

_FORMAT = 1


@dataclass
class Arrival:
    """A file that an update is about to write. Once it has the digest `written`, its base is `text`."""

    written: str
    text: str


@dataclass
class Base:
    """`texts` has each file's base. A file that is held back, or in conflict, keeps its older one.

    `starters` are digests of the starters that the course has seen, the newest last, and `version` is that
    one's release. `offered` has the digest of each file that was put in from-starter.
    """

    texts: dict[str, str]
    format: int = _FORMAT
    version: str = "0"
    starters: list[str] = field(default_factory=list)
    offered: dict[str, str] = field(default_factory=dict)
    arriving: dict[str, Arrival] = field(default_factory=dict)

    @classmethod
    def of_files(cls, files: Files) -> "Base":
        return cls({name: as_text(content) for name, content in files.items()})

    @classmethod
    def recorded_in(cls, course: Course) -> "Base | None":
        if not path_in(course).exists():
            return None
        try:
            text = path_in(course).read_text(encoding="utf-8-sig")
            if json.loads(text)["format"] > _FORMAT:
                raise CourseError(f"A newer optcourse wrote {path_in(course)}. Install that one.")
            base = stored.from_json(cls, text)
            if not all(_is_in_a_course(name) for name in (*base.files(), *base.offered, *base.arriving)):
                raise ValueError
            base._finish_arrivals(course)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise CourseError(f"{path_in(course)} is damaged. Restore it from git or a backup.") from None
        return base

    def _finish_arrivals(self, course: Course) -> None:
        """An update was stopped. What it had written must not be merged a second time."""
        for name, arrival in self.arriving.items():
            path = course.root.parent / name
            if path.is_file() and digest([path.read_bytes()]) == arrival.written:
                self.texts[name] = arrival.text
        self.arriving = {}

    def files(self) -> Files:
        return {name: text.encode(errors="surrogateescape") for name, text in self.texts.items()}

    def move_on_to(self, starter: Files) -> None:
        """A co-instructor's older optcourse would otherwise undo the last update."""
        version = metadata.version("optcourse")
        seen = digest(part for name in sorted(starter) for part in (name, starter[name]))[:16]
        is_same_release = _numbers(version) == _numbers(self.version)
        if _numbers(version) < _numbers(self.version) or (is_same_release and seen in self.starters[:-1]):
            raise CourseError(
                "This course has had a newer starter than this one. Install the newer optcourse."
            )
        self.version = version
        self.starters = [*(other for other in self.starters if other != seen), seen]

    def save(self, course: Course) -> None:
        self.texts = dict(sorted(self.texts.items()))
        content = f"{stored.to_json(self)}\n".encode()
        if not path_in(course).exists() or path_in(course).read_bytes() != content:
            write_whole(path_in(course), content)


def path_in(course: Course) -> Path:
    return course.root / ".starter.json"


def as_text(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def _is_in_a_course(name: str) -> bool:
    return name.startswith(PARTS) and ".." not in name.split("/")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
