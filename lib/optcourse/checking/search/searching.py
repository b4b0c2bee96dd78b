"""Try edits, the likeliest first. One that helps without being enough becomes the start of a second."""

import ast
import gc
import heapq
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from ..calls import Sink
from ..cases import Ending, Kind, Mistake, check_of
from ..diagnosis import diagnose
from ..statements import parse
from .detours import lines_left_out
from .edits import Change, Edit, Topic, applied
from .findings import Finding, Spot
from .nearness import CLEAR_GAIN, Nearness, words_in
from .profiling import Profile
from .ranking import common_edits, ranked, rare_edits
from .request import SearchRequest
from .trials import Bench, Trial

MAX_EDITS = 3

_GENEROUS = 40_000  # The effort that the unedited program may spend on one case.

# Costs. Everything waits in one queue, and the cheapest goes first.
_LIKELY = 2.6  # An edit up to this is tried on several cases. The rare edits are made at this point.
_FAR_FETCHED = 3.3
_CONTRIVED = 4.0  # An edit past this passes by a trick as often as by mending the slip, so it is not told.
_ABOUT_AS_LIKELY = 0.9
_RETRY = 2.5  # For trying again, with a larger budget, an edit that ran out.
_WATCHING = 1.0  # For the time that it takes to profile a version and list its edits.
# What is added to the edits that follow one which ...
_MENDED_A_CASE, _CAME_NEARER, _GOT_PAST_AN_ERROR, _CHANGED_SOMETHING = -1.0, 0.3, 1.5, 2.6

_MAX_RIVALS = 150
_LEAST_CAP = 5  # A whole number from here up may be a limit on the turns of a loop.


@dataclass(eq=False)
class _Version:
    """The program after some edits. `targets` are the failing cases that the next edit should mend."""

    edits: list[Edit]
    changes: list[Change]
    cost: float
    trials: dict[str, Trial] = field(default_factory=dict)
    profile: Profile | None = None
    targets: list[str] = field(default_factory=list)
    further: list[Edit] = field(default_factory=list)
    is_a_guess: bool = False

    @property
    def failing(self) -> list[str]:
        return [key for key, trial in self.trials.items() if not trial.passed]


def search(request: SearchRequest) -> Finding:
    quiet = Sink(0)
    gc.disable()  # Collecting among so many nodes is slow.
    try:
        with (
            redirect_stdout(quiet),
            redirect_stderr(quiet),
            warnings.catch_warnings(),
            np.errstate(all="ignore"),
        ):
            warnings.simplefilter("ignore")
            return _Search(request).run()
    finally:
        gc.enable()


