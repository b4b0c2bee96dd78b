"""Suites as the text that a released notebook carries: zlib-compressed JSON, in base 64."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable

from .cases import Suite

_FORMAT = 2


def pack(suites: Iterable[Suite]) -> str:
    stored = {"format": _FORMAT, "suites": [suite.to_json() for suite in suites]}
    return b64encode(zlib.compress(json.dumps(stored).encode(), 9)).decode()


def unpack(packed: str) -> list[Suite]:
    try:
        stored = json.loads(zlib.decompress(b64decode(packed)))
    except (ValueError, zlib.error):
        raise ValueError(
            "This cell was changed. Copy it again from the notebook that you were given."
        ) from None
    if stored["format"] > _FORMAT:
        raise ValueError("This assignment needs a newer optcourse. Install the one that came with it.")
    return [Suite.from_json(suite) for suite in stored["suites"]]
