import re
from contextlib import closing
from dataclasses import replace

import pytest

from classroom import ACCEPTS_NAN, RIGHT, insert
from optgrade.course import notebooks
from optgrade.course.archive import in_folder
from optgrade.grading import pointing
from optgrade.grading.grader import Grader
from optgrade.grading.plan import Plan
from optgrade.reports import feedback

pytestmark = pytest.mark.slow

UNFORESEEN = "\n\n" + RIGHT["exact_quadratic"].replace("-slope / curvature", "-slope / curvature ** 2")
(LINE,) = [k for k, line in enumerate(UNFORESEEN.splitlines(), 1) if "** 2" in line]


def test_feedback_names_the_line_in_the_definition_that_counts_and_carries_the_section_of_a_hint(office):
    office.grade({"ada.ipynb": insert(office.solved(armijo=ACCEPTS_NAN), None, UNFORESEEN)})
    page = feedback.page(office.result("ada"))
    assert f"Look at line {LINE}." in page and "return -slope / curvature ** 2" in page
    anchor = re.search(r'href="#([\w-]+)">lecture 04, “Leaving the domain”', page)[1]
    assert re.search(rf'id="{anchor}"><h2>From lecture 04, “Leaving the domain”</h2>.*NaN', page, re.DOTALL)


def test_the_search_changes_no_score_and_is_given_no_hidden_case(office, monkeypatch):
    path = office.hand_in("ada", office.solved(exact_quadratic=UNFORESEEN))
    requests, search_in = [], pointing.search_in
    monkeypatch.setattr(pointing, "search_in", lambda *given: requests.append(given[1]) or search_in(*given))

    plan, reports = Plan.of(office.course, "hw2"), []
    with closing(Grader(plan)) as grader:
        for grader.plan in (plan, replace(plan, search_seconds=0)):
            reports.append(dict(notebooks.reports(grader.grade(in_folder(path.parent))))["exact_quadratic"])
    assert reports[0].pointers and replace(reports[0], pointers=[]) == reports[1]

    (sent,) = (str(request.to_json()) for request in requests)
    (suite,) = (suite for suite in plan.checks.suites if suite.name == "exact_quadratic")
    hidden = {key: case for key, (_, case) in suite.keyed_cases().items() if not case.visible}
    assert hidden and not any(
        str(case.arguments) in sent or f"'{key}'" in sent for key, case in hidden.items()
    )
