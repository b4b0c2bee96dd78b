"""Each answer has its slip on the lines marked `#!`. None of these exercises has a known mistake."""

import textwrap
from dataclasses import replace

import numpy as np
import pytest

from optcourse.checking import Program, SearchRequest, judge_here
from optcourse.checking.search.edits import Topic
from optcourse.checking.search.findings import Finding, Spot
from optcourse.checking.search.searching import search
from optcourse.selfcheck import explained
from optgrade.publishing.verify import define
from tasks import SETUP, from_a_file, suite_of

RNG = np.random.default_rng(0)


def centred(X):
    return X - X.mean(axis=0)


def powers(x, n):
    if n < 0:
        raise ValueError
    return np.array([x**k for k in range(n + 1)])


def powers_of_some(x, n):
    if len(x) == 0:
        raise ValueError
    return powers(x, n)


def digits(n):
    return [int(digit) for digit in str(n)]


def initials(name):
    return "".join(word[0] for word in name.upper().split())


MATRICES = [(RNG.normal(size=shape),) for shape in ((3, 3), (4, 2), (2, 5))]
VECTORS = [(RNG.uniform(1, 2, 2), n) for n in (0, 1, 3, 4)]
SUITES = {
    "centred": suite_of(centred, MATRICES, unchanged=MATRICES[:1]),
    "powers": suite_of(powers, VECTORS, refused=[(np.ones(2), -1)]),
    "digits": suite_of(digits, [(n,) for n in (0, 7, 10, 99, 305, 4821)]),
    "initials": suite_of(initials, [("ada lovelace",), ("Bo",), ("a  b c",), ("",)]),
}
POWERS = """\
def powers(x, n):
    if n < 0:
        raise ValueError("n is negative")
    row = np.ones(len(x))
    rows = [row]
    for k in range(n):
        row = row * x
        rows.append(row)
    return np.array(rows)
"""


def slip(*pairs):
    code = POWERS
    for old, new in zip(pairs[::2], pairs[1::2]):
        assert code.count(old) == 1
        code = code.replace(old, new)
    return code


SLIPS = {
    "an operator": slip("row * x", "row + x  #!"),
    "a constant": slip("n < 0:", "n < 1:  #!"),
    "a bound": slip("range(n):", "range(1, n):  #!"),
    "a swapped name": slip("append(row)", "append(x)  #!"),
    "a missing copy": slip("row = row * x", "row *= x  #!"),
    "an indentation": slip("        rows.append(row)", "    rows.append(row)  #!"),
    "an order": slip(
        "row = row * x\n        rows.append(row)", "rows.append(row)  #!\n        row = row * x  #!"
    ),
    "a print": slip("return np.array(rows)", "print(np.array(rows))  #!"),
    "a returned error": slip('raise ValueError("n is negative")', "return ValueError()  #!"),
    "two at once": slip("row * x", "row / x  #!", "range(n):", "range(n + 1):  #!"),
    "an axis": "def centred(X):\n    middle = X.mean(axis=1)  #!\n    return X - middle",
    "an argument changed": "def centred(X):\n    X -= X.mean(axis=0)  #!\n    return X",
    "a helper": "def mean(X):\n    return X.sum(axis=0)  #!\n\ndef centred(X):\n    return X - mean(X)",
    "a base case": """
        def digits(n):
            if n <= 10:  #!
                return [n]
            return digits(n // 10) + [n % 10]""",
    "an endless recursion": """
        def digits(n):
            if n < 0:  #!
                return [n]
            return digits(n // 10) + [n % 10]""",
    "an endless loop": """
        def digits(n):
            found = [n % 10]
            while n >= 10:
                n // 10  #!
                found.insert(0, n % 10)
            return found""",
    "a method": """
        def initials(name):
            words = name.lower().split()  #!
            return "".join(word[0] for word in words)""",
    "a variable that an edit can go round": """
        def initials(name):
            words = name.upper().split()
            some = [word for word in words if word.startswith(("A", "B"))]  #!
            return "".join(word[0] for word in some)""",
    "a branch that an edit can go round": """
        def digits(n):
            if n <= 0:
                return ["nought", "nothing"]  #!
            return [int(digit) for digit in str(n)]""",
}


def report_on(code):
    name = next(name for name in SUITES if f"def {name}(" in code)
    suite, program = SUITES[name], Program.of(name, [SETUP, code])
    finding = search(SearchRequest(program, suite, seconds=10))
    brief = replace(suite, seconds=0.05)
    report = judge_here(brief, define(name, SETUP, code), hurry=True)
    finding.add_to(report, program, suite)
    return report


