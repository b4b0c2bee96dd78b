"""A Gradescope autograder on the same judge: building its zip, and running inside it."""

import json
import sys
import zipfile
from base64 import b64decode, b64encode
from contextlib import closing
from pathlib import Path
from typing import Any

from optcourse.checking import State, Suite
from optgrade.course import notebooks
from optgrade.course.archive import in_folder
from optgrade.course.folder import Course
from optgrade.course.packing import add_package, add_script, requirements, writing_zip
from optgrade.grading.grader import Grader
from optgrade.grading.plan import Plan
from optgrade.records.remarks import Remarks
from optgrade.sandbox import confinement

_TEMPLATES = Path(__file__).parent / "templates"
_NEEDS = ("contourpy", "ipywidgets", "matplotlib", "numpy", "pillow", "psutil", "scikit-learn")


def build(course: Course, hw: str, output: Path, visibility: str) -> None:
    """The zip holds the hidden cases as data. It holds no solution, no exercise file and no seed."""
    plan = Plan.of(course, hw)
    stored = {
        "hw": hw,
        "released": plan.released,
        "suites": [suite.to_json() for suite in plan.suites],
        "files": {name: b64encode(content).decode() for name, content in plan.files.items()},
        "visibility": visibility,
    }
    with writing_zip(output) as archive:
        _fill(archive, stored)


def _fill(archive: zipfile.ZipFile, stored: dict[str, Any]) -> None:
    archive.writestr("plan.json", json.dumps(stored))
    archive.writestr("requirements.txt", "\n".join(requirements(_NEEDS)) + "\n")
    add_script(archive, _TEMPLATES / "setup.sh")
    add_script(archive, _TEMPLATES / "run_autograder")
    for package in ("optcourse", "optgrade"):
        add_package(archive, package, "packages")


def run(root: Path) -> dict[str, Any]:
    stored = json.loads((root / "source" / "plan.json").read_bytes())
    suites = [Suite.from_json(suite) for suite in stored["suites"]]
    files = {name: b64decode(content) for name, content in stored["files"].items()}
    with closing(Grader(Plan(stored["hw"], stored["released"], suites, files, [], "gradescope"))) as grader:
        notebook = grader.grade(in_folder(root / "submission"))
    remarks, points = Remarks.of(notebook), notebooks.exercise_points(notebook)
    print(f"Confinement: {confinement.level()}.", *remarks.repairs, *remarks.doubts, sep="\n")
    if remarks.unreadable:  # Gradescope insists on a score, but shows this at once, in time to hand in again.
        return {
            "score": 0,
            "tests": [],
            "output": f"Unreadable, so not graded. {remarks.unreadable} Please hand in again.",
        }
    tests = [
        {
            "name": name,
            "score": report.points(points[name]),
            "max_score": points[name],
            "output": report.text(),
            "output_format": "text",
            "status": "passed" if report.state == State.PASSED else "failed",
            "visibility": stored["visibility"],
        }
        for name, report in notebooks.reports(notebook)
    ]
    return {"output": f"Received {remarks.file}.", "output_format": "text", "tests": tests}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    results = run(folder)
    (folder / "results").mkdir(exist_ok=True)
    (folder / "results" / "results.json").write_text(json.dumps(results, indent=1))
