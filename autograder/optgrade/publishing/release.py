"""Make the students' copy of an assignment, and show that it gives nothing away."""

import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from optcourse.checking import unpack
from optgrade.course import notebooks
from optgrade.course.archive import in_folder
from optgrade.course.folder import Course, CourseError
from optgrade.exercises.suites import course_suites
from optgrade.nbgrader_setup import configure
from optgrade.records.gradebook import Book


class _Errors(logging.Handler):
    """Keeps the last line of each error that nbgrader logs, since what it raises does not give the cause."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(re.split(r"\n(?=[\w.]+(?:Error|Exception): )", record.getMessage().strip())[-1])


def _run(step: Any, course: Course, hw: str) -> None:
    if re.search(r"[\[\]*?]", str(course.root)):
        raise CourseError(
            f"nbgrader reads [ ] * ? in a path as wildcards. Rename or move {course.root.parent}."
        )
    config = Config()
    if (course.root / "nbgrader_config.py").exists():
        config = PyFileConfigLoader("nbgrader_config.py", str(course.root)).load_config()
    else:
        configure(config, course.root)
    config.CourseDirectory.assignment_id = hw
    errors, log = _Errors(), logging.Logger("optcourse")
    log.addHandler(errors)
    try:
        step(coursedir=CourseDirectory(config=config), config=config, log=log, force=True).start()
    except (NbGraderException, ExchangeError) as error:
        raise CourseError(
            f"nbgrader could not release {hw}.\n" + "\n".join(errors.lines[:2] or [str(error)])
        ) from None


def release(course: Course, hw: str) -> Path | None:
    """Write release/HW and put it in the exchange. Return where any work found in release/HW was saved."""
    folder, saved = course.root / "release" / hw, None
    if not notebooks.has_checks(notebooks.read(course.source(hw))):
        raise CourseError(
            f"{hw} has no cell “checks”. Start from `optcourse new`, or use nbgrader's own commands."
        )
    # A broken exercise should stop the release, and not the grading a week later.
    course_suites(course, list(notebooks.exercise_points(notebooks.read(course.source(hw)))))
    if _was_worked_in(course, hw):
        saved = next(
            path for k in count(1) if not (path := course.root.parent / "my-work" / f"{hw}-kept-{k}").exists()
        )
        shutil.copytree(folder, saved)
    with _undone_on_failure(folder):  # nbgrader deletes the earlier release before it refuses a new one.
        _run(GenerateAssignment, course, hw)
    with Book.open(course, hw):  # Opening it brings the due date in from the settings.
        pass
    _run(lambda **options: ExchangeFactory(config=options["config"]).ReleaseAssignment(**options), course, hw)
    return saved


@contextmanager
def _undone_on_failure(folder: Path) -> Iterator[None]:
    with TemporaryDirectory() as spare:
        if existed := folder.exists():
            shutil.copytree(folder, spare, dirs_exist_ok=True)
        try:
            yield
        except BaseException:
            if existed:
                shutil.rmtree(folder, ignore_errors=True)
                shutil.copytree(spare, folder)
            raise


def _was_worked_in(course: Course, hw: str) -> bool:
    given = {entry.name for entry in in_folder(course.source(hw).parent)}
    present = {entry.name for entry in in_folder(course.root / "release" / hw)}
    if present - given or not present or not course.as_released(hw).exists():
        return bool(present)
    try:
        now, then = (
            notebooks.read(p)["cells"]
            for p in (course.root / "release" / hw / f"{hw}.ipynb", course.as_released(hw))
        )
    except (OSError, CourseError):
        return True
    return [cell["source"] for cell in now] != [cell["source"] for cell in then]


def rehearse(course: Course, hw: str, folder: Path) -> Course:
    """Release into a copy of the course, with no gradebook, so that verifying changes nothing."""
    copy = Course(folder / "assignments")
    shutil.copytree(course.exercises, copy.exercises)
    shutil.copytree(course.source(hw).parent, copy.root / "source" / hw)
    (copy.root / "secret_seed.txt").write_text(course.seed())

    def generate(**options: Any) -> GenerateAssignment:
        steps = options["config"].GenerateAssignment.preprocessors
        kept = [step for step in steps if step.__name__ != "SaveCells"]
        return GenerateAssignment(**options, no_database=True, preprocessors=kept)

    _run(generate, copy, hw)
    return copy


def leaks(course: Course, hw: str) -> Iterator[str]:
    """Look through a rehearsed release for solutions, hidden cases and the seed."""
    source = notebooks.read(course.source(hw))
    released = notebooks.read(course.released(hw))
    texts = {e.name: e.read().decode(errors="replace") for e in in_folder(course.root / "release" / hw)}
    texts[f"{hw}.ipynb"] = "\n".join(cell["source"] for cell in released["cells"])
    packed = re.search(r'load_checks\("""(.*?)"""', texts[f"{hw}.ipynb"], re.DOTALL)
    suites = unpack(packed[1]) if packed else []
    rules = [rule for suite in suites for rule in (suite.accept, suite.symptom, suite.sketch) if rule]
    texts["the self-checks"] = "\n".join(rules)
    if any(not case.visible for suite in suites for check in suite.checks for case in check.cases):
        yield "The self-checks hold a hidden case."

    for name, text in texts.items():
        squeezed = "".join(text.split())
        if course.seed() in text:
            yield f"{name} holds the secret seed."
        if "hidden_score" in text or "optgrade.authoring" in text:
            yield f"{name} holds a hidden test or an exercise's definition."
        for cell, answer in notebooks.answers(source).items():
            marked = re.findall(r"BEGIN SOLUTION.*?\n(.*?)\n[^\n]*END SOLUTION", answer, re.DOTALL)
            solution = "".join("".join(marked or [answer]).split())
            if len(solution) > 25 and solution in squeezed:
                yield f"{name} holds the solution of {cell}."
