from types import SimpleNamespace

import pytest

from optgrade.course.folder import CourseError
from optgrade.records.results import Status
from optgrade.records.totals import Counted, total_of


def assignment(hw, weight, score, out_of=50):
    status = score if isinstance(score, Status) else Status.GRADED
    return Counted(hw, out_of, weight, {"ada": SimpleNamespace(status=status, score=score)}, taken_in=True)


@pytest.mark.parametrize(
    "scores, drops, percent, dropped",
    [
        ([40, 25, 50], 0, (80 + 2 * 50 + 3 * 100) / 6, []),
        ([40, 25, 50], 1, (80 + 3 * 100) / 4, ["hw2"]),
        ([25, 25, 50], 1, (50 + 3 * 100) / 4, ["hw2"]),
        ([40, Status.MISSING, 50], 0, (80 + 3 * 100) / 6, []),
        ([40, Status.EXCUSED, 50], 0, (80 + 3 * 100) / 4, []),
        ([40, Status.EXCUSED, 45], 5, 90, ["hw1"]),
        ([40, Status.PENDING, 50], 1, None, []),
        ([40, Status.UNREADABLE, 50], 1, None, []),
        ([Status.EXCUSED] * 3, 0, None, []),
    ],
)
def test_a_total_is_the_weighted_mean_of_the_percentages_that_are_kept(scores, drops, percent, dropped):
    total = total_of("ada", [assignment(f"hw{k}", k, score) for k, score in enumerate(scores, 1)], drops)
    assert (total.percent, total.dropped) == (pytest.approx(percent), dropped)


def test_an_assignment_without_weight_is_neither_waited_for_nor_dropped():
    counted = [
        assignment("hw1", 0, Status.PENDING),
        assignment("hw2", 1, 10, out_of=40),
        assignment("hw3", 1, 10),
    ]
    assert total_of("ada", counted, 1).percent == 25


def test_work_that_is_due_and_not_taken_in_is_pending_and_weights_must_be_complete(office):
    office.enrol([["Name", "Email"], ["=1+1", "ada@x.edu"]])
    office.set_late_policy()
    (row,) = office.totals().values()
    assert (row["name"], row["total"], row["notes"]) == ("'=1+1", "", "hw2 pending")
    office.edit("course.toml", "[due]", "[weights]\nhw1 = 1\n[due]")
    with pytest.raises(CourseError, match="lacks hw2"):
        office.totals()
