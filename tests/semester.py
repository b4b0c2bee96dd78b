"""A synthetic class's term on Canvas or Moodle, played through the commands.

The expected totals are worked out here, from what each student did, with none of the grader's arithmetic.
"""

import copy
import itertools
import re
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from unittest.mock import patch

from classroom import ACCEPTS_NAN
from markers import mark_page
from office import as_csv, read_csv, zip_of
from optgrade.course import notebooks
from optgrade.grading import grader, workers
from optgrade.publishing.demo import filled, solutions

FIRST = ["Ada", "Bo", "Cy", "Di", "Eve", "Finn", "Gus", "Hana", "Ivo", "Jo"]
FIRST += ["Kai", "Lena", "Mo", "Nia", "Omar", "Pia", "Quinn", "Rui", "Tove", "Zoë"]
SYLLABLES = ["ka", "lo", "mi", "ne", "su", "ta", "ri", "po", "vu", "ze"]
LAST = ["".join(parts).title() for parts in itertools.product(SYLLABLES, repeat=3)]
# The students to whom something happens, by their place in the class.
GROUP, JOINS, EXTENDED, LATE, EMAILS, RESUBMITS, ABSENT, OVERRIDDEN, DROPS = (0, 1, 2), *range(3, 11)
NAMESAKES = (11, 12)
PENALTY = Fraction(1, 10)


