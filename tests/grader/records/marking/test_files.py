"""Marks files, read into a record without a gradebook."""

import json

import pytest

from optgrade.course.folder import CourseError
from optgrade.course.rubrics import TypedItem
from optgrade.records.marking import files
from optgrade.records.marking.items import follow_source
from optgrade.records.marking.record import Answer, Record
from optgrade.records.marking.verdicts import Trouble, verdict_on

HEAD = {"kind": "optcourse marks", "format": 1, "course": "ours", "assignment": "hw", "marker": "a"}
MARK = {
    "question": "q",
    "answer": "k",
    "items": ["item-1"],
    "zero": False,
    "comment": "",
    "at": 5,
    "seen": {},
}
CHANGE = {"question": "q", "item": "item-1", "at": 5, "seen": {"source": 1}}


@pytest.fixture
def load(tmp_path):
    items = follow_source({}, [TypedItem(1, "One."), TypedItem(2, "Two.")], 3.0)
    record = Record("ours", markers=["a", "b"], rubrics={"q": items}, answers={"k": Answer("q")})

    def load(text=None, encoding="utf-8", **fields):
        content = HEAD | {"changes": [], "marks": [MARK]} | fields
        (tmp_path / "a.json").write_text(json.dumps(content) if text is None else text, encoding=encoding)
        files.load(tmp_path / "a.json", record, "hw", {"q": 3.0})
        for item in items.values():
            item.agree()
        return verdict_on(record.answers["k"], items, 3.0)

    return load


def test_a_markers_later_mark_wins_in_any_order_of_loading(load):
    assert load(marks=[MARK | {"at": 9, "items": ["item-2"]}], encoding="utf-16").points == 2
    assert load().points == 2
    assert load(marks=[MARK | {"at": 10, "items": []}]).points is None
    assert load(marks=[MARK | {"at": 11, "items": [], "zero": True}]).points == 0


def test_only_a_marker_who_has_read_the_others_mark_replaces_it(load):
    load()
    other = MARK | {"at": 900, "items": ["item-2"]}
    assert load(marker="b", marks=[other]).trouble == Trouble.MARKERS_DISAGREE
    assert load(marks=[MARK | {"at": 6, "seen": {"b": 900}}]).points == 1


def test_a_file_that_was_edited_after_loading_is_refused(load):
    load()
    with pytest.raises(CourseError, match="may have been edited"):
        load(marks=[MARK | {"items": ["item-2"]}])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": '{"kind": "optcourse ma'}, "is damaged"),
        ({"text": "[]"}, "not a marks file"),
        ({"format": 2}, "newer optcourse"),
        ({"assignment": "hw9"}, "marks of hw9, not of hw"),
        ({"course": "theirs"}, "another course"),
        ({"marker": "c"}, "no page was made"),
        ({"marks": None}, "“marks” must be a list"),
        ({"marks": [MARK | {"answer": "j"}]}, "never handed out"),
        ({"marks": [MARK | {"items": ["item-1", "item-1"]}]}, "an item twice"),
        ({"marks": [MARK | {"items": [["item-1"]]}]}, "has no item"),
        ({"marks": [MARK | {"comment": "x" * 10_001}]}, "limit of 10,000"),
        ({"changes": [CHANGE | {"item": "added-1", "points": 1}]}, "lacks its points or its words"),
        *(({"changes": [CHANGE | {"points": p}]}, "from 0 to 3") for p in (float("nan"), -1, 3.5, "1", True)),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(load, fields, cause):
    with pytest.raises(CourseError, match=f"a.json.*{cause}"):
        load(**fields)
