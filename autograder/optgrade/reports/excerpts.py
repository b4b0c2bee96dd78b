"""Copies of the students' pages, for the class report.

JupyterLab shows a page in a frame from which its server refuses every other file, so no link to one works.
"""

import re

from markupsafe import Markup

from optgrade.records.results import Result

from . import feedback

_ROOM_FOR_PICTURES = 10 * 2**20  # For the whole class, so that the report of a large one still opens.
_REPEATED = re.compile(
    r'<details class="question".*?</details>|<section class="reread".*?</section>', re.DOTALL
)
_LINK_WITHIN = re.compile(r'<a href="#[^>]*>(.*?)</a>', re.DOTALL)
_ID = re.compile(r'(<\w+) id="[^"]*"')
_PICTURE = re.compile(r'<img src="([^"]*)"[^>]*>')


def of_class(results: list[Result]) -> dict[str, Markup]:
    """Map the folder of each submission that has a feedback page to its copy."""
    pages = {result.submission.student: feedback.path(result) for result in results if result.standing.marks}
    return {
        student: excerpt(path.read_text(encoding="utf-8"), _ROOM_FOR_PICTURES // len(pages))
        for student, path in pages.items()
        if path.exists()
    }


def body_of(page: str) -> str:
    return page.partition("<body>")[2].rpartition("</body>")[0]


def excerpt(page: str, room_for_pictures: int) -> Markup:
    """Return a page's body without its own anchors, or the questions and lectures that pages repeat.

    Every tag in a page is our own, since a student's “<” is escaped. So patterns can find them, and quickly.
    """

    def within_the_room(picture: re.Match[str]) -> str:
        nonlocal room_for_pictures
        if len(picture[1]) > room_for_pictures:
            return "[The student's own page has a picture here.]"
        room_for_pictures -= len(picture[1])
        return picture[0]

    body = _LINK_WITHIN.sub(r"\1", _REPEATED.sub("", body_of(page)))
    return Markup(_PICTURE.sub(within_the_room, _ID.sub(r"\1", body)))
