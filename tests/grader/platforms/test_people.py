import pytest

from optgrade.course.folder import CourseError
from optgrade.platforms.people import People


def on_moodle(*people):
    return {f"{person}_assignsubmission_file/work.ipynb": b"{}" for person in people}


def test_a_moodle_student_keeps_one_folder_although_their_number_changes(office):
    office.take_in(on_moodle("Ada_1", "Sam_2"), hw="hw1")
    office.take_in(on_moodle("Ada_7", "Sam_8", "Sam_9"))
    assert office.course.students("submitted", "hw2") == ["Ada_1", "Sam_8", "Sam_9"]


def test_a_person_has_one_folder_across_canvas_moodle_and_plain_files(office):
    office.take_in({"lovelaceada_101_5_hw1.ipynb": b"{}"}, hw="hw1")
    office.take_in(on_moodle("Ada Lovelace_7"))
    office.take_in({"ada_lovelace_hw2.ipynb": b"[]"}, day=11)
    assert office.course.students("submitted", "hw2") == ["lovelaceada_101"]
    people = People(office.course, "hw2")
    assert {people.named(text) for text in ("101", "7", "Lovelace, Ada")} == {"lovelaceada_101"}


def test_a_name_that_fits_two_people_is_never_guessed(office):
    office.take_in(on_moodle("Sam Lee_8", "Sam Lee_9"))
    intake = office.take_in({"sam_lee.ipynb": b"[]"})
    assert (intake.students, intake.namesakes) == (0, {"sam_lee": ["Sam Lee_8", "Sam Lee_9"]})
    with pytest.raises(CourseError, match="Sam Lee_8 and Sam Lee_9"):
        People(office.course, "hw2").named("Sam Lee")
