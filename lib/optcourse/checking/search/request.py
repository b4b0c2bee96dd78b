"""A search as text, for the process that carries it out, and that process's answer."""

import json
from dataclasses import asdict, dataclass

from ..cases import Suite
from .edits import Topic
from .findings import Finding, Spot
from .program import Piece, Program

FILE_NAME = "search.json"
_MAX_ANSWER = 100_000


@dataclass
class SearchRequest:
    """`seconds` is processor time. The suite must be a public one, since the student's code can read it."""

    program: Program
    suite: Suite
    seconds: float

    def encode(self) -> bytes:
        return json.dumps([asdict(self.program), self.suite.to_json(), self.seconds]).encode()

    @classmethod
    def decode(cls, text: bytes) -> "SearchRequest":
        program, suite, seconds = json.loads(text)
        pieces = [Piece(**piece) for piece in program["pieces"]]
        return cls(Program(program["entry"], pieces), Suite.from_json(suite), seconds)


def encode_finding(finding: Finding) -> bytes:
    return json.dumps(asdict(finding)).encode() + b"\n"


def decode_finding(text: bytes) -> Finding | None:
    """The student's code ran where this was written, so it may be anything."""
    try:
        data = json.loads(text[:_MAX_ANSWER])
        spots, instead = ([Spot(int(s["line"]), Topic(s["topic"])) for s in data[k]] for k in ("spots", "instead"))
        errors = {key: str(error) for key, error in data["errors"].items()}
        return Finding(errors, int(data["tried"]), bool(data["mends_all"]), spots, instead, list(data["mistakes"]))
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        return None
