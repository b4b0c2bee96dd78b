from optcourse.checking.running.salvage import valid_statements, without_wrapping_magic


def test_a_syntax_error_costs_its_own_statement_and_lines_keep_their_numbers():
    good = 'def f():\n    """A text.\n\nIts second line."""\n    return 1\n'
    assert valid_statements(f"x = = 1\n{good}def g(:\n    pass\ny = 2", str) == f"\n{good}\n\ny = 2"


def test_only_a_magic_that_runs_its_body_is_taken_off():
    assert without_wrapping_magic("%%time\nx = 1") == "\nx = 1"
    assert without_wrapping_magic("%%writefile a.py\nx = 1") is None
