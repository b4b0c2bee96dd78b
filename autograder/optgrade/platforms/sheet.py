"""A gradebook file as a platform exports it, or as Excel saves it again."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from bs4 import UnicodeDammit

from optgrade.course.folder import CourseError, write_whole

MAX_SIZE = 20 * 2**20

Row = list[str]


def plain(text: str) -> str:
    return " ".join(text.split()).casefold()


@dataclass
class Sheet:
    header: Row
    rows: list[Row]
    separator: str = ","
    encoding: str = "utf-8-sig"  # Without the mark, Excel reads UTF-8 as its own code page.

    @classmethod
    def read(cls, path: Path, is_header: Callable[[Row, Sequence[Row]], bool], wanted: str) -> "Sheet":
        """Find the header, given each row and those after it. Titles and empty rows are dropped."""
        if not path.is_file():
            raise CourseError(f"There is no file {path}.")
        if path.stat().st_size > MAX_SIZE:
            raise CourseError(f"{path} is over the limit of {MAX_SIZE // 2**20} MB.")
        content = path.read_bytes()
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise CourseError(f"{path} is a workbook. In Excel, save it as “CSV UTF-8”.")
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        encoding = "utf-8" if decoded.original_encoding == "utf-8" and content[:1] != b"\xef" else "utf-8-sig"
        csv.field_size_limit(MAX_SIZE)  # Moodle puts a student's whole online text into one cell.
        readings = {separator: _rows(path, decoded.unicode_markup or "", separator) for separator in ",;\t|"}
        # The first header wins: split at the wrong mark, the row “Student, Test;7” would look like one.
        for k, (separator, rows) in product(range(50), readings.items()):
            if k < len(rows) and is_header(header := rows[k], rows[k + 1 : k + 6]):
                body = [row + [""] * (len(header) - len(row)) for row in rows[k + 1 :]]
                if too_long := [row for row in body if "".join(row[len(header) :]).strip()]:
                    raise CourseError(
                        f"{path}: the row of {too_long[0][0]!r} has too many columns. Are quotes missing?"
                    )
                return cls(header, body, separator if separator == ";" else ",", encoding)
        raise CourseError(f"{path} has no header row {wanted}.")

    def column(self, *names: str) -> int | None:
        titles = [plain(title) for title in self.header]
        return next((titles.index(name) for name in names if name in titles), None)

    def write(self, path: Path) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows([self.header, *self.rows])
        write_whole(path, text.getvalue().encode(self.encoding, errors="replace"))


def _rows(path: Path, text: str, separator: str) -> list[Row]:
    try:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator)
        return [row for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise CourseError(f"{path} is not readable as CSV: {error}.") from None


def number(text: str) -> float | None:
    """Read 12.5 or 12,5. Three digits after the mark could be a thousand, so that is no number."""
    match = re.fullmatch(r"(\d+)(?:[.,](\d{1,2}|\d{4,}))?", unicodedata.normalize("NFKC", text).strip())
    return float(f"{match[1]}.{match[2] or 0}") if match else None


def as_text(text: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    could_be_a_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if could_be_a_formula else text


def figure(points: float | None) -> str:
    return "" if points is None else f"{round(points, 2) + 0.0:.10g}"
