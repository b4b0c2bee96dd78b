"""Evidence that disagrees with a score. It never adds a point: it sends the score to a person."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from optcourse.checking import Report, Scored, State
from optgrade.sandbox import memory
from optgrade.submissions.notes import Doubt, Note
from optgrade.submissions.reading import StudentNotebook

_NOT_FOUND = {"ModuleNotFoundError", "FileNotFoundError"}


def surprises(theirs: StudentNotebook, scored: Scored, memory_limit: int) -> Iterator[Note]:
    seen, reports = scored.seen, scored.reports
    lost = [name for name, report in reports.items() if report.state != State.PASSED]
    incomplete = [name for name in lost if _lacks_something(reports[name])]

    if passed := [name for name in lost if _passed_for_them(theirs, reports[name])]:
        yield Note(Doubt.PASSED_SELF_CHECK, exercises=passed)
    if incomplete and seen.lacking:
        yield Note(Doubt.LACKING, ", ".join(sorted(seen.lacking)), incomplete)
    elif asking := [name for name in lost if _NOT_FOUND.intersection(reports[name].errors)]:
        yield Note(Doubt.LACKING, "a module or file that it asks for", asking)
    if incomplete and seen.skips:
        yield Note(Doubt.SKIPPED, ", ".join(str(skip.place.cell + 1) for skip in seen.skips[:5]), incomplete)
    if theirs.python > sys.version_info[:2] and (unparsed := sorted(seen.syntax_faults.intersection(lost))):
        yield Note(Doubt.NEWER_PYTHON, ".".join(map(str, theirs.python)), unparsed)
    if lost and seen.out_of_memory and memory_limit < memory.FULL:
        yield Note(Doubt.LITTLE_MEMORY, f"{memory_limit // 2**20} MB", lost)
    if seen.hurried:
        yield Note(Doubt.HURRIED, exercises=lost)


def holding_what_was_lost(note: Note, scored: Scored) -> Note:
    """A doubt about the whole file matters only to the exercises that lost points."""
    if not isinstance(note.kind, Doubt):
        return note
    return replace(note, exercises=[name for name, r in scored.reports.items() if r.state != State.PASSED])


def _lacks_something(report: Report) -> bool:
    return report.state == State.MISSING or bool({"NameError", *_NOT_FOUND}.intersection(report.errors))


def _passed_for_them(theirs: StudentNotebook, report: Report) -> bool:
    """A self-check of code that has since been changed says nothing of the code that was handed in."""
    sources = [cell.source for cell in theirs.cells]
    checks = (check for check in theirs.passed if check.exercise == report.name)
    return report.fails_a_visible_case and any(check.could_be_of(sources) for check in checks)
