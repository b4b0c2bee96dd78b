"""Rebuild a student's cells on the released notebook.

Every released cell that nbgrader knows appears once, with its own metadata. Every piece of the
student's work is kept, in their order, since that decides which definition is their last.
"""

import copy
import re
from typing import Any

from optgrade.course.notebooks import CHECKS_CELL, Cell, Notebook, grade_id, index_of, inert, role

from .definitions import defines
from .finding import Found, StudentCell
from .written import gather


def rebuild(released: Notebook, found: Found) -> Notebook:
    """Return the rebuilt notebook, and note in `found` what had to be repaired."""
    template: list[Cell] = released["cells"]
    owners = _match(template, found)
    cells: list[Cell] = []
    placed: dict[int, Cell] = {}
    for k, theirs in enumerate(found.cells):
        if (index := owners.get(k)) is not None:
            cell = placed[index] = copy.deepcopy(template[index])
            cells.append(cell)
            if _is_editable(cell):
                _fill(cell, theirs)
                continue
            if not _same(theirs.source, cell["source"]) and grade_id(cell) != CHECKS_CELL:
                found.repairs.append(
                    f"Restored the cell {grade_id(cell) or index + 1}, which had been edited."
                )
        if theirs.source.strip() and not _is_given(theirs, template):
            cells.append(_fill(_new_cell(theirs.kind, f"own-{k}"), theirs))

    _restore_missing(template, placed, cells, found)
    gather(cells, template, found.documents)
    if not owners:
        found.doubts.append("None of the released cells is in this notebook. Is it the right one?")
    return {**released, "metadata": copy.deepcopy(released["metadata"]), "cells": cells}


def _same(a: str, b: str) -> bool:
    return a == b or a.split() == b.split()


def _is_editable(cell: Cell) -> bool:
    return bool(role(cell).get("solution")) or (cell["cell_type"] == "code" and not grade_id(cell))


def _is_given(theirs: StudentCell, template: list[Cell]) -> bool:
    """Say whether a cell only repeats what was released."""
    if re.fullmatch(r'(#.*\n)*oc\.load_checks\("""[\w+/=\s]*"""\)\s*', theirs.source):
        return True
    return any(_same(theirs.source, cell["source"]) for cell in template)


def _match(template: list[Cell], found: Found) -> dict[int, int]:
    """Map the student's cells to the released cells that they stand for, by the best evidence first."""

    def answers(theirs: StudentCell, cell: Cell) -> bool:
        return (
            bool(role(cell).get("solution"))
            and theirs.kind == "code"
            and defines(theirs.source, grade_id(cell))
        )

    def labelled(theirs: StudentCell, cell: Cell) -> bool:
        return theirs.grade_id == grade_id(cell) != ""

    tests = [
        lambda theirs, cell: labelled(theirs, cell) and theirs.kind == cell["cell_type"],
        lambda theirs, cell: theirs.id == cell.get("id") and theirs.kind == cell["cell_type"],
        lambda theirs, cell: _same(theirs.source, cell["source"]),
        answers,
        labelled,
    ]
    owners: dict[int, int] = {}
    for test in tests:
        for index in sorted(set(range(len(template))) - set(owners.values())):
            free = (
                k for k, theirs in enumerate(found.cells) if k not in owners and test(theirs, template[index])
            )
            if (k := next(free, None)) is not None:
                owners[k] = index

    labels = [cell.grade_id for cell in found.cells if cell.grade_id]
    if copied := sorted({grade_id(cell) for cell in template if labels.count(grade_id(cell)) > 1}):
        found.repairs.append(f"Kept the copies of {', '.join(copied)} as ordinary cells.")
    if any(found.cells[k].grade_id != grade_id(template[index]) for k, index in owners.items()):
        found.repairs.append("Recognised cells that had lost their metadata.")
    if any(found.cells[k].kind != template[index]["cell_type"] for k, index in owners.items()):
        found.repairs.append("Changed cells back to their released type.")
    return owners


def _new_cell(kind: str, identifier: str) -> Cell:
    cell: dict[str, Any] = {"cell_type": kind, "id": identifier, "metadata": {}, "source": ""}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell


def _fill(cell: Cell, theirs: StudentCell) -> Cell:
    cell["source"] = theirs.source
    if cell["cell_type"] != "code":
        cell["source"] = inert(theirs.source)
        cell |= {"attachments": theirs.attachments} if theirs.attachments else {}
    return cell


def _restore_missing(template: list[Cell], placed: dict[int, Cell], cells: list[Cell], found: Found) -> None:
    """Put each missing cell just before its successor, and the set-up before all of the student's code."""
    first_answer = next((k for k, cell in enumerate(template) if role(cell).get("solution")), 0)
    missing = [index for index, cell in enumerate(template) if index not in placed and grade_id(cell)]
    position = len(cells)
    for index in reversed(range(len(template))):
        if index in missing:
            placed[index] = copy.deepcopy(template[index])
            cells.insert(position, placed[index])
        elif index in placed:
            position = index_of(placed[index], cells)
    for index in sorted((index for index in placed if index < first_answer), reverse=True):
        if grade_id(placed[index]) and placed[index]["cell_type"] == "code":
            first_code = next(k for k, cell in enumerate(cells) if cell["cell_type"] == "code")
            cells.insert(first_code, cells.pop(index_of(placed[index], cells)))
    if missing:
        found.repairs.append(
            f"Put back the cells {', '.join(grade_id(template[index]) for index in missing)}."
        )
