"""Look through a release for solutions, hidden cases and the seed."""

import re
from collections.abc import Iterator

from optcourse.checking import unpack
from optgrade.course import notebooks
from optgrade.course.archive import in_folder
from optgrade.course.folder import Course

_SHORTEST_SOLUTION = 25  # Anything shorter could stand in a statement by chance.


def leaks(course: Course, hw: str) -> Iterator[str]:
    files = in_folder(course.root / "release" / hw)
    texts = {entry.name: entry.read().decode(errors="replace") for entry in files}
    texts[f"{hw}.ipynb"] = "\n".join(cell["source"] for cell in notebooks.read(course.released(hw))["cells"])

    packed = re.search(r'load_checks\("""(.*?)"""', texts[f"{hw}.ipynb"], re.DOTALL)
    suites = unpack(packed[1]) if packed else []
    rules = [rule for suite in suites for rule in (suite.accept, suite.symptom, suite.sketch) if rule]
    texts["the self-checks"] = "\n".join(rules)
    if any(not case.visible for suite in suites for check in suite.checks for case in check.cases):
        yield "The self-checks hold a hidden case."

    answers = notebooks.answers(notebooks.read(course.source(hw)))
    solutions = {cell: _without_spaces(_solution(answer)) for cell, answer in answers.items()}
    for name, text in texts.items():
        if course.seed() in text:
            yield f"{name} holds the secret seed."
        if "hidden_score" in text or "optgrade.authoring" in text:
            yield f"{name} holds a hidden test or an exercise's definition."
        searched = _without_spaces(text)
        for cell, solution in solutions.items():
            if len(solution) > _SHORTEST_SOLUTION and solution in searched:
                yield f"{name} holds the solution of {cell}."


def _solution(answer: str) -> str:
    marked = re.findall(r"BEGIN SOLUTION.*?\n(.*?)\n[^\n]*END SOLUTION", answer, re.DOTALL)
    return "".join(marked) if marked else answer


def _without_spaces(text: str) -> str:
    return "".join(text.split())
