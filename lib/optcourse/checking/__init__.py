"""What a student's self-check and the instructor's grader share, so that both judge an answer alike.

The names below are the package's surface. Its modules may change.
"""

from .._deadline import TooSlow
from .answers import Answers, Reading
from .calls import Allowance, Sink, Watch, call_here, error_name, observe, own_traceback
from .cases import Case, Check, Ending, Function, Kind, Mistake, Outcome, Suite
from .evidence import PassedCheck
from .judging import fault, judge, judge_here
from .limits import MAX_MEMORY, no_new_processes
from .packed import pack, unpack
from .plain import MAX_BYTES, decode, encode
from .report import Hint, Report, State
from .statements import bound_by, is_stub

__all__ = [
    "MAX_BYTES",
    "MAX_MEMORY",
    "Allowance",
    "Answers",
    "Case",
    "Check",
    "Ending",
    "Function",
    "Hint",
    "Kind",
    "Mistake",
    "Outcome",
    "PassedCheck",
    "Reading",
    "Report",
    "Sink",
    "State",
    "Suite",
    "TooSlow",
    "Watch",
    "bound_by",
    "call_here",
    "decode",
    "encode",
    "error_name",
    "fault",
    "is_stub",
    "judge",
    "judge_here",
    "no_new_processes",
    "observe",
    "own_traceback",
    "pack",
    "unpack",
]
