"""Synthetic markers, who need no browser: they read a marking page, and write the file that it would save."""

import itertools
import json
import re
import time
from pathlib import Path

_clock = itertools.count(time.time_ns() // 10**6)


def page_data(page):
    text = Path(page).read_text(encoding="utf-8")
    return json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', text)[1])


def answers_on(page):
    """List the (question id, answer text) pairs, in the page's order."""
    return [(q["id"], answer["text"]) for q in page_data(page)["questions"] for answer in q["answers"]]


def mark_page(page, choose, output=None, comment=None, changes=()):
    """Write the marks file, by default beside the page, and return its path.

    `choose(question id, answer text)` gives the numbers of the items, from 1: [] is a zero, and None skips
    the answer. `comment` takes the same arguments. Each of `changes` is (question id, item number, fields),
    where the fields are "points", "words" or both. The number after the last item adds one.
    """
    data, marks, edits = page_data(page), [], []
    for question in data["questions"]:
        name, items = question["id"], [item for item in question["items"] if item["offered"]]
        for number, fields in (change[1:] for change in changes if change[0] == name):
            if number == len(items) + 1:
                items.append({"id": f"added-{next(_clock)}", "points": {"seen": {}}, "words": {"seen": {}}})
            item = items[number - 1]
            for field, value in fields.items():
                edits.append({"question": name, "item": item["id"], field: value, **_stamp(item[field])})
        for answer in question["answers"]:
            if (numbers := choose(name, answer["text"])) is not None:
                chosen = [items[number - 1]["id"] for number in numbers]
                words = comment(name, answer["text"]) if comment else ""
                mark = {"items": chosen, "zero": not chosen, "comment": words}
                marks.append({"question": name, "answer": answer["id"], **mark, **_stamp(answer)})
    file = data["file"]
    path = Path(output or Path(page).with_name(f"{file['assignment']}-{file['marker']}-marks.json"))
    path.write_text(json.dumps(file | {"changes": edits, "marks": marks}, indent=1), encoding="utf-8")
    return path


def _stamp(loaded):
    return {"seen": loaded["seen"], "at": max([next(_clock), *(at + 1 for at in loaded["seen"].values())])}
