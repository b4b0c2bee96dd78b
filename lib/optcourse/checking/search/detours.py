"""An edit can pass the checks by going round a faulty line. Find the lines that it goes round."""

import ast

from .profiling import Profile


def lines_left_out(before: Profile, after: Profile) -> list[int]:
    """Give the lines whose result is no longer read, and the branches that no longer run."""
    lines = []
    for site in before.layout.sites:
        is_assigned = isinstance(site.statement, ast.Assign) and not site.is_read
        if is_assigned and isinstance(site.node, ast.Name) and _is_dropped(site.node.id, before, after):
            lines.append(site.statement.lineno)
    for block in before.layout.blocks:
        first, last = block.statements[0], block.statements[-1]
        if isinstance(block.owner, ast.FunctionDef) and _is_dropped(block.owner.name, before, after):
            lines.append(last.lineno)
        elif isinstance(block.owner, ast.If) and before.reached.get(first) and not after.reached.get(first):
            lines.append(first.lineno)
    return list(dict.fromkeys(lines))


def _is_dropped(name: str, before: Profile, after: Profile) -> bool:
    return before.layout.reads[name] > 0 and after.layout.reads[name] == 0
