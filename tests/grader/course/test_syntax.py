import gc
import sys
from concurrent.futures import ThreadPoolExecutor

from classroom import RIGHT
from optgrade.course.syntax import statements


class Litter:
    """Garbage whose collection runs Python code, so that a thread can be switched out while it parses."""

    def __init__(self):
        self.cycle = self

    def __del__(self):
        sum(k for k in range(500))


def parse_at_depth(depth):
    if depth:
        return parse_at_depth(depth - 1)
    for _ in range(20):
        Litter()
    return len(statements(RIGHT["exact"]))


def test_threads_can_parse_at_once():
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(1e-6)
    gc.set_threshold(100)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(parse_at_depth, range(200))) == {1}
    finally:
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)


def test_what_is_not_python_has_no_statements():
    assert [statements(text) for text in ("%time x", "def (", "(" * 10**5, "\0")] == [None] * 4