class _Search:
    def __init__(self, request: SearchRequest) -> None:
        self._request, self._start = request, time.process_time()
        self._tree, self._bench = parse(request.program.source()), Bench(request.suite, request.program.entry)
        self._nearness, self._words = Nearness(request.suite), words_in(request.suite)
        self._size = {key: len(str(case.arguments)) for key, (_, case) in self._bench.cases.items()}
        self._queue: list[tuple[float, int, Callable[[], object]]] = []
        self._turns = count()
        self._results_seen: set[tuple[int, ...]] = set()
        self._order: list[str] = []  # Cases that refute an edit move to the front.
        self._first_steps: list[_Version] = []  # Single edits that mend some cases and break none.
        self._root = self._best = _Version([], [], 0.0)
        self._tried = self._usual_effort = 0

    def run(self) -> Finding:
        self._open(self._root)
        self._order = list(self._root.trials)
        self._usual_effort = max((t.effort for t in self._root.trials.values() if t.passed), default=0)
        while self._queue and self._best.failing and self._has_time():
            heapq.heappop(self._queue)[2]()
        return self._finding()

    def _has_time(self) -> bool:
        share_used = (time.process_time() - self._start) / self._request.seconds
        return share_used < (1.0 if time.time() < self._request.due else 0.5)

    def _later(self, cost: float, task: Callable[[], object]) -> None:
        heapq.heappush(self._queue, (cost, next(self._turns), task))

    # Listing a version's edits.

    def _open(self, version: _Version) -> None:
        keys, budget = list(self._bench.cases), _GENEROUS
        if version is not self._root:
            keys, budget = _one_of_each_check(self._to_mend(version)), _GENEROUS // 8
        with applied(version.changes):
            profile = version.profile = Profile.of(self._tree, self._bench, keys, budget)
        version.trials = version.trials | profile.trials
        version.targets = [key for key in self._to_mend(version) if key in profile.trials]
        if version.targets:
            version.further = self._queue_edits(version, lambda: common_edits(profile, self._words))
            self._later(
                version.cost + _LIKELY, lambda: self._queue_edits(version, lambda: rare_edits(profile))
            )

    def _queue_edits(self, version: _Version, make: Callable[[], list[Edit]]) -> list[Edit]:
        assert version.profile
        with applied(version.changes):
            edits = make()
        edits = ranked(
            edits, version.profile, version.targets, [n for edit in version.edits for n in edit.lines]
        )
        self._step(version, iter(edits))
        return edits

    def _step(self, version: _Version, edits: Iterator[Edit]) -> None:
        if edit := next(edits, None):

            def task() -> None:
                self._try(version, edit, patient=False)
                self._step(version, edits)

            self._later(version.cost + edit.cost, task)

    def _to_mend(self, version: _Version) -> list[str]:
        """The failing cases, the quickest first. Wrong values come before all else."""
        failing = sorted(
            version.failing, key=lambda key: (min(version.trials[key].effort, 1000), self._size[key])
        )
        return [key for key in failing if self._bench.cases[key][0].kind == Kind.VALUE] or failing

    # Trying one edit.

    def _try(self, version: _Version, edit: Edit, patient: bool) -> None:
        assert version.profile
        reached = version.profile.reached.get(edit.node, set())
        samples = _one_of_each_check([key for key in version.targets if key in reached or edit.moves_code])[
            :3
        ]
        if not samples:
            return
        new = _Version([*version.edits, edit], [*version.changes, *edit.changes()], version.cost + edit.cost)
        if (function := self._load(new.changes)) is None:
            return
        self._tried += 1
        affected = []
        for key in samples:
            trial = new.trials[key] = self._bench.run(
                function, key, self._budget(version.trials[key], patient)
            )
            if trial.passed:
                self._examine(version, new, function)
                return
            if trial.ran_out:
                may_be_a_cap = edit.topic == Topic.CONSTANT and not version.trials[key].ran_out
                if not patient:
                    self._later(
                        new.cost + (1 if may_be_a_cap else _RETRY), lambda: self._try(version, edit, True)
                    )
                return
            if trial.signature != version.trials[key].signature:
                affected.append(key)
            if affected and (edit.cost > _LIKELY or trial.effort > self._bench.least_budget / 2):
                break
        if affected and len(new.edits) < MAX_EDITS and not version.is_a_guess:
            self._follow(version, new, affected)

    def _load(self, changes: list[Change]) -> Callable[..., Any] | None:
        with applied(changes):
            return self._bench.load(self._tree)

    def _budget(self, before: Trial, patient: bool) -> int:
        """Wrong code may stop too early, or run on to a cap, so the cases that it passes are also a guide."""
        usual, needed = self._usual_effort, 0 if before.ran_out else before.effort
        if patient:
            return max(min(30 * self._bench.least_budget, _GENEROUS), 3 * needed, 3 * usual)
        return max(self._bench.least_budget, min(2 * needed, 3000), usual * 5 // 4)

    def _examine(self, old: _Version, new: _Version, function: Callable[..., Any]) -> None:
        """An edit has mended a case. Keep it if it breaks none."""
        patient = True
        for key in sorted(self._order, key=lambda key: not old.trials[key].passed):
            if key not in new.trials:
                new.trials[key] = self._bench.run(function, key, self._budget(old.trials[key], patient))
                patient = patient and not new.trials[key].ran_out
            if old.trials[key].passed and not new.trials[key].passed:
                self._order.insert(0, self._order.pop(self._order.index(key)))
                return
        if not new.failing:
            self._best = new
        elif old is self._root:
            self._first_steps.append(new)
        if len(new.edits) < MAX_EDITS and self._is_new([new.trials[key] for key in new.failing]):
            wanted = self._to_mend(old)
            new.cost += _MENDED_A_CASE + 2 * len(set(wanted) & set(new.failing)) / len(wanted)
            self._later(new.cost, lambda: self._open(new))

    def _follow(self, old: _Version, new: _Version, affected: list[str]) -> None:
        """An edit has changed a result and mended none. Queue second edits, sooner if it seems to help."""
        before, after = old.trials[affected[0]], new.trials[affected[0]]
        if not self._is_new([after]):
            return
        gain = min(self._nearness.gain(k, old.trials[k].outcome, new.trials[k].outcome) for k in affected)
        returns = after.outcome.ended == Ending.RETURNED
        new.trials = old.trials | new.trials
        if gain >= CLEAR_GAIN:
            new.cost += _CAME_NEARER - (gain - CLEAR_GAIN)
        elif before.outcome.ended == Ending.RAISED and (returns or after.error_line > before.error_line):
            new.cost += _GOT_PAST_AN_ERROR
        else:
            if returns:  # It is not worth watching, and its parent's edits will do.
                new.cost += _CHANGED_SOMETHING - 1.5 * max(gain, -0.5)
                new.targets, new.profile, new.is_a_guess = old.targets, old.profile, True
                self._step(new, (edit for edit in old.further if edit.node is not new.edits[-1].node))
            return
        self._later(new.cost + _WATCHING, lambda: self._open(new))

    def _is_new(self, trials: list[Trial]) -> bool:
        signatures = tuple(trial.signature for trial in trials)
        is_new = signatures not in self._results_seen
        self._results_seen.add(signatures)
        return is_new

    # What to tell.

    def _finding(self) -> Finding:
        root, best = self._root, self._best
        errors = {key: root.trials[key].outcome.error for key in root.failing if not root.trials[key].ran_out}
        finding = Finding(errors, self._tried, mends_all=not best.failing)
        if not finding.mends_all:
            helping = [version for version in self._first_steps if self._clearly_helps(version)]
            best = min(helping, key=lambda version: len(version.failing), default=root)
        if best is root:
            return finding
        edits = best.edits
        if finding.mends_all and len(edits) > 1:
            edits = self._needed(edits, finding)
        if any(edit.cost > _CONTRIVED for edit in edits):
            return finding
        finding.is_far_fetched = not finding.mends_all or any(edit.cost > _FAR_FETCHED for edit in edits)
        finding.spots = [Spot(line, edit.topic) for edit in edits for line in edit.lines]
        finding.left_out = self._left_out(edits)
        if finding.mends_all and len(edits) == 1 and (rival := self._rival(edits[0])):
            finding.instead = [Spot(line, rival.topic) for line in rival.lines]
        return finding

    def _clearly_helps(self, version: _Version) -> bool:
        """One case can come right by chance, but hardly a whole check, or a good part of all the failures."""
        before = [key for key in self._root.failing if not self._root.trials[key].ran_out]
        mended = set(before) - set(version.failing)
        whole_checks = set(map(check_of, mended)) - set(map(check_of, version.failing))
        (edit,) = version.edits
        may_only_avoid_the_slip = edit.topic in (Topic.CONDITION, Topic.CONTROL, Topic.NEEDLESS, Topic.NAME)
        if may_only_avoid_the_slip:
            return False
        is_likely = edit.cost <= _LIKELY and len(mended) >= len(before) / 3
        return len(mended) >= 3 and (bool(whole_checks) or is_likely)

    def _needed(self, edits: list[Edit], finding: Finding) -> list[Edit]:
        """Leave out each edit in turn. What is then left may be right after all, or a known mistake."""
        for k, edit in enumerate(edits):
            if any(edit.overlaps(later) for later in edits[k + 1 :]):
                continue  # The later edit was made from this one's result, and carries it along.
            others = [other for other in edits if other is not edit]
            wrong, known = self._diagnosed(others)
            if not wrong:
                return others
            finding.mistakes += [mistake.name for mistake in known]
        return edits

    def _diagnosed(self, edits: list[Edit]) -> tuple[list[str], list[Mistake]]:
        """Return the cases that fail after these edits, and the known mistakes that they show."""
        function = self._load([change for edit in edits for change in edit.changes()])
        if function is None:
            return list(self._root.trials), []
        trials = dict(self._bench.run_each(function, self._root.trials, _GENEROUS // 8))
        wrong = [key for key, trial in trials.items() if not trial.passed]
        outcomes = {key: trial.outcome for key, trial in trials.items() if not trial.ran_out}
        return wrong, diagnose(self._bench.suite, outcomes, [key for key in wrong if key in outcomes])

    def _left_out(self, edits: list[Edit]) -> list[int]:
        assert self._root.profile
        if not self._has_time():
            return []
        with applied([change for edit in edits for change in edit.changes()]):
            after = Profile.of(self._tree, self._bench, self._root.trials, _GENEROUS // 8)
        return lines_left_out(self._root.profile, after)

    def _rival(self, found: Edit) -> Edit | None:
        """A slip can often be made up for further on. If another line is about as likely, name both."""
        others = [edit for edit in self._root.further if not set(edit.lines) & set(found.lines)]
        caps = [edit for edit in others if _changes_a_cap(edit)]
        as_likely = [edit for edit in others if 0 <= edit.cost - found.cost <= _ABOUT_AS_LIKELY]
        for edit in [*caps, *as_likely][:_MAX_RIVALS]:
            if not self._has_time():
                break
            self._best = self._root
            self._try(self._root, edit, patient=edit in caps)
            if not self._best.failing:
                return edit
        return None


def _changes_a_cap(edit: Edit) -> bool:
    value = edit.node.value if isinstance(edit.node, ast.Constant) else None
    return edit.topic == Topic.CONSTANT and isinstance(value, int) and value >= _LEAST_CAP


def _one_of_each_check(keys: list[str]) -> list[str]:
    by_check: dict[int, str] = {}
    for key in keys:
        by_check.setdefault(check_of(key), key)
    return list(by_check.values())
