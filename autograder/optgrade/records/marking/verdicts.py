"""What the markers' marks on one answer come to, under the rubric as it is now."""

from dataclasses import dataclass, field
from enum import Enum, auto

from .items import Item, disputed
from .opinions import Given, current
from .record import Answer


class Trouble(Enum):
    # These keep an answer's marks from coming to a score.
    MARKERS_DISAGREE = auto()
    ITEM_DISPUTED = auto()
    ITEM_REMOVED = auto()
    OVER_THE_MAXIMUM = auto()
    # These keep a score from one student.
    OTHER_MARK_IN_FORMGRADER = auto()
    CHANGED_IN_FORMGRADER = auto()
    CLEARED_IN_FORMGRADER = auto()
    ANSWER_CHANGED = auto()
    NOT_GRADED = auto()
    # The score is written, and these are only told.
    COMMENT_EDITED = auto()
    OTHER_ITEMS = auto()


@dataclass
class Verdict:
    """`totals` has each marker's points, and `at` is the time of the last mark."""

    totals: dict[str, float] = field(default_factory=dict)
    at: int = 0
    points: float | None = None
    comment: str = ""
    trouble: Trouble | None = None


def marks_on(answer: Answer) -> dict[str, Given]:
    return {marker: given for marker, given in current(answer.marks).items() if given.is_mark}


def verdict_on(answer: Answer, items: dict[str, Item], out_of: float) -> Verdict:
    marks = marks_on(answer)
    if not marks:
        return Verdict()
    totals = {who: round(sum((items[name].points for name in marks[who].items), 0.0), 4) for who in marks}
    verdict = Verdict(totals, max(given.at for given in marks.values()))
    used = [items[name] for given in marks.values() for name in given.items]
    if any(item.removed for item in used):
        verdict.trouble = Trouble.ITEM_REMOVED
    elif any(disputed(item.said_points) for item in used):
        verdict.trouble = Trouble.ITEM_DISPUTED
    elif len(set(totals.values())) > 1:
        verdict.trouble = Trouble.MARKERS_DISAGREE
    elif max(totals.values()) > out_of:
        verdict.trouble = Trouble.OVER_THE_MAXIMUM
    else:
        verdict.points, verdict.comment = max(totals.values()), _comment(list(marks.values()), items)
        if len({tuple(given.items) for given in marks.values()}) > 1:
            verdict.trouble = Trouble.OTHER_ITEMS
    return verdict


def _comment(marks: list[Given], items: dict[str, Item]) -> str:
    """The first marker's items, as a Markdown list, and then every marker's own words."""
    applied = [item for name, item in items.items() if name in marks[0].items]
    lines = [
        f"- **{item.points:g} point{'' if item.points == 1 else 's'}:** {item.words}" for item in applied
    ]
    comments = dict.fromkeys(given.comment for given in marks if given.comment)
    return "\n\n".join(["\n".join(lines) or "- **0 points:** No item of the rubric applies.", *comments])
