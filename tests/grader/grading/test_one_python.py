"""Code behaves in the sandbox as it does in a kernel. test_untidy.py compares the two at length."""

import pytest

from classroom import ACCEPTS_NAN, RIGHT, insert
from situations import first_line

ARMIJO = RIGHT["armijo"]
INDENTED = "\n".join(f"    {line}" for line in ARMIJO.splitlines())


def needing(before, use):
    return f"{before}\n{first_line('armijo', use)}"


# The cells above the answer, the answer, and the cells at the end.
NOTEBOOKS = {
    "pylab": (["%pylab inline"], first_line("armijo", "array([1.0])"), []),
    "time over an indented body": ([], f"%%time\n{INDENTED}", []),
    "writefile -a": (
        ["%%writefile mine.py\nA = 1", "%%writefile -a mine.py\n\nB = 2"],
        needing("from mine import A, B", "A + B"),
        [],
    ),
    "a display id": ([], needing("bar = display('a', display_id=True)", "bar.update('b')"), []),
    "await": ([], needing("import asyncio\nONE = await asyncio.sleep(0, 1)", "assert ONE == 1"), []),
    "the last value": (["6 * 7"], needing("ANSWER = _", "assert ANSWER == 42"), []),
    "getsource": ([], needing("import inspect", "assert 'def' in inspect.getsource(armijo)"), []),
    "a dict changed later": ([], needing("CFG = {'tol': 0}", "assert not CFG['tol']"), ["CFG['tol'] = 0.1"]),
    "an array changed later": ([], needing("W = np.zeros(2)", "assert not W.any()"), ["W += 1"]),
    "a class changed later": ([], needing("class K: on = True", "assert K.on"), ["K.on = False"]),
    "a line that needs a newer Python": ([], ARMIJO + '\nd = {"t": 1}\nprint(f"{d["t"]}")', []),
    "a crash, then the answer": (["import os\nos._exit(1)"], ARMIJO, []),
    "a million points": (
        [],
        needing("ONCE = [1]", "ONCE and ONCE.pop() and phi(np.linspace(0, 1e-3, 10**6))"),
        [],
    ),
    "numba with a cache": (
        [],
        needing("from numba import njit\n@njit(cache=True)\ndef half(x): return x / 2", "half(1.0)"),
        [],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_what_works_in_a_kernel_earns_its_points(office, name):
    above, answer, below = NOTEBOOKS[name]
    office.hand_in("ada", insert(insert(office.solved(armijo=answer), "armijo", *above), None, *below))
    row = office.grade()["ada"]
    assert (row["status"], row["score"]) == ("graded", "44"), office.result("ada").reports["armijo"].text()


def test_no_state_of_the_notebook_mends_a_wrong_answer(office):
    office.hand_in("ada", insert(office.solved(armijo=f"CFG = {{}}\n{ACCEPTS_NAN}"), None, "CFG['x'] = 1"))
    assert office.grade()["ada"]["armijo"] == "5"
