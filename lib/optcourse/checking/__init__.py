"""What a student's self-check and the instructor's grader share, so that both judge an answer alike.

The names below are the package's surface. Its modules may change.
"""

from .._deadline import TooSlow
from .answers import Answers
from .calls import Allowance, Sink, Watch, call_here, observe, own_traceback
from .cases import Case, Check, Ending, Function, Kind, Mistake, Outcome, Suite
from .judging import fault, judge, judge_here
from .packed import pack, unpack
from .plain import decode, encode
from .report import Hint, Report, State
from .statements import bound_by, is_stub

__all__ = [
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
    "fault",
    "is_stub",
    "judge",
    "judge_here",
    "observe",
    "own_traceback",
    "pack",
    "unpack",
]
