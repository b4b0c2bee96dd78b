"""Find the files that an instructor gives with the course."""

import errno
import os
import sys
from pathlib import Path


def course_file(name: str | os.PathLike[str]) -> Path:
    """Return the path of a file that came with the course, such as `course_file("data/prices.csv")`.

    `name` is its path from the folder `course-files`, or from the notebook's folder. Those files lie
    elsewhere on a hub and in grading, but always on Python's path.
    """
    for folder in (os.curdir, *sys.path):
        if os.path.exists(path := Path(folder, name)):
            return path.resolve()
    advice = "Not beside the notebook, nor in course-files. Run `python start.py` with the newest handout"
    raise FileNotFoundError(errno.ENOENT, advice, os.fspath(name))
