"""A search as data, for the process that carries it out."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from ..cases import Suite
from .program import Piece, Program

SECONDS_TO_SPARE = 0.6  # A search that overruns its time by this much is stuck, and is killed.


@dataclass
class SearchRequest:
    """The suite must be a public one, since the student's code can read it.

    `seconds` is processor time. After the time of day `due`, half of that is enough.
    """

    program: Program
    suite: Suite
    seconds: float
    due: float = math.inf

    def to_json(self) -> Any:
        return [asdict(self.program), self.suite.to_json(), self.seconds, self.due]

    @classmethod
    def from_json(cls, data: Any) -> "SearchRequest":
        program, suite, seconds, due = data
        pieces = [Piece(**piece) for piece in program["pieces"]]
        return cls(Program(program["entry"], pieces), Suite.from_json(suite), seconds, due)
