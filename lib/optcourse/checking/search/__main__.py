"""Wait to be told a folder, carry out the search that it holds, and write the finding there."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from .request import SearchRequest
from .rewriting import parsed_rules
from .searching import search

if __name__ == "__main__":
    parsed_rules()
    if told := sys.stdin.readline():  # Otherwise the kernel has gone.
        folder, sys.path[:] = json.loads(told)
        os.chdir(folder)
        finding = search(SearchRequest.from_json(json.loads(Path("request.json").read_bytes())))
        Path(folder, "finding.json").write_text(json.dumps(["Finding", asdict(finding)]), encoding="utf-8")
    os._exit(0)  # The student's code may have left a thread.
