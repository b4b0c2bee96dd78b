"""Make a course folder from the lectures and assignments that came with the package."""

import shutil
from pathlib import Path

from optgrade.course.folder import Course, CourseError

_PARTS = (
    "lectures",
    "assignments/source",
    "assignments/exercises",
    "assignments/nbgrader_config.py",
    "assignments/course.toml",
)
_PRIVATE = (
    "secret_seed.txt",
    "gradebook.db*",
    ".suites/",
    ".grading.lock",
    "submitted/",
    "autograded/",
    "feedback/",
    "reports/",
    "unmatched/",
    "exchange/",
    "__pycache__/",
)


def init(folder: Path) -> Course:
    here = Path(__file__).parents[1]
    origin = here / "starter" if (here / "starter").is_dir() else here.parents[1]  # Installed, or a checkout.
    if folder.is_file() or (folder / "lectures").exists() or (folder / "assignments").exists():
        raise CourseError(
            f"{folder} is a file, or already has lectures or assignments. Choose another folder."
        )
    for part in _PARTS:
        if (origin / part).is_dir():
            shutil.copytree(origin / part, folder / part, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        else:
            shutil.copyfile(origin / part, folder / part)
    course = Course(folder.resolve() / "assignments")
    (course.root / ".gitignore").write_text("\n".join(_PRIVATE) + "\n")
    course.seed()
    return course
