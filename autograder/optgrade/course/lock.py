"""One process at a time may take work in, or grade it."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from .folder import Course, CourseError

_held: set[Course] = set()


@contextmanager
def exclusively(course: Course) -> Iterator[None]:
    """The system drops this lock when its process ends, however it ends. Its holder may take it again."""
    if course in _held:
        yield
        return
    with (course.root / ".grading.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CourseError(
                "Another `optcourse grade` is running on this course. Wait for it to end."
            ) from None
        _held.add(course)
        try:
            yield
        finally:
            _held.remove(course)
