"""Sort a Canvas or Moodle download, or a plain folder of notebooks, into submitted/."""

import re
import shutil
import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath

from optgrade.course.archive import Entry, Unreadable, fingerprint, in_folder, in_zip, one_file, safe_name
from optgrade.course.folder import Course, CourseError
from optgrade.records.remarks import Remarks
from optgrade.submissions.submission import RECEIPTS, Origin, Submission

from .folders import by_student

_CANVAS = re.compile(
    r"(?:(?!LATE_)(?P<name>[^/]*?)_)?(?P<late>LATE_)?(?P<id>[1-9]\d*)_(?:(?P<number>[1-9]\d*)_(?P<file>.+)|(?P<page>text|link)\.html)"
)
_MOODLE = re.compile(r"(?:.*/)?(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.+)")


@dataclass
class Arrival:
    origin: Origin
    files: list[tuple[int, Entry]] = field(default_factory=list)


@dataclass
class Intake:
    platform: str
    students: int
    unmatched: list[str]
    notes: list[str]


def take_in(course: Course, hw: str, source: Path) -> Intake:
    if not source.exists():
        raise CourseError(f"There is no file or folder {source}.")
    if course.root.is_relative_to(source.resolve()):
        raise CourseError(f"{source} holds the course itself. Name a folder that holds only submissions.")
    try:
        if source.suffix.lower() == ".ipynb" and source.is_file():
            entries = [one_file(source, source.name)]
        else:
            entries = in_folder(source) if source.is_dir() else in_zip(source)
    except Unreadable as cause:
        raise CourseError(f"{source} is not a folder or a notebook, and {cause}.") from None
    escaping = [
        e for e in entries if e.name.startswith("/") or ".." in e.name.split("/") or re.match(r"\w:/", e.name)
    ]
    others = [name for name in course.assignments() if name != hw]
    platform, arrivals, unmatched = _recognise([e for e in entries if e not in escaping], hw, others)

    notes, known = [], _known_students(course, hw, platform, arrivals)
    for key, arrival in arrivals.items():
        student = known.get(key) or safe_name(key if platform == "folder" else f"{arrival.origin.name}_{key}")
        notes += _store(Submission(course, student, hw), arrival)
    for entry in escaping + unmatched:
        _keep_unmatched(course.root / "unmatched" / hw, entry)
    return Intake(platform, len(arrivals), [entry.name for entry in escaping + unmatched], notes)


def _recognise(
    entries: list[Entry], hw: str, others: list[str]
) -> tuple[str, dict[str, Arrival], list[Entry]]:
    """A download is of one platform: the one whose pattern most of its notebooks follow."""
    moodle = [_MOODLE.fullmatch(entry.name) for entry in entries]
    canvas = [_CANVAS.fullmatch(PurePosixPath(entry.name).name) for entry in entries]
    notebooks = sum(entry.name.lower().endswith(".ipynb") for entry in entries)
    # In ada_2026_10_hw2.ipynb and bo_2026_10_hw2.ipynb the numbers are a date, and not each student's ID.
    ids, names = ({match[part] for match in canvas if match} for part in ("id", "name"))
    is_canvas = any(canvas) and 2 * sum(map(bool, canvas)) >= notebooks and 2 * len(ids) > len(names)
    if not any(moodle) and not is_canvas:
        people, unmatched = by_student(entries, hw, others)
        arrivals = {
            name: Arrival(Origin("folder", name=name), [(0, e) for e in files])
            for name, files in people.items()
        }
        return "folder", arrivals, unmatched

    platform, matches = ("Moodle", moodle) if any(moodle) else ("Canvas", canvas)
    arrivals = {}
    for entry, match in zip(entries, matches):
        if match:
            parts = match.groupdict()
            name = unicodedata.normalize("NFC", parts["name"] or "student")
            arrival = arrivals.setdefault(parts["id"], Arrival(Origin(platform, parts["id"], name)))
            number = int(parts.get("number") or 0)
            arrival.files.append((number, replace(entry, name=parts["file"] or f"{parts['page']}.html")))
            if number >= arrival.origin.sequence:
                arrival.origin.sequence, arrival.origin.late = number, bool(parts.get("late"))
    return platform, arrivals, [entry for entry, match in zip(entries, matches) if not match]


def _known_students(course: Course, hw: str, platform: str, arrivals: dict[str, Arrival]) -> dict[str, str]:
    """Keep one folder for each student, though Canvas may change their name and Moodle their number."""
    submissions = [
        Submission(course, s, name)
        for name in course.assignments()
        for s in course.students("submitted", name)
    ]
    origins = [(s, origin) for s in submissions if (origin := s.origin()).platform == platform and origin.id]
    known = {origin.id: s.student for s, origin in origins if platform == "Canvas" or s.hw == hw}
    if platform == "Moodle":
        names = Counter(arrival.origin.name for arrival in arrivals.values())
        for key, arrival in arrivals.items():
            namesakes = {s.student for s, origin in origins if origin.name == arrival.origin.name}
            if len(namesakes) == names[arrival.origin.name] == 1 and namesakes.isdisjoint(known.values()):
                known.setdefault(key, *namesakes)
    return known


def _store(submission: Submission, arrival: Arrival) -> list[str]:
    origin, folder, earlier = arrival.origin, submission.folder, submission.origin()
    notes = []
    if earlier.platform == origin.platform and earlier.sequence > origin.sequence and folder.exists():
        # The download of another assignment may have been taken in by mistake.
        if not Remarks.of(submission.last_graded()).unreadable:
            return [f"{submission.student}: kept the submission that is already here, which is newer."]
        notes = [f"{submission.student}: replaced a newer submission, which was unreadable."]

    staging = folder.with_name(f".{submission.hw}.incoming")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    for number, entry in sorted(arrival.files, key=lambda pair: -pair[0]):
        parts = [safe_name(part) for part in entry.name.split("/")][-10:]
        if origin.platform != "folder" and parts[-1] in RECEIPTS:  # A student must not set their own time.
            parts[-1] = f"uploaded-{parts[-1]}"
        name = _copy(entry, staging, "/".join(parts))
        origin.newest_first += [name] * bool(number)

    incoming = fingerprint(in_folder(staging))
    if folder.exists() and fingerprint(in_folder(folder)) == incoming:
        shutil.rmtree(staging)
    else:
        if incoming in (fingerprint(in_folder(p)) for p in folder.parent.glob(f"{submission.hw}.earlier-*")):
            notes.append(f"{submission.student}: this version had been replaced. Is the download an old one?")
        if folder.exists():
            folder.rename(
                next(
                    p
                    for k in count(1)
                    if not (p := folder.with_name(f"{submission.hw}.earlier-{k}")).exists()
                )
            )
        staging.rename(folder)
    submission.save_origin(origin)
    return notes


def _copy(entry: Entry, folder: Path, name: str) -> str:
    """Write a file under a name that is still free. One that cannot be read leaves a note of why."""
    if any((folder / parent).is_file() for parent in PurePosixPath(name).parents):
        name = name.replace("/", "-")
    path = PurePosixPath(name)
    name = next(
        n
        for k in count()
        if not (folder / (n := str(path.with_stem(f"{path.stem}{f'~{k}' * bool(k)}")))).exists()
    )
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    entry.copy_to(folder / name)
    return name


def _keep_unmatched(folder: Path, entry: Entry) -> None:
    name = safe_name(entry.name)
    kept = [replace(other, name=entry.name) for other in in_folder(folder) if other.size == entry.size]
    if fingerprint([entry]) not in (fingerprint([other]) for other in kept):
        _copy(entry, folder, name)
