"""Carry out the search that is asked for in the working folder, and write what it finds."""

import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from .request import FILE_NAME, SearchRequest, encode_finding
from .searching import search


def answer_request(write: Callable[[bytes], object]) -> None:
    warnings.simplefilter("ignore")
    request = SearchRequest.decode(Path(FILE_NAME).read_bytes())
    write(encode_finding(search(request.program, request.suite, request.seconds)))


if __name__ == "__main__":
    answer_request(Path(sys.argv[1]).write_bytes)
    os._exit(0)  # The student's code may have left a thread.
