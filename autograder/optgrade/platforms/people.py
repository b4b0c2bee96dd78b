"""Who is who. A person has one folder, and their versions hold each platform's ID and name for them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from optgrade.course.archive import safe_name
from optgrade.course.folder import Course, CourseError
from optgrade.records.directory import SPARE, Directory
from optgrade.records.enrolment import Enrolment, Member
from optgrade.records.gradebook import Book
from optgrade.records.names import letters, spellings, words
from optgrade.submissions.ledger import Ledger
from optgrade.submissions.versions import Origin, Route


@dataclass
class Person:
    """`student` names their folder, and `origins` has each assignment's. A Moodle group is a person too."""

    student: str
    origins: list[tuple[str, Origin]] = field(default_factory=list)

    def names(self) -> set[str]:
        return {origin.name for _, origin in self.origins if origin.name} or {self.student}

    def _on(self, route: Route, hw: str) -> list[Origin]:
        """Canvas's user ID holds for the course; its anonymous ID and Moodle's number, for one assignment."""
        this_one_last = sorted(self.origins, key=lambda pair: pair[0] == hw)
        holding = (origin for name, origin in this_one_last if route == Route.CANVAS or name == hw)
        return [origin for origin in holding if origin.route == route]

    def ids(self, route: Route, hw: str) -> set[str]:
        return {origin.id for origin in self._on(route, hw) if origin.id}

    def origin_on(self, route: Route, hw: str) -> Origin | None:
        """What a platform last said of them, if anything, though their work may have come another way."""
        origins = self._on(route, hw)
        return origins[-1] if origins else None


@dataclass
class Identified:
    """`student` is empty if the name fits several people, who are the `namesakes`."""

    student: str
    by_name: bool = False
    namesakes: list[str] = field(default_factory=list)


