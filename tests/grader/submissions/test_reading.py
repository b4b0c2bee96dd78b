import json

import pytest

from classroom import POINTS, RIGHT, code_cell, text_cell
from office import zip_of
from optgrade.course.archive import Unreadable, in_zip
from optgrade.submissions.notes import Repair
from optgrade.submissions.reading import OtherAssignment, read

CELL = code_cell(RIGHT["armijo"])


def read_as_hw2(content):
    return read(in_zip(zip_of({"hw2.ipynb": content}))[0], "hw2", list(POINTS))


def in_conflict(ours, theirs):
    lines = []
    for a, b in zip(*(json.dumps({"cells": [cell]}, indent=1).splitlines() for cell in (ours, theirs))):
        lines += [a] if a == b else ["<<<<<<< HEAD", a, "||||||| base", "?", "=======", b, ">>>>>>> main"]
    return "\n".join(lines)


def test_conflict_markers_are_ignored_where_both_sides_hold_the_same_work():
    notebook = read_as_hw2(in_conflict(CELL | {"execution_count": 3}, CELL | {"execution_count": 7}))
    assert notebook.text() == [("code", RIGHT["armijo"])]
    assert [note.kind for note in notebook.notes] == [Repair.CONFLICT_MARKERS]


def test_a_conflict_in_the_code_is_not_guessed():
    with pytest.raises(Unreadable, match="different work"):
        read_as_hw2(in_conflict(CELL, code_cell(RIGHT["armijo"] + "\nx = 1")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_notebook_reads_alike_in_each_encoding(encoding):
    content = json.dumps({"cells": [CELL, text_cell("Zoë\r\n李")]}, ensure_ascii=False).encode(encoding)
    assert read_as_hw2(content).text() == [("code", RIGHT["armijo"]), ("markdown", "Zoë\n李")]


def test_a_picture_that_colab_wrote_into_the_text_becomes_an_attachment():
    data = "iVBORw0KGgo" + "A" * 200_000
    cell = read_as_hw2({"cells": [CELL, text_cell(f"![x](data:image/png;base64,{data})\n\nProse.")]}).cells[1]
    ((name, picture),) = cell.attachments.items()
    assert (cell.source, picture) == (f"![x](attachment:{name})\n\nProse.", {"image/png": data})


def test_another_assignment_is_told_from_a_damaged_file():
    with pytest.raises(OtherAssignment, match="notebook of hw3"):
        read_as_hw2({"cells": [CELL], "metadata": {"optcourse": {"assignment": "hw3"}}})
    with pytest.raises(Unreadable, match="cut short") as raised:
        read_as_hw2(json.dumps({"cells": [CELL]})[:60])
    assert not isinstance(raised.value, OtherAssignment)
