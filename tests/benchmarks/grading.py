"""Time `optcourse grade` against stock `nbgrader autograde`, on distinct synthetic submissions of hw2.

Neither gets the explorer and experiment cells, which nbgrader would run and optcourse would partly skip.

uv run python tests/benchmarks/grading.py                 # 100 submissions, both graders
uv run python tests/benchmarks/grading.py --alone 100 1000  # optcourse only: growth and memory
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from classroom import ACCEPTS_NAN, BIN, RIGHT, Classroom, insert, run
from office import without_experiments

SLIPS = {
    "descent_path": RIGHT["descent_path"].replace("path = [x]", "path = []"),
    "exact_quadratic": RIGHT["exact_quadratic"].replace("-slope", "slope"),
    "exact": RIGHT["exact"].replace("1e-5", "1e-2"),
    "armijo": ACCEPTS_NAN,
    "descent_loop": RIGHT["descent_loop"].replace("<= tol", "< tol"),
}


def make_class(folder, size):
    run(BIN / "optcourse", "init", folder, cwd=folder.parent)
    room, rng = Classroom(folder), random.Random(0)
    room("release", "hw2")
    for k in range(size):
        wrong = {name: slip for name, slip in SLIPS.items() if rng.random() < 0.15}
        room.hand_in(f"s{k:04}", insert(without_experiments(room.solved(**wrong)), None, f"print({k})"))
    return room


def timed(room, program, *arguments):
    """Return the seconds taken, and the peak memory of the process tree in MB (shared pages counted once)."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([BIN / program, *arguments], cwd=room.root, **quiet)
    while True:
        with suppress(psutil.TimeoutExpired):
            assert process.wait(0.5) == 0
            return time.perf_counter() - start, peak / 2**20
        with suppress(psutil.Error):
            peak = max(
                peak, sum(p.memory_full_info().pss for p in [process, *process.children(recursive=True)])
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100])
    parser.add_argument("--alone", action="store_true", help="leave stock nbgrader out")
    options = parser.parse_args()
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            ours = make_class(Path(folder, "ours"), size)
            stock = ours.copy_to(folder)
            seconds, memory = timed(ours, "optcourse", "grade", "hw2")
            print(f"{size} submissions: optcourse grade {seconds:.1f} s, peak {memory:.0f} MB", flush=True)
            if not options.alone:
                (stock.root / "nbgrader_config.py").write_text("")
                theirs, _ = timed(stock, "nbgrader", "autograde", "hw2")
                assert ours.scores() == stock.scores(), "The scores differ."
                print(
                    f"nbgrader autograde {theirs:.0f} s: {theirs / seconds:.1f} times as long, equal scores"
                )


if __name__ == "__main__":
    main()
