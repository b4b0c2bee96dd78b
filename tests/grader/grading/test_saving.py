import pytest

from office import Remembering
from optgrade.grading.batch import Batch, open_ledger
from optgrade.grading.plan import Plan


class StoppedAfterOne(Remembering):
    def results(self):
        yield next(super().results())
        raise KeyboardInterrupt


def test_each_result_is_saved_before_the_next_is_awaited(office):
    for student in ("ada", "bo"):
        office.hand_in(student, office.solved())
    plan = Plan.of(office.course, "hw2")
    with open_ledger(office.course, "hw2") as ledger:
        batch = Batch(ledger, plan)
        with pytest.raises(KeyboardInterrupt):
            batch.run(StoppedAfterOne(plan, batch.due()))
        assert [job.student for job in batch.due()] == ["bo"]
    assert office.outcome("ada") == ("graded", "44")
    assert office.outcome("bo") == ("pending", "")
