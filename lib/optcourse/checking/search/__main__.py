"""Carry out the search that the first file asks for, and write what it finds into the second."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from .request import SearchRequest
from .searching import search

if __name__ == "__main__":
    asked, answer = map(Path, sys.argv[1:])
    finding = search(SearchRequest.from_json(json.loads(asked.read_bytes())))
    answer.write_text(json.dumps(["Finding", asdict(finding)]), encoding="utf-8")
    os._exit(0)  # The student's code may have left a thread.