class People:
    def __init__(self, course: Course, hw: str, arriving: Sequence[Origin] = ()) -> None:
        self.hw = hw
        self.everyone: dict[str, Person] = {}
        self._course, enrolment = course, Enrolment.of(course)
        origins = [choice.named_origin for choice in Ledger(course, hw).choices().values()]
        self.has_roster, self.directory = (
            bool(enrolment.members),
            Directory(enrolment, hw, [*origins, *arriving]),
        )
        # Where each member's work for this assignment is, and each group's.
        self._own_folders: dict[str, str] = {}
        self._group_folders: dict[str, str] = {}
        self._in_use: set[str] = set()
        for name in course.assignments():
            ledger = Ledger(course, name)
            for student in (*course.students("submitted", name), *ledger.choices()):
                self.everyone.setdefault(student, Person(student))
            for student in ledger.choices():
                self.everyone[student].origins += [(name, v.origin) for v in ledger.histories[student].live()]
            if name == hw:
                self._find_folders(ledger)

        self._by_folder = {student.casefold(): student for student in self.everyone}
        self._by_id: dict[tuple[Route, str], list[Person]] = defaultdict(list)
        self._by_spelling: dict[str, set[str]] = defaultdict(set)
        for person in self.everyone.values():
            for route in Route:
                for platform_id in person.ids(route, hw):
                    self._by_id[route, platform_id].append(person)
            for spelling in {spelling for name in person.names() for spelling in spellings(name)}:
                self._by_spelling[spelling].add(person.student)

    def _find_folders(self, ledger: Ledger) -> None:
        latest_last = sorted(ledger.choices().items(), key=lambda item: item[1].named_origin.sequence)
        for folder, choice in latest_last:
            owners = self.directory.owners(folder, choice.named_origin)
            self._in_use.add(folder)
            if owners.group:
                self._group_folders[owners.group] = folder
            elif owners.members:
                self._own_folders[owners.members[0].student] = folder

    def _own_folder(self, member: Member) -> str:
        """Work that was filed under their name may have proved to be a namesake's, or their group's."""
        free = member.student + SPARE if member.student in self._in_use else member.student
        return self._own_folders.get(member.student, free)

    def identify(self, origins: list[Origin]) -> list[Identified]:
        """Ask the roster first, and then what was handed in before."""
        groups = [self.directory.owners("", origin).group for origin in origins]
        fitting = [
            [] if group and origin.route != Route.CANVAS else self.directory.behind(origin)
            for origin, group in zip(origins, groups)
        ]
        claims = Counter(member.student for members in fitting for member in members)
        found = self._from_earlier_work(origins)
        for k, (origin, group, members) in enumerate(zip(origins, groups, fitting)):
            if group in self._group_folders:
                found[k] = Identified(self._group_folders[group])
            elif members:
                found[k] = self._among(members, origin, is_contested=claims[members[0].student] > 1)
        return found

    def _among(self, members: list[Member], origin: Origin, is_contested: bool) -> Identified:
        if self.directory.by_their_id(origin):
            return Identified(self._own_folder(members[0]))
        if len(members) > 1 and origin.route == Route.FOLDER:
            return Identified("", namesakes=[member.label for member in members])
        if len(members) == 1:
            earlier = self.everyone.get(self._own_folders.get(members[0].student, members[0].student))
            known_ids = earlier.ids(origin.route, self.hw) if earlier else set()
            origin.has_a_namesake = bool(known_ids) and origin.id not in known_ids
            if not (is_contested or self.directory.has_another_id(members[0], origin)):
                return Identified(self._own_folder(members[0]))
        # It stays apart until a roster tells the namesakes from each other.
        return Identified(self._by_their_id(origin) or self._new_folder(origin))

    def _from_earlier_work(self, origins: list[Origin]) -> list[Identified]:
        """An ID settles it. A name does only if it is one person's alone, both here and in the download."""
        certain = [self._by_their_id(origin) for origin in origins]
        taken = {student for student in certain if student}
        fitting = [[] if student else self._by_their_name(o) for o, student in zip(origins, certain)]
        claims = Counter(student for candidates in fitting for student in candidates)

        found = []
        for origin, student, candidates in zip(origins, certain, fitting):
            if student:
                found.append(Identified(student))
            elif len(candidates) == 1 and claims[candidates[0]] == 1 and candidates[0] not in taken:
                found.append(
                    Identified(candidates[0], by_name=origin.name not in self.everyone[candidates[0]].names())
                )
            elif len(candidates) > 1 and origin.route == Route.FOLDER:
                found.append(Identified("", namesakes=candidates))
            else:
                found.append(Identified(self._new_folder(origin)))
        return found

    def named(self, text: str) -> str | None:
        """Find the folder for the work of the person or group that an instructor means."""
        if member := self._member(text):
            groups = (self._group_folders.get(letters(group)) for group in member.groups_for(self.hw))
            return next(filter(None, groups), self._own_folder(member))
        if self.directory.in_group(text):
            return self._group_folders.get(letters(text), safe_name(text))
        return self._known_from_work(text)

    def concerned(self, text: str) -> list[str]:
        """Name the students whom a decision is about: one, or all of a group."""
        if member := self._member(text):
            return [member.student]
        if group := [member.student for member in self.directory.in_group(text) if not member.dropped]:
            return group
        if folder := self._known_from_work(text):
            owners = (student for student, own in self._own_folders.items() if own == folder)
            return [next(owners, folder)]
        with suppress(CourseError), Book.open(self._course, self.hw) as book:
            if not self.has_roster and text in book.students():
                return [text]
        raise self.unknown(text)

    def unknown(self, text: str) -> CourseError:
        if not self.has_roster:
            return CourseError(
                f"Nobody called {text!r} is known. Read the class with `optcourse roster FILE`."
            )
        near = " or ".join(member.label for member in self.directory.nearly_called(text))
        advice = f"Did you mean {near}?" if near else "If they have just joined, read the roster again."
        return CourseError(f"Nobody on the roster is called {text!r}. {advice}")

    def _member(self, text: str) -> Member | None:
        members = self.directory.meant_by(text)
        if not (members or self.directory.in_group(text) or text.casefold() in self._by_folder):
            members = self.directory.partly_called(text)
        group = self.directory.in_group(text)
        if members and group and members != group:
            raise CourseError(
                f"{text!r} is a group, and also fits {members[0].label}. Give a name or email instead."
            )
        if len(members) > 1:
            listed = " and ".join(member.label for member in members[:10])
            raise CourseError(f"{text!r} fits {listed}. Give an ID or email instead.")
        return members[0] if members else None

    def _known_from_work(self, text: str) -> str | None:
        origin = Origin(Route.FOLDER, name=text)
        if student := self._by_their_id(origin):
            return student
        by_moodle_id = [person.student for person in self._by_id[Route.MOODLE, text]]
        candidates = by_moodle_id or sorted(
            {s for spelling in spellings(text) for s in self._by_spelling[spelling]}
        )
        if len(candidates) > 1:
            raise CourseError(f"{text!r} fits {' and '.join(candidates)}. Give one of these instead.")
        return candidates[0] if candidates else None

    def _by_their_id(self, origin: Origin) -> str | None:
        if origin.route == Route.FOLDER:
            on_canvas = [person.student for person in self._by_id[Route.CANVAS, origin.name]]
            return self._by_folder.get(safe_name(origin.name).casefold()) or next(iter(on_canvas), None)
        for person in self._by_id[origin.route, origin.id]:
            if origin.route != Route.MOODLE or self._could_be_renamed(person, origin.name):
                return person.student
        return None

    def _could_be_renamed(self, person: Person, name: str) -> bool:
        """Tell a new surname, or the end of blind marking, from a group that has a participant's number."""
        for earlier in person.names():
            was_blind = any(len(self._by_spelling[spelling]) > 1 for spelling in spellings(earlier))
            if was_blind or earlier == "Participant" or set(words(earlier)) & set(words(name)):
                return True
        return False

    def _by_their_name(self, origin: Origin) -> list[str]:
        if origin.route == Route.ANONYMOUS_CANVAS or origin.name == "Participant":
            return []
        students = sorted(
            {student for spelling in spellings(origin.name) for student in self._by_spelling[spelling]}
        )
        students = [student for student in students if not self.directory.with_folder(student)]
        return [student for student in students if self._could_be(self.everyone[student], origin)]

    def _could_be(self, person: Person, origin: Origin) -> bool:
        if origin.id and person.ids(origin.route, self.hw):  # They have another ID.
            return False
        # Platforms order a name's words differently, but within one, Li Wei and Wei Li are two people.
        on_this_route = [other.name for _, other in person.origins if other.route == origin.route]
        if origin.route == Route.FOLDER and all(other.route == Route.IN_PLACE for _, other in person.origins):
            on_this_route = [person.student]
        return not on_this_route or words(origin.name) in map(words, on_this_route)

    def _new_folder(self, origin: Origin) -> str:
        numbered = origin.id and origin.route != Route.ANONYMOUS_CANVAS
        student = safe_name(f"{origin.name}_{origin.id}" if numbered else origin.name)
        owner = self.everyone.get(self._by_folder.get(student.casefold(), ""))
        if owner and origin.route == Route.ANONYMOUS_CANVAS:  # Another assignment drew the same letters.
            return f"{student}_{self.hw}"
        return owner.student if owner else student
