"""For each cell with points, a digest of all that a mark by hand on it rests on."""

from collections.abc import Collection

from optgrade.course import notebooks
from optgrade.course.digests import digest
from optgrade.course.notebooks import Notebook
from optgrade.submissions.definitions import CodeIndex


def contents(
    notebook: Notebook, work: str, *, anywhere: Collection[str] = (), modules: str = "", documents: str = ""
) -> dict[str, str]:
    """An answer that could be `anywhere`, like a task, rests on the whole `work`.

    `modules` and `documents` are the digests of such files beside the notebook, if there are any.
    """
    code, points, digests = CodeIndex(notebook), notebooks.cell_points(notebook), {}
    for cell in notebook["cells"]:
        name = notebooks.grade_id(cell)
        if name not in points:
            continue
        if name in anywhere or notebooks.role(cell).get("task"):
            parts = [work]
        elif notebooks.is_test(cell):
            parts = [*code.code_behind(name.removeprefix("test_")), modules]
        else:
            parts = [*cell["source"].split(), *cell.get("attachments", {}), documents]
        digests[name] = digest([str(points[name]), *parts])[:24]
    return digests
