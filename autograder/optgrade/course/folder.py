"""A course folder: where things are in it, and its secret seed."""

import os
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path


class CourseError(Exception):
    """Something that the instructor can mend. The command line prints it without a traceback."""


@dataclass(frozen=True)
class Course:
    """`root` is nbgrader's course root, the folder `assignments`."""

    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        here = (start or Path.cwd()).resolve()
        for folder in (here, *here.parents):
            for root in (folder, folder / "assignments"):
                if (root / "source").is_dir() and (root / "exercises").is_dir():
                    return cls(root)
        raise CourseError(
            f"{here} is not inside a course. Make one with `optcourse init DIR`, and go into it."
        )

    @property
    def lectures(self) -> Path:
        return self.root.parent / "lectures"

    @property
    def exercises(self) -> Path:
        return self.root / "exercises"

    def assignments(self) -> list[str]:
        return sorted(
            path.name for path in (self.root / "source").iterdir() if (path / f"{path.name}.ipynb").is_file()
        )

    def source(self, hw: str) -> Path:
        if hw not in self.assignments():
            raise CourseError(
                f"There is no assignment {hw!r}. This course has {', '.join(self.assignments())}."
            )
        return self.root / "source" / hw / f"{hw}.ipynb"

    def released(self, hw: str) -> Path:
        """The notebook as it was released. The copy in release/ may have been opened and worked in since."""
        for path in (self.as_released(hw), self.root / "release" / hw / self.source(hw).name):
            if path.is_file():
                return path
        raise CourseError(f"{hw} has not been released. Run `optcourse release {hw}` first.")

    def as_released(self, hw: str) -> Path:
        return self.root / ".released" / self.source(hw).name

    def folder(self, step: str, student: str, hw: str) -> Path:
        return self.root / step / student / hw

    def students(self, step: str, hw: str) -> list[str]:
        return sorted(path.parent.name for path in (self.root / step).glob(f"*/{hw}") if path.is_dir())

    def seed(self) -> str:
        """Return the secret that the hidden cases are drawn from, making it on first use."""
        path = self.root / "secret_seed.txt"
        if not path.exists():
            write_whole(path, secrets.token_hex(16).encode() + b"\n", mode=0o600)
        if not re.fullmatch(r"\S{8,}", seed := path.read_text(encoding="utf-8-sig").strip()):
            raise CourseError(f"{path} is damaged. Restore it, or delete it to draw new hidden cases.")
        return seed


def write_whole(path: Path, content: bytes, mode: int = 0o644) -> None:
    """Write a file so that a reader, or a run that is killed, sees all of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    partial.touch(mode)
    partial.write_bytes(content)
    partial.replace(path)


def first_free(numbered: Callable[[int], Path]) -> Path:
    """Return the first of numbered(1), numbered(2), ... that does not exist."""
    return next(path for path in map(numbered, count(1)) if not path.exists())
