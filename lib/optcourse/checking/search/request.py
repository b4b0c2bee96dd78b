"""A search as data, for the process that carries it out."""

from dataclasses import asdict, dataclass
from typing import Any

from ..cases import Suite
from .program import Piece, Program

SECONDS_TO_SPARE = 0.6  # A search that overruns its time by this much is stuck, and is killed.


@dataclass
class SearchRequest:
    """`seconds` is processor time. The suite must be a public one, since the student's code can read it."""

    program: Program
    suite: Suite
    seconds: float

    def to_json(self) -> Any:
        return [asdict(self.program), self.suite.to_json(), self.seconds]

    @classmethod
    def from_json(cls, data: Any) -> "SearchRequest":
        program, suite, seconds = data
        pieces = [Piece(**piece) for piece in program["pieces"]]
        return cls(Program(program["entry"], pieces), Suite.from_json(suite), seconds)
