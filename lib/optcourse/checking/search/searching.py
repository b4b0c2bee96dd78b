"""Try edits, the likeliest first. One that helps without being enough becomes the start of a second."""

import ast
import gc
import heapq
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from ..cases import Ending, Kind, Suite
from ..diagnosis import diagnose
from ..statements import parse
from .edits import Change, Edit, Topic, applied
from .expressions import expression_edits
from .findings import Finding, Spot
from .nearness import Nearness, words_in
from .profiling import Profile
from .program import Program
from .request import SearchRequest
from .rewriting import rewrites
from .statements import statement_edits
from .trials import Bench, Trial

MAX_EDITS = 3
_LIKELY = 2.6  # Edits that cost no more than this are tried on several cases.
_ABOUT_AS_LIKELY, _MAX_RIVALS = 0.6, 40

# Budgets, in lines run.
_GENEROUS, _FIRST_TRY = 12_000, 400
# What is added to the cost of the edits that follow one which ...
_AFTER_MENDING_A_CASE, _AFTER_AN_ERROR, _AFTER_COMING_NEARER, _AFTER_ANY_CHANGE = -1.0, 1.0, 0.5, 2.6
_OUT_OF_LINES = 2.5  # An edit that ran out of lines is tried again with more, at this further cost.


@dataclass(eq=False)
class _Version:
    """The program after some edits, with the further edits that are still to be tried on it."""

    edits: list[Edit]
    changes: list[Change]
    cost: float
    trials: dict[str, Trial] = field(default_factory=dict)
    profile: Profile | None = None
    targets: list[str] = field(default_factory=list)
    further: list[Edit] = field(default_factory=list)

    @property
    def failing(self) -> list[str]:
        return [key for key, trial in self.trials.items() if not trial.passed]


def search(request: SearchRequest) -> Finding:
    """This takes over the process's output, timer and tracing."""
    warnings.simplefilter("ignore")
    gc.disable()  # The process ends soon, and collecting among so many nodes is slow.
    return _Search(request.program, request.suite, request.seconds).run()


