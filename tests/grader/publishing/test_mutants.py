from optgrade.publishing.mutants import mutants


def changes(source):
    return [change.split("→")[1].strip() for change, _ in mutants(source)]


def test_each_operator_constant_and_opposite_is_changed_once():
    assert sorted(changes("max(a + 2)")) == ["max(a + 3)", "max(a - 2)", "min(a + 2)"]


def test_a_constant_that_absorbs_an_addition_is_doubled_and_infinity_is_left():
    assert (changes("1e20"), changes("1e999")) == (["2e+20"], [])
