"""One page for each student."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from optcourse.checking import Report
from optgrade.course import notebooks
from optgrade.course.folder import write_whole
from optgrade.records.marks import Mark
from optgrade.records.results import Result
from optgrade.submissions.definitions import last_definitions

from . import pages


@dataclass
class Part:
    name: str
    mark: Mark
    statement: str
    answer: str
    is_code: bool
    report: Report | None
    comment: str
    attachments: dict[str, dict[str, str]]


def _parts(result: Result) -> Iterator[Part]:
    notebook = result.notebook()
    answers, statement = notebooks.answers(notebook), ""
    defined = last_definitions(notebook)
    for cell in notebook["cells"]:
        cell_id = notebooks.grade_id(cell)
        if (mark := result.standing.marks.get(cell_id)) is not None:
            name = cell_id.removeprefix("test_") if notebooks.is_test(cell) else cell_id
            answer = defined[name].cell if name in defined else answers.get(name, "")
            comment = result.standing.comments.get(name, "")
            is_code, report = cell["cell_type"] == "code", result.reports.get(name)
            yield Part(name, mark, statement, answer, is_code, report, comment, cell.get("attachments", {}))
            statement = ""
        elif cell_id and cell["cell_type"] == "markdown":
            statement = cell["source"]


def page(result: Result) -> str:
    return pages.render("feedback.html", result=result, hw=result.submission.hw, parts=list(_parts(result)))


def write(result: Result) -> Path:
    submission = result.submission
    path = submission.course.folder("feedback", submission.student, submission.hw) / f"{submission.hw}.html"
    write_whole(path, page(result).encode(errors="replace"))
    submission.copy_receipts(path.parent)
    return path
