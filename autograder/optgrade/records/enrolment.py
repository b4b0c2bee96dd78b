"""The class, as `optcourse roster` last read it. Someone who drops is kept, and can come back."""

from dataclasses import dataclass, field
from pathlib import Path

from optgrade.course import stored
from optgrade.course.folder import Course

FORMAT = 1


@dataclass
class Member:
    """`student` names their folders, and never changes. `aliases` are their logins, emails and other IDs.

    `ids` has those that identify them alone, by the column that each was last in.
    Moodle gives them a new number for each assignment. `groups` are the cells of their row that may name
    their group, and `groups_in` has those of each assignment for which the groups were others.
    """

    student: str
    name: str
    canvas_id: str = ""
    moodle_numbers: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    ids: dict[str, str] = field(default_factory=dict)
    former_names: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    groups_in: dict[str, list[str]] = field(default_factory=dict)
    excused_on_canvas: list[str] = field(default_factory=list)
    dropped: bool = False

    @property
    def names(self) -> list[str]:
        return [name for name in (self.name, *self.former_names) if name.strip()]

    @property
    def email(self) -> str:
        return next((alias for alias in self.aliases if "@" in alias), "")

    @property
    def label(self) -> str:
        """Enough to tell them from a namesake."""
        ids = dict.fromkeys(filter(None, [self.student, self.canvas_id, self.email]))
        return f"{self.name or self.student} ({', '.join(ids)})"

    def groups_for(self, hw: str) -> list[str]:
        return self.groups_in.get(hw, self.groups)


@dataclass
class Worksheet:
    """What a Moodle worksheet says of one assignment, which is `hw` if the instructor said so.

    `titles` are, in the site's language, those of the columns of the identifier, the name, the grade and the
    grade's time. `numbers` maps each student to theirs, which the identifier has after the `prefix`.
    Its file is `named_after` the assignments listed there.
    """

    file: str
    hw: str
    titles: list[str]
    prefix: str
    maximum: str | None
    numbers: dict[str, str]
    named_after: list[str] = field(default_factory=list)


@dataclass
class Enrolment:
    """`canvas_columns` maps the title of each column in Canvas's gradebook to its maximum, if it has one."""

    format: int = FORMAT
    members: list[Member] = field(default_factory=list)
    canvas_columns: dict[str, str | None] = field(default_factory=dict)
    worksheets: list[Worksheet] = field(default_factory=list)

    @classmethod
    def of(cls, course: Course) -> "Enrolment":
        return stored.read_record(cls, class_folder(course) / "roster.json", FORMAT)

    def save(self, course: Course) -> None:
        stored.write_record(class_folder(course) / "roster.json", self)

    @property
    def active(self) -> list[Member]:
        return [member for member in self.members if not member.dropped]


def class_folder(course: Course) -> Path:
    return course.root / ".class"
