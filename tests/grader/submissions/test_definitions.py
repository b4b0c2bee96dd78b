from classroom import code_cell
from optgrade.submissions.definitions import CodeIndex


def behind_f(*cells):
    return CodeIndex({"cells": [code_cell(source) for source in cells]}).code_behind("f")


def test_the_code_behind_an_answer_is_what_it_reads_without_comments_or_spacing():
    answer = "def f(x):\n    return g(x)"
    original = behind_f("C = 1", "def g(x): return C * x", answer)
    assert behind_f("C=1  # One.", "def g(x):\n\n    return C*x", answer, "x = 5\nprint(f(x))") == original
    assert behind_f("C = 2", "def g(x): return C * x", answer) != original
