"""Give the instructor's code the modules and data that an assignment's notebook has."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from optcourse.checking import write_files
from optgrade.course import given
from optgrade.course.folder import Course


@contextmanager
def as_in_the_notebook(course: Course, hw: str) -> Iterator[None]:
    """Work in a copy of the assignment's files, with the course's own on Python's path.

    In a copy, code that writes a file changes nothing that is handed out or graded with.
    """
    own, common = given.beside(course, hw), given.course_wide(course)
    if not own and not common:
        yield
        return
    names = {name for name in given.module_names([*own, *common]) if not given.is_taken(name)}
    with TemporaryDirectory(prefix="optcourse-") as temporary:
        folders = [Path(temporary, hw), Path(temporary, course.files.name)]
        for folder, entries in zip(folders, (own, common)):
            folder.mkdir()
            write_files(folder, {entry.name: entry.read() for entry in entries})
        # A kernel may hold an older version of a module, and another assignment may have one of its name.
        path_before, modules_before = sys.path.copy(), _forget(names)
        sys.path[:0] = map(str, folders)
        importlib.invalidate_caches()
        try:
            with chdir(folders[0]):
                yield
        finally:
            sys.path[:] = path_before
            _forget(names)
            sys.modules.update(modules_before)


def _forget(names: set[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] in names}
