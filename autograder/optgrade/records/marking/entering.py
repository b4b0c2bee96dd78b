"""Bring one student's cell in the gradebook into line with the markers' verdicts."""

from collections.abc import Callable
from dataclasses import dataclass

from optgrade.records.marks import ByHand, CellHistory, Link

from .opinions import FORMGRADER
from .verdicts import Trouble, Verdict


@dataclass
class Finding:
    """`entered` is the mark that Formgrader has."""

    trouble: Trouble
    verdict: Verdict
    answer: str
    entered: float | None = None


def enter(
    history: CellHistory, verdict_on: Callable[[str], Verdict], waiting: bool, preferred: str
) -> list[Finding]:
    """Change `history.given`, also for earlier content, whose mark counts again if that content comes back.

    `waiting` is newer work that has not been graded. `preferred` wins against a mark from Formgrader.
    """
    findings = []
    if link := history.links.get(history.content):
        verdict = _verdict_now(history, link, verdict_on)
        if waiting and link.points is None and verdict.points is not None and not history.is_marked:
            trouble: Trouble | None = Trouble.NOT_GRADED
        else:
            trouble = _enter(history, history.content, verdict, preferred)
        if trouble:
            entered = history.given.get(history.content, ByHand()).manual
            findings.append(Finding(trouble, verdict, link.follows or link.answer, entered))

    for content, earlier in history.links.items():
        if content != history.content:
            verdict, written_at = verdict_on(earlier.follows or earlier.answer), earlier.at
            _enter(history, content, verdict, "")
            is_news = verdict.at > written_at
            if verdict.totals and not findings and (is_news or history.carried or _is_open(history)):
                findings.append(Finding(Trouble.ANSWER_CHANGED, verdict, earlier.answer))
            earlier.at = max(earlier.at, verdict.at)
    return findings


def _is_open(history: CellHistory) -> bool:
    return history.content in history.links and not history.is_marked


def _verdict_now(history: CellHistory, link: Link, verdict_on: Callable[[str], Verdict]) -> Verdict:
    """A mark that Resolve has passed on to a new answer still follows its items, until that is marked."""
    verdict = verdict_on(link.answer)
    if verdict.totals:
        if link.follows:
            link.follows, link.points = "", None
        return verdict
    if history.is_marked and link.points is None:
        entered = history.given[history.content]
        for earlier in history.links.values():
            if (earlier.points, earlier.comment) == (entered.manual, entered.comment):
                link.follows = earlier.follows or earlier.answer
                link.points, link.comment, link.at = earlier.points, earlier.comment, earlier.at
                break
    return verdict_on(link.follows) if link.follows else verdict


def _enter(history: CellHistory, content: str, verdict: Verdict, preferred: str) -> Trouble | None:
    link, entered = history.links[content], history.given.get(content, ByHand())
    from_formgrader = entered.manual is not None and entered.manual != link.points
    if from_formgrader and verdict.points != entered.manual:
        if verdict.points in (None, link.overruled):
            return None
        if preferred == FORMGRADER:
            link.overruled = verdict.points
            return None
        if verdict.points == link.points:
            return Trouble.CHANGED_IN_FORMGRADER
        # Preferring a marker in one conflict must not overwrite a mark that nobody has been told about.
        if preferred not in verdict.totals or link.reported != verdict.points:
            link.reported = verdict.points
            return Trouble.OTHER_MARK_IN_FORMGRADER
        from_formgrader = False
    if verdict.points is None and link.points is None:
        return verdict.trouble
    was_cleared = entered.manual is None and link.points is not None
    is_same_mark = verdict.points is not None and verdict.at <= link.at
    if was_cleared and is_same_mark and preferred not in verdict.totals:
        return Trouble.CLEARED_IN_FORMGRADER

    trouble, comment = verdict.trouble, entered.comment or ""
    if link.comment and comment and link.comment not in comment:
        if verdict.comment != link.comment:
            trouble = trouble or Trouble.COMMENT_EDITED
    elif verdict.comment != link.comment:
        comment = _with_our_part(comment, verdict.comment, history)
    history.given[content] = ByHand(verdict.points, entered.extra, comment or None)
    link.comment, link.at, link.reported, link.overruled = verdict.comment, verdict.at, None, None
    if not from_formgrader:  # An equal mark that was entered there remains that person's.
        link.points = verdict.points
    if content == history.content:
        history.carried = None
    return trouble


def _with_our_part(comment: str, ours: str, history: CellHistory) -> str:
    """Keep what was typed in Formgrader, and replace what an earlier load wrote."""
    for earlier in sorted((link.comment for link in history.links.values()), key=len, reverse=True):
        comment = comment.replace(earlier, "")
    return "\n\n".join(filter(None, [ours, comment.strip()]))