@pytest.mark.parametrize("kind", SLIPS)
def test_the_line_of_a_slip_is_named_and_shown_as_the_student_wrote_it(kind):
    code = textwrap.dedent(SLIPS[kind])
    lines = dict(enumerate(code.splitlines(), 1))
    marked = {number for number, line in lines.items() if "#!" in line}
    report = report_on(code)
    named = [pointer.line for pointer in report.pointers]
    assert set(named) == marked if kind == "two at once" else marked & set(named)
    for pointer in report.pointers:
        assert f"\nLook at line {pointer.line}: {lines[pointer.line].strip()}\n" in report.text()


def test_two_statements_of_one_block_that_must_both_change_are_both_named():
    code = slip('if n < 0:\n        raise ValueError("n is negative")', "assert n >= 0\n    assert len(x)")
    refused = [(np.ones(2), -1), (np.ones(0), 1)]
    suite = suite_of(powers_of_some, VECTORS, refused=refused)
    program = Program.of("powers_of_some", [SETUP, code.replace("powers", "powers_of_some")])
    finding = search(SearchRequest(program, suite, seconds=10))
    assert finding.mends_all and {program.lines()[spot.line - 1][0] for spot in finding.spots} == {2, 3}


def test_the_mended_line_is_never_shown():
    report = report_on(SLIPS["an operator"])
    assert "Check an operator" in report.text()
    assert "row * x" not in report.text() + report.html()


def test_a_program_that_lacks_what_the_judged_function_had_gets_no_pointer():
    code = "def digits(n):\n    return [int(digit) for digit in str(n + offset)]"
    suite, program = SUITES["digits"], Program.of("digits", [code])
    finding = search(SearchRequest(program, suite, seconds=10))
    report = judge_here(suite, define("digits", "offset = 1", code))
    finding.add_to(report, program, suite)
    assert finding.spots and report.state == "failed" and report.pointers == []


def test_a_program_is_the_last_definition_with_what_it_reads_and_no_scratch_work():
    cells = [
        "import numpy as np\nEPS = 1\nEPS = EPS / 4; print(EPS)\nbig = np.ones(10**9)",
        "def f(x):\n    return 0",
        "%%time\n\n%matplotlib inline\ndef f(x):\n    return g(x) + EPS\nf(3)",
        "def g(big):\n    return np.abs(big)",
        "def f(x):\n    raise NotImplementedError()",
        "def f(x:",
    ]
    assert Program.of("f", cells).lines() == [
        (1, "import numpy as np"),
        (2, "EPS = 1"),
        (3, "EPS = EPS / 4"),
        (4, "def f(x):"),
        (5, "    return g(x) + EPS"),
        (1, "def g(big):"),
        (2, "    return np.abs(big)"),
    ]
    assert Program.of("absent", cells) is None
    assert Program.of("f", ["def f(x):\n" + "    x += 1\n" * 400]) is None


def test_a_forged_finding_puts_no_words_into_a_report():
    suite, program = SUITES["powers"], Program.of("powers", [SETUP, SLIPS["an operator"]])
    report = judge_here(suite, define("powers", SETUP, SLIPS["an operator"]))
    before = report.text()
    Finding({}, 1, True, False, [Spot(0, Topic.SIGN), Spot(999, Topic.SIGN)], [], ["secret"]).add_to(
        report, program, suite
    )
    assert report.text() == before


TRAPS = {
    "allocates": "items = [1]\n    while len(items) < 0:\n        items += items",
    "does harm": "if n > 99:\n        open('spoilt.txt', 'w').close(); np.pi = 3; import os; os._exit(3)",
    "is stuck": "if n > 99:\n        sum(range(10**12))",
}


@pytest.mark.slow
@pytest.mark.parametrize("trap", TRAPS.values(), ids=TRAPS)
def test_edits_that_run_wild_cannot_harm_the_kernel_or_change_a_verdict(tmp_path, monkeypatch, trap):
    monkeypatch.chdir(tmp_path)
    code = f"def powers(x, n):\n    {trap}\n    return np.sin(x) * [[17]]"
    function = from_a_file("powers", code, tmp_path)
    report = explained(SUITES["powers"], function)
    assert report.verdicts == judge_here(SUITES["powers"], function).verdicts and report.pointers == []
    assert not (tmp_path / "spoilt.txt").exists() and np.pi > 3.14
