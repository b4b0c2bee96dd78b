"""Each thing that a student handed in, and which of them counts."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from . import stamps


class Route(StrEnum):
    CANVAS = "Canvas"
    ANONYMOUS_CANVAS = "Canvas, anonymous"
    MOODLE = "Moodle"
    FOLDER = "folder"
    IN_PLACE = "in place"  # Put into submitted/ by nbgrader's Collect, or by hand.


@dataclass
class Origin:
    """What a download said of one student.

    `sequence` is Canvas's attachment number, which grows with time. `newest_first` orders their files.
    It `has_a_namesake` if someone of its name was already known there by another ID.
    """

    route: Route = Route.IN_PLACE
    id: str = ""
    name: str = ""
    late: bool = False
    sequence: int = 0
    newest_first: list[str] = field(default_factory=list)
    has_a_namesake: bool = False


@dataclass
class Version:
    """`work` is the digest of the student's files, and `files` of those with the exchange's receipts.

    `stamp` is its timestamp.txt. `dated` is its newest file's time, which in a download is the time of
    downloading: it orders versions, but says nothing of lateness. `received` is when it came into the course.
    One that is `chosen` was picked by the instructor, and counts whatever its date.
    """

    number: int
    work: str
    files: str
    origin: Origin
    stamp: str | None
    dated: float
    received: float
    intake: int = 0
    chosen: bool = False
    undone: bool = False


class OrderDoubt(StrEnum):
    SAME_DATE = auto()
    OTHER_ROUTE = auto()


@dataclass
class Choice:
    """The version that counts, with the `earlier` ones that counted before it, in order.

    `passed_over` came later, but is older. With a `doubt`, the evidence does not show which is the newer.
    """

    version: Version
    earlier: list[Version] = field(default_factory=list)
    passed_over: Version | None = None
    doubt: OrderDoubt | None = None

    @property
    def downloaded(self) -> Version:
        """The version that a change in place was made to."""
        newest_first = (self.version, *reversed(self.earlier))
        return next((v for v in newest_first if v.origin.route != Route.IN_PLACE), self.version)

    @property
    def origin(self) -> Origin:
        return self.downloaded.origin

    @property
    def named_origin(self) -> Origin:
        """The last origin that says whose the work is. A file that came by email has no name of its own."""
        newest_first = (self.version, *reversed(self.earlier))
        return next((version.origin for version in newest_first if version.origin.name), Origin())

    def replaced_by(self, version: Version, doubt: OrderDoubt | None = None) -> "Choice":
        return Choice(version, [*self.earlier, self.version], None, doubt)


def choose(versions: list[Version]) -> Choice | None:
    """Go through the versions in the order of their arrival. A later one counts unless it is older."""
    choice = None
    newest: dict[Route, Version] = {}
    for version in (version for version in versions if not version.undone):
        route, peer = version.origin.route, newest.get(version.origin.route)
        is_older = peer is not None and _age(version, peer) < 0
        if not is_older:
            newest[route] = version
        if choice is None:
            choice = Choice(version)
        elif version.chosen or route == Route.IN_PLACE:
            choice = choice.replaced_by(version)
        elif is_older:
            choice = _passing_over(choice, version)
        elif peer and version.files == peer.files:
            choice = _seen_again(choice, version, peer)
        else:
            choice = _newer_on_its_route(choice, version, peer)
    return choice


def _age(version: Version, other: Version) -> float:
    """Positive if `version` is the newer, by the best evidence that both have."""
    if version.origin.sequence and other.origin.sequence and version.origin.sequence != other.origin.sequence:
        return version.origin.sequence - other.origin.sequence
    by_stamps = _age_by_stamps(version, other)
    return by_stamps if by_stamps else version.dated - other.dated


def _age_by_stamps(version: Version, other: Version) -> float:
    ours, theirs = stamps.readings(version.stamp or ""), stamps.readings(other.stamp or "")
    return (ours[0] - theirs[0]).total_seconds() if ours and theirs else 0.0


def _passing_over(choice: Choice, version: Version) -> Choice:
    has_counted = any(version.work == other.work for other in (choice.version, *choice.earlier))
    return choice if has_counted else replace(choice, passed_over=version)


def _seen_again(choice: Choice, version: Version, peer: Version) -> Choice:
    """A new download of the same work undoes no repair, but Canvas may no longer call it late."""
    if choice.version is peer:
        return replace(choice, version=version)
    return replace(choice, earlier=[version if other is peer else other for other in choice.earlier])


def _newer_on_its_route(choice: Choice, version: Version, peer: Version | None) -> Choice:
    if version.work == choice.version.work:
        return choice.replaced_by(version)
    by_stamps = _age_by_stamps(version, choice.version)
    if by_stamps < 0:
        return _passing_over(choice, version)
    current = choice.downloaded
    if not by_stamps and current.origin.route != version.origin.route and version.dated < current.dated:
        return choice.replaced_by(version, OrderDoubt.OTHER_ROUTE)
    was_replaced = any(version.work == other.work for other in choice.earlier)
    if was_replaced and peer and _age(version, peer) == 0:
        return choice.replaced_by(version, OrderDoubt.SAME_DATE)
    return choice.replaced_by(version)
