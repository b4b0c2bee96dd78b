"""Merge three versions of one file, with nbdime. It is used without its strategies that call git."""

import ast
import codecs
import json
import tomllib
from argparse import Namespace
from collections import Counter
from itertools import count
from typing import Any

from .comparing import notebook_of, text_of

_LEAVE_CONFLICTS = Namespace(
    merge_strategy="mergetool",
    input_strategy=None,
    output_strategy=None,
    ignore_transients=True,
    log_level="",
)


class Conflict(Exception):
    """The instructor's changes and the starter's do not go together."""


def merge(name: str, base: bytes, own: bytes, new: bytes) -> bytes:
    try:
        if name.endswith(".ipynb"):
            return _merge_notebooks(name, base, own, new)
        return _merge_texts(name, base, own, new)
    except Exception as error:  # nbdime asserts on what it cannot merge, and each format has its own error.
        raise Conflict from error


def _merge_texts(name: str, base: bytes, own: bytes, new: bytes) -> bytes:
    from nbdime import apply_decisions, decide_merge

    texts = [text_of(content) for content in (base, own, new)]
    if None in texts:
        raise Conflict
    versions = [{"text": text if not text or text.endswith("\n") else f"{text}\n"} for text in texts]
    decisions = decide_merge(*versions)
    # Settings are lines that stand alone. In code or prose, neighbouring lines belong together.
    _require_clean(decisions, independent=("text",) if name.endswith(".toml") else None)
    merged = apply_decisions(versions[0], decisions)["text"]
    if name.endswith(".py"):
        ast.parse(merged)
    elif name.endswith(".toml"):
        tomllib.loads(merged)
    if b"\r\n" in own:
        merged = merged.replace("\n", "\r\n")
    return merged.encode("utf-8-sig" if own.startswith(codecs.BOM_UTF8) else "utf-8")


def _merge_notebooks(name: str, base: bytes, own: bytes, new: bytes) -> bytes:
    import nbformat
    from nbdime import apply_decisions
    from nbdime.merging.notebooks import decide_notebook_merge

    old, theirs, ours = (notebook_of(name, content) for content in (base, own, new))
    if old is None or theirs is None or ours is None:
        raise Conflict
    for notebook in (old, theirs, ours):
        _identify_cells(notebook["cells"], old["cells"])
    versions = [nbformat.from_dict(notebook) for notebook in (old, theirs, ours)]
    decisions = decide_notebook_merge(*versions, _LEAVE_CONFLICTS)
    _require_clean(decisions, independent=("cells",))
    merged = apply_decisions(versions[0], decisions)

    ids = [cell["id"] for cell in merged["cells"]]
    labels = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in merged["cells"]]
    if len(set(ids)) < len(ids) or any(label and n > 1 for label, n in Counter(labels).items()):
        raise Conflict
    kernel = merged["metadata"].pop("kernelspec")["name"]
    for stored in (json.loads(content)["metadata"] for content in (new, own)):
        if stored.get("kernelspec", {}).get("name") == kernel:
            merged["metadata"].update({k: stored[k] for k in ("kernelspec", "language_info") if k in stored})
    nbformat.validate(merged)
    return f"{nbformat.writes(nbformat.from_dict(merged))}\n".encode()


def _identify_cells(cells: list[dict[str, Any]], in_base: list[dict[str, Any]]) -> None:
    """nbdime pairs cells by their ids, which some editors drop or renew."""
    known, present = ({cell.get("id") for cell in each} - {None} for each in (in_base, cells))
    lost = [cell for cell in in_base if "id" in cell and cell["id"] not in present]
    fresh = (f"cell-{k}" for k in count() if f"cell-{k}" not in known | present)
    for cell in cells:
        if cell.get("id") in known:
            continue
        same = next((other for other in lost if _label(other) == _label(cell)), None)
        if same:
            lost.remove(same)
            cell["id"] = same["id"]
        elif "id" not in cell:
            cell["id"] = next(fresh)


def _label(cell: dict[str, Any]) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id") or cell["source"]


def _require_clean(decisions: list[Any], independent: tuple[str, ...] | None) -> None:
    """In the list at the path `independent`, an insertion can stand beside any other change."""
    brings_something = any(decision.action != "either" and decision.remote_diff for decision in decisions)
    for decision in decisions:
        own, new = ({step.op for step in diff or []} for diff in (decision.local_diff, decision.remote_diff))
        if decision.conflict:
            if decision.common_path != independent or {"addrange"} not in (own, new):
                raise Conflict
            if decision.get("similar_insert"):
                raise Conflict
            decision.action = "local_then_remote" if own == {"addrange"} else "remote_then_local"
            decision.conflict = False
        # When one side deletes lines and the other rewrites them, nbdime agrees on the deletion and goes on.
        elif decision.action == "either" and own == {"removerange"} and brings_something:
            raise Conflict
