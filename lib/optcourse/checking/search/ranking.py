"""All the edits of a program, the likeliest first."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

from .edits import Change, Edit
from .expressions import expression_edits
from .profiling import Profile
from .rewriting import rewrites
from .statements import statement_edits

_MAX_AT_ONCE = 4


def common_edits(profile: Profile, words: list[str]) -> list[Edit]:
    edits = [*rewrites(profile, rare=False), *expression_edits(profile, words), *statement_edits(profile)]
    return [*edits, *_all_at_once(edits)]


def rare_edits(profile: Profile) -> list[Edit]:
    """These are the great majority, so they are made only if the common ones fail."""
    return list(rewrites(profile, rare=True))


def _all_at_once(edits: list[Edit]) -> Iterator[Edit]:
    """A slip is often made twice. Mend it everywhere, and everywhere on one line."""
    groups: dict[object, list[Edit]] = defaultdict(list)
    for edit in edits:
        if edit.family is not None and edit.cost < 3.5:
            groups[edit.family, None].append(edit)
            groups[edit.family, edit.lines].append(edit)
    for group in dict.fromkeys(map(tuple, groups.values())):
        if 1 < len(group) <= _MAX_AT_ONCE and not _undo_each_other(group):
            lines = tuple(dict.fromkeys(line for edit in group for line in edit.lines))
            yield replace(group[0], cost=group[0].cost + 1, changes=partial(_joined, group), lines=lines)


def _undo_each_other(edits: tuple[Edit, ...]) -> bool:
    of_statements = [edit for edit in edits if isinstance(edit.node, ast.stmt)]
    return any(one.overlaps(other) for one, other in combinations(of_statements, 2))


def _joined(edits: tuple[Edit, ...]) -> list[Change]:
    return [change for edit in edits for change in edit.changes()]


def ranked(
    edits: list[Edit], profile: Profile, targets: list[str], edited_lines: Collection[int]
) -> list[Edit]:
    """Favour what runs only in the failing cases, the line of an error, and a line already edited."""
    failing, passing = set(targets), {key for key, trial in profile.trials.items() if trial.passed}
    error_lines = {profile.trials[key].error_line for key in targets}
    suspicion: dict[ast.AST, float] = {}
    for edit in edits:
        if edit.node not in suspicion:
            reached = profile.reached.get(edit.node)
            failures_elsewhere = len(failing - reached) / len(failing) if reached else 0.0
            passes_elsewhere = len(passing - reached) / len(passing) if passing and reached else 0.0
            suspicion[edit.node] = 0.8 * passes_elsewhere - 1.5 * failures_elsewhere
        line = edit.lines[0]
        edit.cost -= suspicion[edit.node] + 1.0 * (line in error_lines) + 0.4 * (line in edited_lines)
        edit.cost = max(edit.cost, 0.3)
    return sorted(edits, key=lambda edit: edit.cost)