@dataclass(frozen=True)
class Student:
    k: int

    @property
    def names(self):
        return ("Sam", "Lee") if self.k in NAMESAKES else (FIRST[self.k % 20], LAST[self.k // 20])

    @property
    def email(self):
        return f"u{self.k}@example.edu"

    @property
    def group(self):
        return "Team Red" if self.k in GROUP else ""


class Canvas:
    name = "canvas"

    def __init__(self, assignments):
        self.assignments, self.attachments, self.uploads = assignments, itertools.count(70_000), {}

    def class_file(self, students, hw):
        columns = [f"Homework {name[2:]} ({500 + k})" for k, name in enumerate(self.assignments)]
        rows = [["Student", "ID", "SIS Login ID", "Section", "Group", *columns]]
        rows.append(["    Points Possible", "", "", "", "", *["100.00"] * len(columns)])
        for s in students:
            rows.append(
                [", ".join(reversed(s.names)), 1000 + s.k, s.email, "A", s.group, *[""] * len(columns)]
            )
        return rows

    def file_name(self, student, hw, as_group, late):
        name = re.sub(r"\W", "", student.group if as_group else "".join(reversed(student.names))).lower()
        attachment = self.uploads[hw, student.k] = next(self.attachments)
        return f"{name}_{'LATE_' * late}{1000 + student.k}_{attachment}_{hw}.ipynb"

    def recipients(self, name, hw, group_work):
        """As Canvas reads a file's name: the first two numbers are a user and their present upload."""
        user, attachment = [int(part) for part in name.split("_") if part.isdigit()][:2]
        assert self.uploads[hw, user - 1000] == attachment and name.endswith(".ipynb")
        return GROUP if group_work and user - 1000 in GROUP else (user - 1000,)

    def grades(self, rows, hw):
        assert rows[0][:2] == ["Student", "ID"] and rows[0][-1].startswith(f"Homework {hw[2:]} (")
        assert all(row[-1] for row in rows), "A blank would erase a grade."
        return {int(row[1]) - 1000: row[-1] for row in rows[1:]}


class Moodle:
    name = "moodle"

    def __init__(self, assignments):
        self.assignments = assignments

    def first_number(self, hw):
        return 10_000 * (1 + self.assignments.index(hw))

    def class_file(self, students, hw):
        rows = [["Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum Grade"]]
        rows[0] += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
        for s in students:
            identity = [f"Participant {self.first_number(hw) + s.k}", " ".join(s.names), s.email]
            rows.append([*identity, "Submitted", s.group, "", "100.00", "Yes", "-", "-"])
        return rows

    def file_name(self, student, hw, as_group, late):
        """The group's number is that of a participant who is not in it."""
        name, k = (student.group, LATE) if as_group else (" ".join(student.names), student.k)
        return f"{name}_{self.first_number(hw) + k}_assignsubmission_file/{hw}.ipynb"

    def recipients(self, name, hw, group_work):
        _, number, *plugin = name.split("/")[0].split("_")
        assert plugin == ["assignsubmission", "file"]
        return (int(number) - self.first_number(hw),)

    def grades(self, rows, hw):
        assert {"Identifier", "Grade", "Last modified (grade)"} <= set(rows[0])
        grade = rows[0].index("Grade")
        return {int(row[0].split()[1]) - self.first_number(hw): row[grade] for row in rows[1:] if row[grade]}


_scored = {}


@contextmanager
def running_each_program_once():
    """The class has few distinct programs, though no two notebooks are alike. All else is done for each."""
    real = grader.score

    def score(sandbox, cells, suites, *rest):
        if tuple(cells) not in _scored:
            _scored[tuple(cells)] = real(sandbox, cells, suites, *rest)
        return copy.deepcopy(_scored[tuple(cells)])

    in_this_process = patch.object(
        workers, "Cores", lambda plan, jobs, count: workers.ThisProcess(plan, jobs)
    )
    with patch.object(grader, "score", score), in_this_process:
        yield


class Homework:
    """Student k's work, and what it is worth. Their written answer says which rubric items it meets."""

    def __init__(self, office, hw):
        source = notebooks.read(office.course.source(hw))
        self.hw, self.blank, self.points = hw, office.blank(hw), notebooks.exercise_points(source)
        self.right = solutions(source)
        (self.question,) = self.right.keys() - self.points.keys()
        rubric = re.findall(r"^- \[([\d.]+)\]", self.right.pop(self.question), re.MULTILINE)
        self.items = [Fraction(points) for points in rubric]
        self.out_of = Fraction(sum(self.points.values())) + sum(self.items)

    def work(self, k):
        answers, lost = dict(self.right), 0
        if k % 3 == 1:
            left_blank = list(self.points)[-1]
            del answers[left_blank]
            lost = Fraction(self.points[left_blank])
        elif k % 3 == 2 and "armijo" in answers:
            answers["armijo"], lost = ACCEPTS_NAN, 1
        met = [n for n in range(1, len(self.items) + 1) if (k + 5) >> (n - 1) & 1]
        answers[self.question] = f"Work {k}: $f(x - t g) \\le f(x) - t\\|g\\|^2 / {k + 2}$. It meets {met}."
        score = Fraction(sum(self.points.values())) - lost + sum(self.items[n - 1] for n in met)
        return filled(self.blank, answers), score


def items_met(question, answer):
    return [int(n) for n in re.findall(r"\d+", answer.partition("It meets")[2])]


class Semester:
    """`run` runs a command, and returns what it printed. The second assignment is the eventful one."""

    def __init__(self, office, platform, size, assignments, run):
        self.office, self.platform, self.run, self.assignments = (
            office,
            platform(assignments),
            run,
            assignments,
        )
        self.students = [Student(k) for k in range(size)]
        self.enrolled = [student for student in self.students if student.k != JOINS]
        self.weights = {hw: 10 + 5 * k for k, hw in enumerate(assignments)}
        self.shares, self.days = {}, itertools.count(1)

    def play(self):
        yesterday = f"{datetime.now(UTC) - timedelta(days=1):%Y-%m-%dT%H:%M:%SZ}"
        settings = ["[late]", "percent_per_day = 10", "[totals]", "drop_lowest = 1", "[weights]"]
        settings += [*(f"{hw} = {weight}" for hw, weight in self.weights.items()), "[due]"]
        settings += [f"{hw} = {yesterday}" for hw in self.assignments]
        (self.office.root / "course.toml").write_text("\n".join(settings))
        first, second, *others = self.assignments
        self.read_roster(first)
        self.usual_week(first)
        self.enrolled = [student for student in self.students if student.k != DROPS]
        assert "Joined: " in self.read_roster(second)
        self.run("excuse", first, " ".join(Student(JOINS).names), "--reason", "Joined late")
        self.run("export", first, "--to", self.platform.name, "-o", "upload.csv")
        self.eventful_week(second)
        for hw in others:
            if self.platform.name == "moodle":  # Only a worksheet tells the namesakes' new numbers apart.
                self.read_roster(hw)
            self.usual_week(hw)
        assert self.run("status").count(": returned.") == len(self.assignments)
        self.check_totals()

    def read_roster(self, hw):
        rows = self.platform.class_file(self.enrolled, hw)
        (self.office.folder / "class.csv").write_text(as_csv(rows), encoding="utf-8")
        return self.run("roster", "class.csv")

    def begin(self, hw):
        self.run("release", hw)
        self.homework, self.files, self.work_of = Homework(self.office, hw), {}, {}
        self.scores = {student.k: 0 for student in self.enrolled}

    def hand_in(self, student, work, *, as_group=False, late=False):
        name = self.platform.file_name(student, self.homework.hw, as_group, late)
        notebook, score = self.homework.work(work)
        self.files[student.k] = name, notebook
        for k in GROUP if as_group else [student.k]:
            self.scores[k], self.work_of[k] = score, work

    def download_and_grade(self):
        (self.office.folder / "download.zip").write_bytes(zip_of(dict(self.files.values()), next(self.days)))
        self.run("grade", self.homework.hw, "download.zip")

    def mark(self):
        hw, folder = self.homework.hw, f"marking-{next(self.days)}"
        assert f"optcourse mark {hw}" in self.run("status")
        self.run("mark", hw, "--markers", "tam,uma", "-o", folder)
        pages = sorted((self.office.folder / folder).glob("*.html"))
        self.run(
            "mark", hw, "--load", *(mark_page(page, items_met, comment=lambda *_: "Seen.") for page in pages)
        )

    def usual_week(self, hw):
        self.begin(hw)
        for student in self.enrolled:
            self.hand_in(student, student.k + len(self.shares))
        self.download_and_grade()
        self.mark()
        self.give_back(group_work=False)

    def eventful_week(self, hw):
        self.run("extend", hw, Student(EXTENDED).email, "--days", 3)
        self.begin(hw)
        self.hand_in(Student(GROUP[1]), 2, as_group=True)
        for student in self.enrolled:
            if student.k not in (*GROUP, EXTENDED, EMAILS, ABSENT):
                self.hand_in(student, student.k, late=student.k == LATE)
        if self.platform.name == "canvas":  # Moodle's download does not say what was late.
            self.scores[LATE] -= PENALTY * self.homework.out_of
        self.download_and_grade()
        notebook, self.scores[EMAILS] = self.homework.work(EMAILS)
        self.work_of[EMAILS] = EMAILS
        (self.office.folder / "mail.ipynb").write_bytes(notebooks.dumps(notebook))
        self.run("grade", hw, "mail.ipynb", "--student", " ".join(Student(EMAILS).names))
        self.mark()
        assert self.blank_totals() == {EXTENDED}

        self.hand_in(Student(EXTENDED), EXTENDED, late=True)
        self.hand_in(Student(RESUBMITS), 57)
        self.download_and_grade()
        assert self.blank_totals() == {EXTENDED, RESUBMITS}
        self.mark()
        self.run("override", hw, f"u{OVERRIDDEN}", 47.5, "--reason", "Defended orally")
        self.scores[OVERRIDDEN] = Fraction(95, 2)
        pages = self.give_back(group_work=True)
        assert "Defended orally" in pages[OVERRIDDEN]
        assert ("Late by 1 day" in pages[LATE]) == (self.platform.name == "canvas")

    def give_back(self, group_work):
        """Each student must get the page of their own work, and their own score."""
        hw, to, pages = self.homework.hw, self.platform.name, {}
        said = self.run("feedback", hw, "--to", to, "-o", "feedback.zip")
        with zipfile.ZipFile(self.office.folder / "feedback.zip") as archive:
            for name in archive.namelist():
                pages |= dict.fromkeys(
                    self.platform.recipients(name, hw, group_work), archive.read(name).decode()
                )
        by_hand = {EMAILS} if group_work and to == "canvas" else set()
        assert pages.keys() == self.work_of.keys() - by_hand and ("yourself" in said) == bool(by_hand)
        assert all(f"Work {self.work_of[k]}:" in page and "Seen." in page for k, page in pages.items())

        self.run("export", hw, "--to", to, "-o", "upload.csv", "--zero", "missing")
        grades = self.platform.grades(read_csv(self.office.folder / "upload.csv"), hw)
        self.shares[hw] = {k: score / self.homework.out_of for k, score in self.scores.items()}
        assert grades.keys() == self.scores.keys()
        assert all(abs(Fraction(grades[k]) - 100 * share) <= 0.005 for k, share in self.shares[hw].items())
        return pages

    def totals(self):
        self.run("totals", "-o", "totals.csv")
        header, *rows = read_csv(self.office.folder / "totals.csv")
        email, total = header.index("email"), header.index("total")
        return {int(row[email][1:].partition("@")[0]): row[total] for row in rows}

    def blank_totals(self):
        return {k for k, total in self.totals().items() if not total}

    def check_totals(self):
        totals = self.totals()
        assert totals.keys() == {student.k for student in self.enrolled}
        for k, total in totals.items():
            theirs = [(shares[k], self.weights[hw]) for hw, shares in self.shares.items() if k in shares]
            theirs.remove(min(theirs, key=lambda pair: (pair[0], -pair[1])))
            expected = (
                100 * sum(share * weight for share, weight in theirs) / sum(weight for _, weight in theirs)
            )
            assert abs(Fraction(total) - expected) <= 0.005, (k, total, float(expected))
