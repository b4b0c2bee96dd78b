"""The settings in a course's nbgrader_config.py that we must follow too."""

from functools import cache
from pathlib import Path

from .folder import Course, CourseError


def gradebook_path(course: Course) -> Path:
    url = _option(course, "CourseDirectory", "db_url")
    if url is None:
        return course.root / "gradebook.db"
    scheme, _, path = url.partition(":///")
    if scheme.split("+")[0] != "sqlite" or not path:
        raise CourseError(
            "optcourse keeps scores in SQLite, but db_url in nbgrader_config.py names another kind of "
            "database. Remove that line, or write it as sqlite:///PATH."
        )
    return course.root / path.partition("?")[0]


def exchange_zone(course: Course) -> str | None:
    """The time zone in which the exchange stamps submissions, if the course names one."""
    return _option(course, "Exchange", "timezone")


def _option(course: Course, section: str, name: str) -> str | None:
    path = course.root / "nbgrader_config.py"
    return _read(path, path.read_bytes(), section, name) if path.exists() else None


@cache
def _read(path: Path, content: bytes, section: str, name: str) -> str | None:
    if name.encode() not in content:  # Running the file imports nbgrader, which takes seconds.
        return None
    from traitlets.config.loader import PyFileConfigLoader

    return PyFileConfigLoader(path.name, str(path.parent)).load_config()[section].get(name)
