"""Have the grader's sandbox search for the line of a mistake."""

from collections.abc import Mapping
from contextlib import closing

from ..._deadline import TooSlow
from ..search.findings import Finding
from ..search.request import SECONDS_TO_SPARE, SearchRequest
from .clock import TimedLink
from .link import Broken
from .messages import Search
from .processes import Processes


def search_in(processes: Processes, request: SearchRequest, files: Mapping[str, bytes]) -> Finding | None:
    connection, pid = processes.start(files)
    try:
        with closing(connection):
            link = TimedLink(connection, pid, processes.memory, _refuse)
            link.ceiling = request.seconds + SECONDS_TO_SPARE
            link.allow(link.ceiling)
            return link.ask(Search(request.to_json()), Finding)
    except (Broken, TooSlow, Exception):  # The student's code runs there, and can name any exception.
        return None
    finally:
        processes.end()


def _refuse(notice: object) -> None:
    raise Broken("it sent a message out of turn")
