import pytest

from semester import Canvas, Moodle, Semester, running_each_program_once


@pytest.mark.slow
@pytest.mark.parametrize("platform", [Canvas, Moodle])
def test_an_eventful_term_gives_everyone_their_own_feedback_scores_and_total(office, platform):
    with running_each_program_once():
        Semester(office, platform, 14, ["hw1", "hw2", "hw3"], office.command).play()
