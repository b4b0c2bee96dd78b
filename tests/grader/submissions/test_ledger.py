import pytest

from optgrade.course.folder import CourseError
from optgrade.submissions.ledger import Ledger


def in_submitted(office):
    return {path.parent.name: path.read_bytes() for path in office.root.glob("submitted/ada/*/hw2.ipynb")}


def test_each_version_that_was_seen_in_a_folder_is_kept(office):
    for content in (b"first", b"second", b"second", b"third"):
        office.hand_in("ada", content)
        Ledger(office.course, "hw2").bring_up_to_date()
    assert in_submitted(office) == {"hw2": b"third", "hw2.earlier-1": b"first", "hw2.earlier-2": b"second"}


def test_a_renamed_folder_takes_its_history_along(office):
    office.hand_in("typo", b"work")
    Ledger(office.course, "hw2").bring_up_to_date()
    (office.root / "submitted/typo").rename(office.root / "submitted/ada")
    ledger = Ledger(office.course, "hw2")
    ledger.bring_up_to_date()
    assert (list(ledger.histories), ledger.predecessors()) == (["ada"], {"ada": "typo"})


@pytest.mark.parametrize("text, cause", [('{"format": 99}', "newer optcourse"), ("[", "damaged")])
def test_a_ledger_that_cannot_be_read_is_not_started_afresh(office, text, cause):
    (office.root / ".versions/hw2.json").write_text(text)
    with pytest.raises(CourseError, match=cause):
        Ledger(office.course, "hw2")
