"""What is run of a rebuilt notebook."""

from optcourse.checking import CellToRun
from optgrade.course import notebooks
from optgrade.course.notebooks import Cell


def to_run(cell: Cell) -> CellToRun:
    if not _is_ours(cell):
        return CellToRun(code_to_run(cell))
    checks = notebooks.grade_id(cell).removeprefix("test_") if notebooks.is_test(cell) else ""
    return CellToRun(CellToRun.OURS, checks)


def code_to_run(cell: Cell) -> str:
    return cell["source"] if cell["cell_type"] == "code" and not _is_ours(cell) else ""


def _is_ours(cell: Cell) -> bool:
    return notebooks.is_test(cell) or notebooks.grade_id(cell) in (
        notebooks.CHECKS_CELL,
        notebooks.FINAL_CELL,
    )
