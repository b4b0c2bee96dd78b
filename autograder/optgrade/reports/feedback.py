"""One page for each student."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

from optcourse.checking import Hint, Report
from optgrade.course import notebooks
from optgrade.course.folder import Course, write_whole
from optgrade.course.lectures import sections
from optgrade.course.notebooks import Cell
from optgrade.course.settings import Settings
from optgrade.records.marks import Mark
from optgrade.records.results import Result
from optgrade.submissions.definitions import last_definitions

from . import pages, questions
from .passages import Passage
from .questions import Question


@dataclass
class Part:
    """One cell with points. Its answer is `code` or else `writing`."""

    name: str
    question: Question
    mark: Mark
    code: str
    writing: list[Passage]
    report: Report | None
    comment: str


def _parts(result: Result, asked: dict[str, Question]) -> Iterator[Part]:
    notebook = result.notebook()
    answers, defined = notebooks.answers(notebook), last_definitions(notebook)
    for k, cell in enumerate(notebook["cells"]):
        cell_id = notebooks.grade_id(cell)
        if (mark := result.standing.marks.get(cell_id)) is None:
            continue
        name = cell_id.removeprefix("test_") if notebooks.is_test(cell) else cell_id
        code, written = "", []
        if result.remarks.unreadable:
            pass  # These cells are the released ones, and hold nothing of the student's.
        elif notebooks.role(cell).get("task"):
            written = list(takewhile(_is_the_students_own, notebook["cells"][k + 1 :]))
        elif cell["cell_type"] == "code":
            code = defined[name].cell if name in defined else answers.get(name, "")
        else:
            written = [cell]
        question, writing = asked.get(cell_id, Question(name, [])), list(map(Passage.of, written))
        comment = result.standing.comments.get(name, "")
        yield Part(name, question, mark, code, writing, result.reports.get(name), comment)


def _is_the_students_own(cell: Cell) -> bool:
    return cell.get("id", "").startswith("own-")


class Pages:
    """The pages of one assignment. What they have in common is read, and turned into HTML, once."""

    def __init__(self, course: Course, hw: str) -> None:
        self.course, self.hw = course, hw
        self._title, self._asked = Settings.of(course).title, questions.of_assignment(course, hw)
        self._sections = cache(partial(sections, course))

    def _to_reread(self, result: Result) -> dict[str, str]:
        """The page opens offline, so it carries the text of each section that a hint refers to."""
        hints = (hint for report in result.reports.values() for hint in report.hints if hint.lecture)
        texts = {hint.reread: self._sections(hint.lecture).get(hint.section) for hint in hints}
        return {title: text for title, text in texts.items() if text}

    def page(self, result: Result) -> str:
        parts = list(_parts(result, self._asked))
        shown = {part.name for part in parts}
        others = [text for name, text in result.standing.comments.items() if text and name not in shown]
        to_reread = self._to_reread(result)

        def address(hint: Hint) -> str | None:
            return f"#reread-{list(to_reread).index(hint.reread)}" if hint.reread in to_reread else None

        return pages.render(
            "feedback.html",
            result=result,
            course_title=self._title,
            hw=self.hw,
            parts=parts,
            other_comments=others,
            to_reread=to_reread,
            address=address,
        )

    def write(self, result: Result) -> None:
        write_whole(path(result), self.page(result).encode(errors="replace"))
        result.submission.copy_receipts(path(result).parent)


def page(result: Result) -> str:
    return Pages(result.submission.course, result.submission.hw).page(result)


def path(result: Result) -> Path:
    submission = result.submission
    return submission.course.folder("feedback", submission.student, submission.hw) / f"{submission.hw}.html"
