"""Copies of the students' pages, for the class report.

JupyterLab shows a page in a frame from which its server refuses every other file, so no link to one works.
"""

from bs4 import BeautifulSoup
from markupsafe import Markup

from optgrade.records.results import Result

from . import feedback

_ROOM_FOR_PICTURES = 10 * 2**20  # For the whole class, so that the report of a large one still opens.


def of_class(results: list[Result]) -> dict[str, Markup]:
    """Map each student who has a feedback page to its copy."""
    pages = {result.standing.student: feedback.path(result) for result in results if result.standing.marks}
    return {
        student: excerpt(path.read_text(encoding="utf-8"), _ROOM_FOR_PICTURES // len(pages))
        for student, path in pages.items()
        if path.exists()
    }


def excerpt(page: str, room_for_pictures: int) -> Markup:
    """Return a page's body without its own anchors, or the questions and lectures that pages repeat."""
    body = BeautifulSoup(page, "html.parser").select("body")[0]
    for question in body.select("details.question, section.reread"):
        question.decompose()
    for link in body.select("a[href^='#']"):
        link.unwrap()
    for target in body.select("[id]"):
        del target["id"]
    for picture in body.select("img"):
        size = len(picture["src"])
        if size <= room_for_pictures:
            room_for_pictures -= size
        else:
            picture.replace_with("[The student's own page has a picture here.]")
    return Markup(body.decode_contents())
