"""Digests, by which a result records what it was computed from."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import optcourse


def digest(parts: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        content = part.encode(errors="replace") if isinstance(part, str) else part
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()


@cache
def software() -> str:
    """Fingerprint the code that decides scores, so that an upgrade grades everything again."""
    contents = []
    for package in (Path(optcourse.__file__).parent, Path(__file__).parents[1]):
        for path in sorted(package.rglob("*.py")):
            if path.relative_to(package).parts[0] != "starter":
                contents.append(path.read_bytes())
    return digest(contents)
