"""Who is who. A person has one folder, and their versions hold each platform's ID and name for them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from optgrade.course.archive import safe_name
from optgrade.course.folder import Course, CourseError
from optgrade.submissions.ledger import Ledger
from optgrade.submissions.versions import Origin, Route

from .names import spellings, words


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
    def __init__(self, course: Course, hw: str) -> None:
        self.hw = hw
        self.everyone: dict[str, Person] = {}
        for name in course.assignments():
            ledger = Ledger(course, name)
            for student in (*course.students("submitted", name), *ledger.choices()):
                self.everyone.setdefault(student, Person(student))
            for student in ledger.choices():
                self.everyone[student].origins += [(name, v.origin) for v in ledger.histories[student].live()]

        self._by_folder = {student.casefold(): student for student in self.everyone}
        self._by_id: dict[tuple[Route, str], list[Person]] = defaultdict(list)
        self._by_spelling: dict[str, set[str]] = defaultdict(set)
        for person in self.everyone.values():
            for route in Route:
                for platform_id in person.ids(route, hw):
                    self._by_id[route, platform_id].append(person)
            for spelling in {spelling for name in person.names() for spelling in spellings(name)}:
                self._by_spelling[spelling].add(person.student)

    def identify(self, origins: list[Origin]) -> list[Identified]:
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
        """Find the one person whom an instructor means by a folder's name, an ID or a name."""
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
