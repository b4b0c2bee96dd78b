"""Time `optcourse mark`, `--load`, and a key on the page, on distinct synthetic answers to hw2.

uv run python tests/benchmarks/marking.py 200 2000
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from browser import chromium
from classroom import BIN, SOURCE, WRITTEN, run
from markers import mark_page
from office import Office
from optgrade.course.rubrics import rubrics
from optgrade.publishing.demo import filled

# From the key's event until the frame that shows the next answer has been drawn.
STOPWATCH = """() => {
  window.waits = [];
  addEventListener("keydown", (event) => requestAnimationFrame(
    () => setTimeout(() => waits.push(performance.now() - event.timeStamp))));
}"""


def make_class(folder, size):
    """Each answer is as long as the model answer, and has as many formulas. The code is left blank."""
    run(BIN / "optcourse", "init", folder, cwd=folder.parent)
    office, model = Office(folder), rubrics(SOURCE)[WRITTEN].model["source"]
    office("release", "hw2")
    blank = office.blank()
    for k in range(size):
        office.hand_in(f"s{k:04}", filled(blank, {WRITTEN: f"{model}\n\nSo $t_{{{k}}} \\le 1/L$."}))
    office("grade", "hw2")
    return office


def seconds(office, *arguments):
    start = time.perf_counter()
    office("mark", "hw2", *arguments)
    return time.perf_counter() - start


def waits(path, answers):
    with chromium() as page:
        page.goto(path.as_uri())
        page.evaluate(STOPWATCH)
        for _ in range(answers):
            page.keyboard.press("x")
            page.wait_for_timeout(50)
        return page.evaluate("waits")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[200])
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            office = make_class(Path(folder, "course"), size)
            writing, page = seconds(office, "-o", "pages"), office.folder / "pages/marker.html"
            loading = seconds(office, "--load", mark_page(page, lambda *_: [1, 2]))
            times = waits(page, min(size, 100))
            print(
                f"{size} answers: mark {writing:.1f} s, --load {loading:.1f} s, "
                f"page {page.stat().st_size / 2**20:.1f} MB, "
                f"key to next answer {statistics.median(times):.0f} ms (slowest {max(times):.0f} ms)",
                flush=True,
            )


if __name__ == "__main__":
    main()
