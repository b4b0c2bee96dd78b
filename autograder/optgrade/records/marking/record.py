"""All that is known about the marking of one assignment. It is kept in the gradebook, beside the marks."""

import secrets
from dataclasses import dataclass, field

from optgrade.course import stored
from optgrade.course.folder import CourseError
from optgrade.records.gradebook import Book

from .items import Item
from .opinions import Given

FORMAT = 1


@dataclass
class Answer:
    """One answer, however many students gave it. `markers` are those to whom it was handed."""

    question: str
    markers: list[str] = field(default_factory=list)
    marks: dict[str, Given] = field(default_factory=dict)


@dataclass
class Record:
    """`course` tells this course's pages and files from any other's, such as last year's.

    `team` are the markers who were named last, and `markers` all who ever had a page.
    """

    course: str = ""
    format: int = FORMAT
    team: list[str] = field(default_factory=list)
    markers: list[str] = field(default_factory=list)
    rubrics: dict[str, dict[str, Item]] = field(default_factory=dict)
    answers: dict[str, Answer] = field(default_factory=dict)

    @classmethod
    def of(cls, book: Book) -> "Record":
        book.database.execute(
            "CREATE TABLE IF NOT EXISTS optcourse_marking (id TEXT, assignment TEXT PRIMARY KEY, record TEXT)"
        )
        row = book.database.find("optcourse_marking", {"assignment": book.hw})
        record = stored.from_json(cls, row["record"]) if row else cls(secrets.token_hex(8))
        if record.format > FORMAT:
            raise CourseError(f"{book.hw} was marked with a newer optcourse. Upgrade this one.")
        return record

    def save(self, book: Book) -> None:
        book.database.put("optcourse_marking", {"assignment": book.hw}, record=stored.to_json(self))
