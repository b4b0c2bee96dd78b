"""Run the synthetic wrong answers of wrong_answers/ through the self-check, or time the grading of them.

uv run python tests/benchmarks/diagnosis.py starter --reports FILE   # the starter; FILE is for labelling
uv run python tests/benchmarks/diagnosis.py no-catalogue             # the same, without any known mistake
uv run python tests/benchmarks/diagnosis.py plain                    # plain Python
uv run python tests/benchmarks/diagnosis.py grading                  # grading with diagnosis, and without
"""

import argparse
import ast
import json
import random
import statistics
import sys
import tempfile
import time
import tomllib
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from office import Office, without_experiments
from optcourse.selfcheck import explained
from optgrade.course import notebooks
from optgrade.grading.batch import Batch, open_ledger
from optgrade.grading.plan import Plan
from optgrade.grading.workers import Cores, cores
from optgrade.publishing.demo import filled, solutions
from optgrade.publishing.release import release
from optgrade.publishing.setting_up import init
from optgrade.publishing.verify import define
from tasks import from_a_file, starter_suite, suite_of

FOLDER = Path(__file__).with_name("wrong_answers")


def load(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def answers_in(pattern):
    files = sorted(FOLDER.glob(pattern))
    return {f"{path.stem}.{k}": answer for path in files for k, answer in enumerate(load(path)["answer"])}


def plain_suites():
    exercises = load(FOLDER / "plain.toml")["exercise"]
    return {
        e["name"]: suite_of(define(e["name"], "", e["reference"]), list(map(ast.literal_eval, e["cases"])))
        for e in exercises
    }


def self_checks(answers, suite_named, reports_file):
    seconds, reports = [], {}
    with tempfile.TemporaryDirectory() as folder:
        for key, answer in answers.items():
            suite = suite_named(answer["exercise"])
            function = from_a_file(suite.name, answer["code"], Path(folder))
            time.sleep(
                0.6
            )  # A student takes longer between checks. The next search's process starts meanwhile.
            start = time.perf_counter()
            reports[key] = explained(suite, function)
            reports[key].html()
            seconds.append(time.perf_counter() - start)

    named = {key: {pointer.line for pointer in report.pointers} for key, report in reports.items()}
    counts = {
        "a hint": sum(bool(report.hints) for report in reports.values()),
        "a pattern": sum(bool(report.patterns) for report in reports.values()),
        "a line that the author marked": sum(bool(named[k] & set(a["lines"])) for k, a in answers.items()),
        "only other lines": sum(
            bool(named[k]) and not named[k] & set(a["lines"]) for k, a in answers.items()
        ),
    }
    for what, count in counts.items():
        print(f"{count} of {len(answers)} ({count / len(answers):.0%}) got {what}")
    print(f"Seconds: median {statistics.median(seconds):.2f}, worst {max(seconds):.2f}")
    if reports_file:
        rows = {k: answers[k] | {"report": reports[k].text(), "seconds": s} for k, s in zip(answers, seconds)}
        reports_file.write_text(json.dumps(rows, indent=1, ensure_ascii=False), encoding="utf-8")


def grading(hw, size, share_wrong):
    """Each side grades the same class twice, in turn, on all cores, as `optcourse grade` does."""
    wrong, rng = list(answers_in(f"{hw}.toml").values()), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        room = Office(Path(folder, "course"))
        release(init(room.folder), hw)
        right = solutions(notebooks.read(room.course.source(hw)))
        for k in range(size):
            names = [name for name in notebooks.exercise_points(room.blank(hw)) if rng.random() < share_wrong]
            slips = {name: rng.choice([a["code"] for a in wrong if a["exercise"] == name]) for name in names}
            notebook = without_experiments(filled(room.blank(hw), right | slips))
            room.hand_in(f"s{k:03}", notebook, f"{hw}.ipynb", hw)

        plan = Plan.of(room.course, hw)
        bare = replace(plan.checks, suites=[suite.for_scoring() for suite in plan.checks.suites])
        plans = {"with": plan, "without": replace(plan, checks=bare, search_seconds=0)}
        seconds, scores = dict.fromkeys(plans, 0.0), []
        for side in [*plans, *plans]:
            start = time.perf_counter()
            with open_ledger(room.course, hw) as ledger:
                batch = Batch(ledger, plans[side])
                batch.run(Cores(plans[side], batch.due(force=True), cores()))
            seconds[side] += time.perf_counter() - start
            scores.append(room.scores(hw))
    assert all(other == scores[0] for other in scores), "The scores differ."
    ratio = seconds["with"] / seconds["without"]
    print(f"{hw}: {seconds['with'] / 2:.1f} s, {ratio:.2f} times as long as without; equal scores")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["starter", "no-catalogue", "plain", "grading"])
    parser.add_argument("--reports", type=Path, help="write each answer with its report here")
    parser.add_argument("--assignments", nargs="+", default=["hw2"])
    parser.add_argument("--size", type=int, default=50)
    parser.add_argument("--wrong", type=float, default=0.15, help="the share of answers that are wrong")
    options = parser.parse_args()
    if options.what == "starter":
        self_checks(answers_in("hw*.toml"), starter_suite, options.reports)
    elif options.what == "no-catalogue":
        self_checks(
            answers_in("hw*.toml"), lambda name: replace(starter_suite(name), mistakes=[]), options.reports
        )
    elif options.what == "plain":
        self_checks(answers_in("plain.toml"), plain_suites().get, options.reports)
    else:
        for hw in options.assignments:
            grading(hw, options.size, options.wrong)


if __name__ == "__main__":
    main()