class _Search:
    def __init__(self, program: Program, suite: Suite, seconds: float) -> None:
        self._stop_at = time.process_time() + seconds
        self._tree, self._bench = parse(program.source()), Bench(suite, program.entry)
        self._nearness, self._words = Nearness(suite), words_in(suite)
        self._queue: list[tuple[float, int, Callable[[], None]]] = []
        self._size = {key: len(str(case.arguments)) for key, (_, case) in self._bench.cases.items()}
        self._turns = count()
        self._results_seen: set[tuple[int, ...]] = set()
        self._order: list[str] = []  # Cases that refute an edit move to the front.
        self._root = self._best = _Version([], [], 0.0)
        self._others: list[Edit] = []
        self._tried = self._usual_lines = 0

    def run(self) -> Finding:
        self._open(self._root)
        self._order = list(self._root.trials)
        self._usual_lines = max((t.lines_run for t in self._root.trials.values() if t.passed), default=0)
        while self._queue and self._best.failing and time.process_time() < self._stop_at:
            heapq.heappop(self._queue)[2]()
        if len(self._best.edits) == 1 and not self._best.failing:
            self._look_on_other_lines(self._best.edits[0])
        return self._finding()

    def _look_on_other_lines(self, found: Edit) -> None:
        """A slip can often be made up for further on. If another line is about as likely, name both."""
        first = self._best
        rest = self._root.further[self._root.further.index(found) + 1 :]
        rivals = [
            e for e in rest if e.cost <= found.cost + _ABOUT_AS_LIKELY and e.lines[0] not in found.lines
        ]
        for edit in rivals[:_MAX_RIVALS]:
            if time.process_time() > self._stop_at:
                break
            self._best = self._root
            self._try(self._root, edit, patient=False)
            if not self._best.failing:
                self._others.append(edit)
                break
        self._best = first

    def _later(self, cost: float, task: Callable[[], None]) -> None:
        heapq.heappush(self._queue, (cost, next(self._turns), task))

    def _open(self, version: _Version) -> None:
        """Watch a version run, and queue its edits."""
        keys, lines = list(self._bench.cases), _GENEROUS
        if version is not self._root:
            keys, lines = self._one_of_each_check(self._targets(version)), _GENEROUS // 4
        with applied(version.changes):
            profile = version.profile = Profile.of(self._tree, self._bench, keys, lines)
            version.trials = version.trials | profile.trials
            edits = [*rewrites(profile), *expression_edits(profile, self._words), *statement_edits(profile)]
        if any(not trial.passed for trial in profile.trials.values()):
            version.targets = [key for key in self._targets(version) if key in profile.trials]
            version.further = _ranked([*edits, *_all_at_once(edits)], version, version.targets)
            self._step(version, iter(version.further))

    def _step(self, version: _Version, edits: Iterator[Edit]) -> None:
        if edit := next(edits, None):

            def task() -> None:
                self._try(version, edit, patient=False)
                self._step(version, edits)

            self._later(version.cost + edit.cost, task)

    def _targets(self, version: _Version) -> list[str]:
        """The failing cases to mend first, the quickest first. Wrong values come before all else."""
        failing = sorted(
            version.failing, key=lambda key: (min(version.trials[key].lines_run, 1000), self._size[key])
        )
        return [key for key in failing if self._bench.cases[key][0].kind == Kind.VALUE] or failing

    def _samples(self, version: _Version, edit: Edit) -> list[str]:
        """Choose a case or two that the edit could mend, from different checks."""
        assert version.profile
        reached = version.profile.reached.get(edit.node, set())
        keys = [key for key in version.targets if key in reached or isinstance(edit.node, ast.stmt)]
        return self._one_of_each_check(keys)[:3]

    def _one_of_each_check(self, keys: list[str]) -> list[str]:
        by_check: dict[str, str] = {}
        for key in keys:
            by_check.setdefault(key.split(".")[0], key)
        return list(by_check.values())

    def _try(self, version: _Version, edit: Edit, patient: bool) -> None:
        samples = self._samples(version, edit)
        if not samples:
            return
        changes = [*version.changes, *edit.changes()]
        with applied(changes):
            function = self._bench.load(self._tree)
        if function is None:
            return
        self._tried += 1
        new = _Version([*version.edits, edit], changes, version.cost + edit.cost)
        for key in samples:
            new.trials[key] = self._bench.run(function, key, self._budget(version.trials[key], patient))
            if new.trials[key].passed:
                self._examine(version, new, function)
                return
            had_an_effect = new.trials[key].signature != version.trials[key].signature
            if new.trials[key].outcome.ended == Ending.TOO_SLOW or (had_an_effect and edit.cost > _LIKELY):
                break
        key = next(
            (k for k in new.trials if new.trials[k].signature != version.trials[k].signature), samples[0]
        )
        if new.trials[key].outcome.ended != Ending.TOO_SLOW:
            self._follow_if_promising(version, new, key)
        elif not patient:
            may_be_a_cap = (
                edit.topic == Topic.CONSTANT and version.trials[key].outcome.ended == Ending.RETURNED
            )
            self._later(
                new.cost + (1 if may_be_a_cap else _OUT_OF_LINES),
                lambda: self._try(version, edit, patient=True),
            )

    def _budget(self, before: Trial, patient: bool) -> int:
        """Wrong code may stop too early, or run on to a cap, so the cases that it passes are the guide."""
        needed = 0 if before.outcome.ended == Ending.TOO_SLOW else before.lines_run
        if patient:
            return max(_GENEROUS // 2, 3 * needed, 3 * self._usual_lines)
        return max(_FIRST_TRY, min(2 * needed, 1500), self._usual_lines * 5 // 4)

    def _examine(self, old: _Version, new: _Version, function: Callable[..., Any]) -> None:
        """An edit has mended a case. Keep it if it breaks none."""
        spare = 3  # Cases that may run out of lines before the rest are given few.
        for key in sorted(self._order, key=lambda key: key in old.trials and not old.trials[key].passed):
            if key not in new.trials:
                before = old.trials.get(key) or self._root.trials[key]
                new.trials[key] = self._bench.run(function, key, self._budget(before, patient=spare > 0))
                spare -= new.trials[key].outcome.ended == Ending.TOO_SLOW
            if not new.trials[key].passed and key in old.trials and old.trials[key].passed:
                self._order.insert(0, self._order.pop(self._order.index(key)))
                return
        if len(new.failing) < len(self._best.failing):
            self._best = new
        if len(new.edits) < MAX_EDITS and self._is_new([new.trials[k] for k in new.failing]):
            still_wrong = len(set(self._targets(old)) & set(new.failing)) / len(self._targets(old))
            new.cost += _AFTER_MENDING_A_CASE + 2 * still_wrong
            self._later(new.cost, lambda: self._open(new))

    def _follow_if_promising(self, old: _Version, new: _Version, key: str) -> None:
        before, after = old.trials[key], new.trials[key]
        if len(new.edits) > 1 and old.profile is self._root.profile or len(new.edits) >= MAX_EDITS:
            return
        if after.signature == before.signature or not self._is_new([after]):
            return
        new.trials = old.trials | new.trials
        if before.outcome.ended != Ending.RETURNED:
            if after.outcome.ended == Ending.RETURNED or after.error_line > before.error_line > 0:
                new.cost += _AFTER_AN_ERROR + (
                    not self._nearness.is_nearer(key, after.outcome, before.outcome)
                )
                self._later(new.cost + 1, lambda: self._open(new))
            return
        if after.outcome.ended != Ending.RETURNED:
            return
        if self._nearness.is_a_known_mistake(key, after.outcome) or self._nearness.is_nearer(
            key, after.outcome, before.outcome
        ):
            new.cost += _AFTER_COMING_NEARER
            self._later(new.cost + 1, lambda: self._open(new))
        else:
            # Nothing suggests this edit, so it is not worth watching: its parent's edits will do.
            new.cost += _AFTER_ANY_CHANGE
            new.targets, new.profile = old.targets, old.profile
            self._step(new, (edit for edit in old.further if edit.cost >= new.edits[-1].cost))

    def _is_new(self, trials: list[Trial]) -> bool:
        signatures = tuple(trial.signature for trial in trials)
        is_new = signatures not in self._results_seen
        self._results_seen.add(signatures)
        return is_new

    def _finding(self) -> Finding:
        root, best = self._root, self._best
        failures = {key: root.trials[key].outcome for key in root.failing}
        errors = {key: outcome.error for key, outcome in failures.items() if outcome.ended != Ending.TOO_SLOW}
        finding = Finding(errors, self._tried, mends_all=not best.failing)
        if best is root or not (finding.mends_all or self._mends_a_check(best)):
            return finding
        edits = best.edits
        if finding.mends_all and len(edits) > 1:
            halves = [
                self._outcomes([c for other in edits if other is not edit for c in other.changes()])
                for edit in edits
            ]
            edits = [
                edit
                for edit, half in zip(edits, halves)
                if not half or not all(t.passed for t in half.values())
            ] or edits
            for half in halves:
                outcomes = {key: trial.outcome for key, trial in half.items()}
                wrong = [key for key, trial in half.items() if not trial.passed]
                finding.mistakes += [m.name for m in diagnose(self._bench.suite, outcomes, wrong)]
        finding.spots = [Spot(line, edit.topic) for edit in edits for line in edit.lines]
        finding.instead = [
            Spot(edit.lines[0], edit.topic) for edit in self._others if len(finding.spots) == 1
        ]
        return finding

    def _mends_a_check(self, version: _Version) -> bool:
        """One case can come right by chance, but hardly all those of a check."""
        before, after = ({key.split(".")[0] for key in v.failing} for v in (self._root, version))
        return bool(before - after) and len(self._root.failing) - len(version.failing) >= 3

    def _outcomes(self, changes: list[Change]) -> dict[str, Trial]:
        with applied(changes):
            function = self._bench.load(self._tree)
        if function is None:
            return {}
        return dict(self._bench.run_each(function, self._root.trials, _GENEROUS // 10))


def _all_at_once(edits: list[Edit]) -> Iterator[Edit]:
    families = defaultdict(list)
    for edit in edits:
        if edit.family is not None:
            families[edit.family].append(edit)
    for members in families.values():
        groups = defaultdict(list)
        for edit in members:
            groups[edit.lines].append(edit)
        for group in [members, *groups.values()] if len(groups) > 1 else [members]:
            if 1 < len(group) <= 4 and group[0].cost < 3.5:
                lines = tuple(dict.fromkeys(line for edit in group for line in edit.lines))

                def changes(group: list[Edit] = group) -> list[Change]:
                    return [change for edit in group for change in edit.changes()]

                yield replace(group[0], cost=group[0].cost + 1, changes=changes, lines=lines)


def _ranked(edits: list[Edit], version: _Version, targets: list[str]) -> list[Edit]:
    """Favour what runs in the failing cases and not in the others, and the line of an error."""
    assert version.profile
    wanted, passing = set(targets), version.profile.trials.keys() - set(version.failing)
    error_lines = {version.trials[key].error_line for key in targets}
    edited_lines = {line for edit in version.edits for line in edit.lines}
    surcharges: dict[ast.AST, float] = {}
    for edit in edits:
        if edit.node not in surcharges:
            reached = version.profile.reached.get(edit.node)
            missed = len(wanted - reached) / len(wanted) if reached else 0.0
            innocent = len(passing & reached) / len(passing) if passing and reached else 1.0
            surcharges[edit.node] = 1.5 * missed - 0.8 * (1 - innocent)
        edit.cost += (
            surcharges[edit.node]
            - 1.0 * (edit.lines[0] in error_lines)
            - 0.4 * (edit.lines[0] in edited_lines)
        )
        edit.cost = max(edit.cost, 0.3)
    return sorted(edits, key=lambda edit: edit.cost)
