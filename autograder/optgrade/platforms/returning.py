"""Name each feedback page as a platform's bulk upload expects, so that it reaches its student."""

from dataclasses import dataclass, field

from optgrade.course.archive import safe_name
from optgrade.course.folder import Course
from optgrade.records.enrolment import Enrolment
from optgrade.records.names import letters
from optgrade.records.results import Result
from optgrade.submissions.versions import Route

from .numbers import last_from, moodle_numbers


@dataclass
class Addresses:
    """`files` maps a name in the zip to the result whose page it is. The platform cannot take the `rest`."""

    files: dict[str, Result] = field(default_factory=dict)
    rest: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def for_canvas(hw: str, submissions: list[Result]) -> Addresses:
    """Canvas takes the first two numbers for the user and their upload, and comments to their whole group.

    It gives the comment's file the name of that upload. So a notebook must be answered with a notebook.
    """
    addresses = Addresses()
    for result in submissions:
        origin = last_from(Route.CANVAS, result)
        if origin is None or not origin.sequence:
            addresses.rest.append(result)
            continue
        name = letters(origin.name).lstrip("0123456789") or "student"
        uploaded = origin.newest_first[0] if origin.newest_first else ""
        kind = "ipynb" if uploaded.lower().endswith(".ipynb") else "html"
        addresses.files[f"{name}_{origin.id}_{origin.sequence}_{hw}-feedback.{kind}"] = result
    return addresses


def for_moodle(course: Course, hw: str, people: list[Result], has_page: set[str]) -> Addresses:
    """Moodle takes the number after the first underscore for a participant's, even in a group's folder.

    So each member of a group gets a folder of their own, and work that may be a group's gets none.
    """
    enrolment = Enrolment.of(course)
    numbers = moodle_numbers(enrolment, hw, people)
    addresses = Addresses(notes=numbers.notes)
    for person in (person for person in people if person.handed_in and person.submission.student in has_page):
        number, is_a_stranger = (
            numbers.of.get(person.standing.student),
            enrolment.members and not person.owners.members,
        )
        if not number or is_a_stranger:
            addresses.rest.append(person)
            continue
        name = safe_name(person.standing.name).replace("_", " ")
        addresses.files[f"{name}_{number}_assignsubmission_file/{hw}-feedback.html"] = person
    if addresses.files and not enrolment.members:
        addresses.notes.append(
            "No roster was read, so each folder is taken to be one student's. For group work, do not upload "
            "this: read the worksheet with `optcourse roster FILE` first."
        )
    return addresses
