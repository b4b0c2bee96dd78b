"""Courses and synthetic students for the tests, driven through the real commands."""

import copy
import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

from optgrade.course import notebooks
from optgrade.publishing.demo import filled, solutions

REPOSITORY = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
# As for a user who has not activated the venv.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "VIRTUAL_ENV"} | {
    "PATH": os.pathsep.join(p for p in os.environ["PATH"].split(os.pathsep) if Path(p) != BIN),
    "COLUMNS": "200",
}
SOURCE = notebooks.read(REPOSITORY / "assignments/source/hw2/hw2.ipynb")
POINTS = notebooks.exercise_points(SOURCE)
FULL = sum(POINTS.values())
RIGHT = {name: text for name, text in solutions(SOURCE).items() if name in POINTS}
(WRITTEN,) = notebooks.answers(SOURCE).keys() - POINTS.keys()
ACCEPTS_NAN = RIGHT["armijo"].replace("not phi(t) <=", "phi(t) >")  # Fails one check, worth 1 point.


def run(*command, cwd, code=0, **environment):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=ENVIRONMENT | environment,
        capture_output=True,
        text=True,
        timeout=500,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


def text_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def place(notebook, grade_id):
    return [notebooks.grade_id(cell) for cell in notebook["cells"]].index(grade_id)


def insert(notebook, before, *sources):
    at = len(notebook["cells"]) if before is None else place(notebook, before)
    notebook["cells"][at:at] = [code_cell(s) if isinstance(s, str) else copy.deepcopy(s) for s in sources]
    return notebook


def strip(notebook):
    notebook["metadata"] = {}
    for k, cell in enumerate(notebook["cells"]):
        cell.update(metadata={}, id=f"other-{k}")
    return notebook


class Classroom:
    def __init__(self, folder):
        self.folder, self.root = Path(folder), Path(folder) / "assignments"

    def copy_to(self, folder):
        return Classroom(shutil.copytree(self.folder, Path(folder) / "course"))

    def __call__(self, *arguments, code=0, **environment):
        return run(BIN / "optcourse", *arguments, cwd=self.folder, code=code, **environment)

    def nbgrader(self, *arguments, **options):
        return run(BIN / "nbgrader", *arguments, cwd=self.root, **options)

    def blank(self, hw="hw2"):
        return notebooks.read(self.root / f"release/{hw}/{hw}.ipynb")

    def solved(self, **answers):
        return filled(self.blank(), RIGHT | answers)

    def hand_in(self, student, content, name="hw2.ipynb", hw="hw2"):
        path = self.root / "submitted" / student / hw / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else notebooks.dumps(content))
        return path

    def graded(self, student, hw="hw2"):
        return notebooks.read(self.root / "autograded" / student / hw / f"{hw}.ipynb")

    def gradebook(self):
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{self.root}/gradebook.db", "optcourse")

    def scores(self, hw="hw2"):
        """Read each exercise's score with nbgrader's own interface."""
        with self.gradebook() as book:
            return {
                s.student_id: {
                    g.name[5:]: g.auto_score for g in s.notebooks[0].grades if g.name.startswith("test_")
                }
                for s in book.assignment_submissions(hw)
            }

    def mark(self, student, cell, points, comment=None):
        with self.gradebook() as book:
            grade = book.find_grade(cell, "hw2", "hw2", student)
            grade.manual_score, grade.needs_manual_grade = points, False
            book.find_comment(cell.removeprefix("test_"), "hw2", "hw2", student).manual_comment = comment
            book.db.commit()

    def exported(self, *options):
        self("export", "hw2", "--to", "csv", "-o", "scores.csv", *options)
        with (self.folder / "scores.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def feedback(self, student):
        return (self.root / "feedback" / student / "hw2/hw2.html").read_text(encoding="utf-8")
