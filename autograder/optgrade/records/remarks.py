"""What the grader found in a submission, beside its scores."""

from dataclasses import dataclass, field

from optgrade.course.notebooks import Notebook


@dataclass
class Remarks:
    """What the autograded notebook's metadata records, beside the cells.

    `repairs` were made to the file, and `doubts` need a person. `key` changes when the submission or
    the checks do, and `work` only when the submission does.
    """

    assignment: str
    format: int = 1
    file: str = ""
    unreadable: str = ""
    repairs: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    unanswered: list[str] = field(default_factory=list)
    key: str = ""
    work: str = ""

    @classmethod
    def of(cls, notebook: Notebook) -> "Remarks":
        """Read them back. Under stock nbgrader the metadata is the student's, so check each type."""
        remarks, stored = cls(""), notebook["metadata"].get("optcourse")
        for name, default in vars(remarks).copy().items():
            if isinstance(stored, dict) and type(value := stored.get(name)) is type(default):
                setattr(remarks, name, [*map(str, value)] if isinstance(value, list) else value)
        return remarks
