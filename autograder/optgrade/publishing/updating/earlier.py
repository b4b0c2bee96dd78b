"""Work out the base of a course that was made before `init` recorded one.

earlier-starters.json.xz has every starter from commit 3e1449e until then, so it never changes. Its `texts`
are all the versions of all the files. Its `starters`, the oldest first, map paths to places in `texts`.
"""

import json
import lzma
from collections import Counter
from functools import cache
from pathlib import Path

from ..starter import PARTS, Files
from .comparing import essence, readable

_STORED = Path(__file__).parents[1] / "templates" / "earlier-starters.json.xz"


def starters() -> list[Files]:
    stored = json.loads(lzma.decompress(_STORED.read_bytes()))
    contents = [text.encode() for text in stored["texts"]]
    return [{name: contents[k] for name, k in starter.items()} for starter in stored["starters"]]


def likeliest_base(own: Files, candidates: list[Files]) -> Files:
    """Choose for each part by itself, since an instructor may have copied in a newer `exercises`."""

    @cache
    def is_unedited(name: str, content: bytes) -> bool:
        return name in own and essence(name, own[name]) == essence(name, content)

    @cache
    def distance(name: str, content: bytes) -> int:
        if name not in own:
            return 0
        theirs, given = (Counter(readable(name, version).splitlines()) for version in (own[name], content))
        return (theirs - given).total() + (given - theirs).total()

    def unlikeness(starter: Files, part: str) -> tuple[int, int, int]:
        unedited = [name for name, content in starter.items() if is_unedited(name, content)]
        in_part = {name: content for name, content in starter.items() if name.startswith(part)}
        lines = sum(distance(name, content) for name, content in in_part.items())
        return -len(in_part.keys() & unedited), -len(unedited), lines

    base: Files = {}
    for part in PARTS:
        _, best = min((unlikeness(starter, part), k) for k, starter in enumerate(candidates))
        base |= {name: content for name, content in candidates[best].items() if name.startswith(part)}
    return base
