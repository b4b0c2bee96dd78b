"""One page for the instructor: how the class did, what to reteach, and who needs a person."""

import statistics
from collections import defaultdict
from pathlib import Path

from optcourse.checking import Hint
from optgrade.course import notebooks
from optgrade.course.archive import in_folder
from optgrade.course.folder import Course, write_whole
from optgrade.exercises.suites import course_suites
from optgrade.records.results import Result

from . import pages
from .likeness import Likeness

_BINS = 10


def _distribution(name: str, points: list[float], out_of: float) -> dict[str, object]:
    counts = [0] * _BINS
    for value in points:
        counts[max(0, min(_BINS - 1, int(_BINS * value / (out_of or 1))))] += 1
    middle = {"mean": statistics.fmean(points), "median": statistics.median(points)}
    return {"name": name, "counts": counts, "out_of": out_of, "size": len(points), **middle}


def write(course: Course, hw: str, results: list[Result]) -> Path:
    source = notebooks.read(course.source(hw))
    names = list(notebooks.exercise_points(notebooks.read(course.released(hw))))
    likeness = Likeness(source, {name for suite in course_suites(course, names) for name in suite.forbidden})
    readable = [result for result in results if result.reports]
    mistakes: dict[tuple[str, str], list[Hint]] = defaultdict(list)
    for result in readable:
        likeness.add(result.standing.name, result.notebook())
        for name, report in result.reports.items():
            for hint in report.hints:
                mistakes[name, hint.mistake.replace("_", " ")].append(hint)

    distributions = []
    if readable:
        tests = [[result.standing.marks[f"test_{name}"] for name in names] for result in readable]
        totals = [sum(mark.points or 0.0 for mark in marks) for marks in tests]
        distributions.append(_distribution("All exercises", totals, sum(mark.out_of for mark in tests[0])))
        order = [notebooks.grade_id(cell) for cell in source["cells"]]
        for cell in (cell for cell in order if cell in readable[0].standing.marks):
            if points := [p for result in readable if (p := result.standing.marks[cell].points) is not None]:
                distributions.append(
                    _distribution(cell.removeprefix("test_"), points, readable[0].standing.marks[cell].out_of)
                )

    page = pages.render(
        "class_report.html",
        hw=hw,
        results=results,
        readable=len(readable),
        distributions=distributions,
        mistakes=sorted(mistakes.items(), key=lambda item: -len(item[1])),
        likeness=likeness,
        unmatched=[entry.name for entry in in_folder(course.root / "unmatched" / hw)],
    )
    path = course.root / "reports" / f"{hw}.html"
    write_whole(path, page.encode(errors="replace"))
    return path
