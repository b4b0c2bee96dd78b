"""How far each assignment has come, and the command that takes it further."""

from dataclasses import dataclass, field
from enum import StrEnum

from optgrade.course import notebooks
from optgrade.course.folder import Course
from optgrade.submissions.versions import Route

from .concerns import Kind
from .outcomes import by_person
from .results import Result, Status
from .sent import Sent, unsent

_PLATFORMS = {Route.CANVAS: "canvas", Route.MOODLE: "moodle"}


class Stage(StrEnum):
    NOT_OURS = "left to nbgrader"
    NOT_RELEASED = "not released"
    RELEASED = "released"
    TO_GRADE = "to be graded"
    TO_MARK = "to be marked"
    NEEDS_YOU = "needs you"
    TO_RETURN = "ready to return"
    WAITING = "waiting for extensions"
    RETURNED = "returned"


@dataclass
class Progress:
    hw: str
    stage: Stage
    commands: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)


def is_unmarked(result: Result) -> bool:
    return result.status == Status.PENDING and bool(result.standing.pending) and not result.outdated


def progress_of(course: Course, hw: str) -> Progress:
    if not notebooks.is_ours(course, hw):
        return Progress(hw, Stage.NOT_OURS)
    if not (course.as_released(hw).exists() or course.students("autograded", hw)):
        return Progress(hw, Stage.NOT_RELEASED, [f"optcourse release {hw}"])
    course.released(hw)
    results = by_person(course, hw)
    if not any(result.handed_in for result in results):
        return Progress(hw, Stage.RELEASED, [f"optcourse grade {hw} submissions.zip"])

    unfinished = [result for result in results if result.status in (Status.PENDING, Status.UNREADABLE)]
    if any(result.outdated for result in unfinished):
        return Progress(hw, Stage.TO_GRADE, [f"optcourse grade {hw}"], results)
    if any(map(is_unmarked, unfinished)):
        marking = [f"optcourse mark {hw}", f"optcourse mark {hw} --load FILE..."]
        return Progress(hw, Stage.TO_MARK, marking, results)
    returning = _to_return(course, hw, results)
    if not all(map(_only_has_time, unfinished)):
        return Progress(hw, Stage.NEEDS_YOU, returning, results)
    if returning:
        return Progress(hw, Stage.TO_RETURN, returning, results)
    return Progress(hw, Stage.WAITING if unfinished else Stage.RETURNED, [], results)


def _only_has_time(result: Result) -> bool:
    return [concern.kind for concern in result.concerns] == [Kind.STILL_HAS_TIME]


def _to_return(course: Course, hw: str, results: list[Result]) -> list[str]:
    routes = {origin.route for result in results for origin in result.origins}
    platform = next((name for route, name in _PLATFORMS.items() if route in routes), None)
    commands = []
    if unsent(course, hw, Sent.FEEDBACK, results):
        upload = f" --to {platform} -o {hw}-feedback.zip" if platform else ""
        commands.append(f"optcourse feedback {hw}{upload}")
    if unsent(course, hw, Sent.SCORES, results):
        commands.append(f"optcourse export {hw} --to {platform or 'csv'} -o {hw}-scores.csv")
    return commands
