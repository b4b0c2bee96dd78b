"""What a self-check leaves in the saved notebook. It is never worth points, but it is evidence."""

import inspect
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from .report import Report, State

_KEY = "optcourse"
# The first line of a passed report. Older versions left nothing else, and some editors drop the metadata.
_PASSED = re.compile(r"(\w+): (\d+) of \2 checks passed\.")


@dataclass(frozen=True)
class PassedCheck:
    """`code` is the function that passed, without comments or spaces, or empty if that is not known."""

    exercise: str
    code: str = ""

    @classmethod
    def in_output(cls, text: str, metadata: object) -> "PassedCheck | None":
        """Read a cell's saved output, which is the student's file and so may hold anything."""
        match metadata:
            case {"optcourse": {"exercise": str(exercise), "code": str(code)}}:
                return cls(exercise, code)
        headline = _PASSED.match(text)
        return cls(headline[1]) if headline else None

    def could_be_of(self, sources: Iterable[str]) -> bool:
        """Say whether the code that passed may still be in these cells."""
        return not self.code or any(self.code in _essence(source) for source in sources)


def output_metadata(report: Report, function: object) -> Mapping[str, Any]:
    if report.state != State.PASSED:
        return {}
    return {_KEY: asdict(PassedCheck(report.name, _code_in_a_cell(function)))}


def _code_in_a_cell(function: Any) -> str:
    if getattr(function, "__module__", None) != "__main__":
        return ""
    try:
        source = inspect.getsource(function)
    except (OSError, TypeError, SyntaxError):
        return ""
    has_magics = "get_ipython()" in source  # IPython has rewritten them, so this is not the cell's text.
    return "" if has_magics else _essence(source)


def _essence(source: str) -> str:
    return re.sub(r"#.*|^\s*(>>>|\.\.\.) |\s", "", source, flags=re.MULTILINE)
