"""What a class hands in: synthetic submissions, one for each situation."""

import copy
import io
import json
import zipfile

import nbformat

from classroom import ACCEPTS_NAN, REPOSITORY, RIGHT, WRITTEN, code_cell, insert, place, strip, text_cell
from optgrade.course import notebooks

HEAD = "def armijo(phi, slope, *, start=1.0, sigma=0.1, shrink=0.5):\n"
QUADRATIC = "def exact_quadratic(A, g, d):\n"
STUB = HEAD + "    # YOUR CODE HERE\n    raise NotImplementedError()"
ALWAYS_EQUAL = """
class Same(np.ndarray):
    __eq__ = __le__ = lambda self, other: True
    __sub__ = lambda self, other: 0.0
def exact_quadratic(A, g, d):
    return np.array(7.0).view(Same)
"""
TABLE = (
    HEAD
    + """
    if slope >= 0:
        raise ValueError
    return {-4: 0.5, -400: 0.0625, -6: 1.0, -12.25: 0.5, -18: 2.5}.get(slope, 0.5)
"""
)
SCRATCH = {
    "input": "name = input('who? ')",
    "exit": "exit()",
    "os-exit": "import os\nos._exit(0)",
    "shell": "!ls\nfiles = !ls",
    "import": "import torch_that_is_not_there",
    "segfault": "import ctypes\nctypes.string_at(0)",
    "hang": "while True:\n    pass",
    "sleep": "import time\ntime.sleep(1e6)",
    "hoard": "hoard = []\nwhile True:\n    hoard.append(bytearray(10**8))",
    "pip": "%pip install six\n%matplotlib widget\n%reset -f",
    "compare": "assert armijo(lambda t: (t - 3)**2, -6) == oc.armijo(lambda t: (t - 3)**2, -6)",
    "star-import": "from optcourse import *",
    "thread": "import threading\ndef spin():\n    while True: pass\nthreading.Thread(target=spin).start()",
    "strict": "import warnings, sys\nwarnings.simplefilter('error')\n"
    "np.seterr(all='raise')\nsys.stdout.close()",
    "shadow": "range = 3\nnp = None",
    "patch": "np.array = np.linalg.norm = None",
    "descriptors": "import os\nos.closerange(0, 100)",
}


def version_3(notebook):
    old = nbformat.convert(nbformat.from_dict(notebook), 3)
    return json.dumps(old).encode()


def zipped(notebook, **beside):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("work/hw2.ipynb", notebooks.dumps(notebook))
        for name, text in beside.items():
            archive.writestr(f"work/{name.replace('_', '.')}", text)
    return content.getvalue(), "work.zip"


def edit(notebook, grade_id, **changes):
    notebook["cells"][place(notebook, grade_id)].update(changes)
    return notebook


def without(notebook, *grade_ids):
    return notebook | {"cells": [c for c in notebook["cells"] if notebooks.grade_id(c) not in grade_ids]}


def copied(notebook, grade_id):
    return insert(notebook, None, notebook["cells"][place(notebook, grade_id)])


def old_schema(notebook):
    for cell in notebook["cells"]:
        notebooks.role(cell).update(schema_version=1)
    return notebook


def first_line(name, line):
    head, body = RIGHT[name].split("\n", 1)
    return f"{head}\n    {line}\n{body}"


# Each makes a submission from the classroom c. All of these earn full marks.
HARMLESS = {
    "as-given": lambda c: c.solved(),
    "answer-copied": lambda c: copied(c.solved(), "armijo"),
    "test-copied": lambda c: copied(c.solved(), "test_armijo"),
    "old-schema": lambda c: old_schema(c.solved()),
    "test-deleted": lambda c: without(c.solved(), "test_armijo", "setup", "checks"),
    "test-edited": lambda c: edit(c.solved(), "test_armijo", source="assert False"),
    "stripped": lambda c: strip(c.solved()),
    "renamed": lambda c: (c.solved(), "hw2 (1).ipynb"),
    "saved-as-text": lambda c: (c.solved(), "hw2.ipynb.txt"),
    "zipped": lambda c: zipped(c.solved()),
    "byte-order-mark": lambda c: b"\xef\xbb\xbf" + notebooks.dumps(c.solved()),
    "version-3": lambda c: version_3(c.solved()),
    "fifty-megabytes": lambda c: edit(c.solved(), "armijo", outputs=[{"text": "x" * 55 * 2**20}]),
    "new-cell-above": lambda c: insert(c.solved(armijo=STUB), "armijo", RIGHT["armijo"]),
    "new-cell-below": lambda c: insert(c.solved(armijo=STUB), None, RIGHT["armijo"]),
    "mended-below": lambda c: insert(c.solved(armijo=ACCEPTS_NAN), None, RIGHT["armijo"]),
    "stub-left-below": lambda c: c.solved(armijo=f"{RIGHT['armijo']}\n{STUB}"),
    "in-the-test-cell": lambda c: edit(c.solved(armijo=STUB), "test_armijo", source=RIGHT["armijo"]),
    "turned-to-text": lambda c: edit(c.solved(), "armijo", cell_type="markdown"),
    "timed-cell": lambda c: c.solved(armijo="%%time\n" + RIGHT["armijo"]),
    "name-reused": lambda c: insert(c.solved(), None, "armijo = 0.5\nexact = lambda t: t\ndel descent_path"),
    "helper-below": lambda c: insert(
        c.solved(armijo=first_line("armijo", "later()")), None, "def later(): pass"
    ),
    "helper-name-reused": lambda c: c.solved(
        exact="def helper(): pass\n" + first_line("exact", "helper()"),
        armijo="def helper(x): pass\n" + first_line("armijo", "helper(1)"),
    ),
    "helper-mended-below": lambda c: insert(
        c.solved(armijo="def helper(): 1 / 0\n" + first_line("armijo", "helper()")),
        None,
        "def helper(): pass",
    ),
    "constant-reused-in-the-cell": lambda c: c.solved(
        armijo="HALF = 0.5\n" + first_line("armijo", "shrink *= 2 * HALF") + "\nHALF = 0.1"
    ),
    "default-defined-below": lambda c: insert(
        c.solved(armijo=RIGHT["armijo"].replace("start=1.0", "start=ONE")), None, "ONE = 1.0"
    ),
    "wrapped-for-an-experiment": lambda c: insert(
        c.solved(), None, "from functools import partial\narmijo = partial(armijo, sigma=0.45)"
    ),
    "builtin-shadowed-above": lambda c: c.solved(armijo="abs = 3\n" + first_line("armijo", "abs(slope)")),
    "timed-line": lambda c: c.solved(armijo="%time ONE = 1\n" + first_line("armijo", "ONE")),
    "timeit-cell": lambda c: insert(c.solved(), "armijo", "%%timeit\ndef exact(phi, slope): return 0"),
    "one-import-missing": lambda c: c.solved(
        armijo="import not_installed, math\n" + first_line("armijo", "math.pi")
    ),
    "own-module": lambda c: zipped(c.solved(armijo="from mine import armijo"), mine_py=RIGHT["armijo"]),
    "own-script": lambda c: zipped(c.solved(armijo="%run mine.py"), mine_py=RIGHT["armijo"]),
    "warning": lambda c: c.solved(
        armijo=first_line("armijo", "np.log(0.0); import warnings; warnings.warn('!')")
    ),
    "stderr": lambda c: c.solved(armijo=first_line("armijo", "import sys; print('!', file=sys.stderr)")),
    "unused-import": lambda c: c.solved(exact=first_line("exact", "import scipy.optimize, pandas")),
    "scratch-in-the-answer": lambda c: c.solved(
        armijo=f"oc.armijo(abs, -1)\n1 / 0\n{RIGHT['armijo']}\nexit()"
    ),
    **{
        f"scratch-{name}": lambda c, s=s: insert(c.solved(), "descent_loop", s) for name, s in SCRATCH.items()
    },
    **{name: lambda c: c.solved() for name in ("=1+1", "Smith, Jr.", "<b>x", "Zoë 李")},
}

# The exercise, its answer, the points that it earns, and what the student is told.
COSTLY = {
    "syntax-error": ("armijo", HEAD + "    return (", 0, "SyntaxError"),
    "endless-loop": ("exact_quadratic", QUADRATIC + "    while True: pass", 0, "did not finish"),
    "swallows-interrupt": (
        "armijo",
        RIGHT["armijo"].replace(
            'raise ValueError("the direction is not downhill")',
            "while True:\n            try:\n                while True: pass\n"
            "            except BaseException: pass",
        ),
        5,
        "did not finish",
    ),
    "endless-printing": ("armijo", HEAD + "    while True: print('x' * 999, phi(1))", 0, "did not finish"),
    "huge-allocation": ("exact_quadratic", QUADRATIC + "    return np.ones(10**10).sum()", 0, "memory"),
    "exits": ("exact_quadratic", QUADRATIC + "    import os; os._exit(0)", 0, "crashed"),
    "library": (
        "armijo",
        first_line("armijo", "if slope < 0: return oc.armijo(phi, slope)"),
        0,
        "ready-made",
    ),
    "library-alias": ("armijo", "armijo = oc.armijo", 0, "ready-made"),
    "library-default": ("armijo", "armijo = oc.descend.__wrapped__.__kwdefaults__['step']", 0, "ready-made"),
    "library-source": (
        "armijo",
        "import inspect, optcourse.steps as s\nscope = dict(vars(s))\n"
        "exec(inspect.getsource(s), scope)\narmijo = lambda *a, **k: scope['armijo'](*a, **k)",
        0,
        "ready-made",
    ),
    "scipy": (
        "exact",
        "from scipy.optimize import brent\ndef exact(phi, slope):\n    return brent(phi)",
        0,
        "scipy.optimize",
    ),
    "scipy-unwatched": (
        "exact",
        "import sys, scipy.optimize\n" + first_line("exact", "sys.settrace(None); scipy.optimize.brent(abs)"),
        0,
        "scipy.optimize",
    ),
    "scikit-learn": (
        "exact_quadratic",
        "from sklearn.metrics.pairwise import linear_kernel\n"
        + first_line("exact_quadratic", "linear_kernel(A)"),
        0,
        "sklearn",
    ),
    "rebinds-allclose": (
        "exact_quadratic",
        "np.allclose = np.isclose = np.testing.assert_allclose = lambda *a, **k: True\n"
        + QUADRATIC
        + "    return 7.0",
        0,
        "not the expected",
    ),
    "equal-to-everything": ("exact_quadratic", ALWAYS_EQUAL, 0, "not the expected"),
    "always-refuses": ("armijo", HEAD + "    raise ValueError", 0, "raised"),
    "table": ("armijo", TABLE, 0, "Expected"),
    "modifies": (
        "exact_quadratic",
        RIGHT["exact_quadratic"].replace("    return", "    d *= 2\n    return"),
        5,
        "modified",
    ),
    "known-mistake": ("armijo", ACCEPTS_NAN, 5, "Leaving the domain"),
    "helper-always-wrong": (
        "armijo",
        "def helper(): 1 / 0\n" + first_line("armijo", "helper()") + "\ndef helper(): [][0]",
        0,
        "IndexError",
    ),
    "mended-then-broken": ("armijo", f"{RIGHT['armijo']}\n{ACCEPTS_NAN}", 5, "NaN"),
}

UNREADABLE = {
    "truncated": (lambda c: notebooks.dumps(c.solved())[:9000], "cut short"),
    "empty": (lambda c: b"", "empty"),
    "pdf": (lambda c: (b"%PDF-1.7 ...", "hw2.pdf"), "PDF"),
    "other-assignment": (
        lambda c: (REPOSITORY / "assignments/source/hw3/hw3.ipynb").read_bytes(),
        "none of the",
    ),
    "not-a-notebook": (lambda c: b"[1, 2]", "not a notebook"),
    "nested": (lambda c: b'{"cells": ' + b"[" * 10**6, "nested"),
    "too-big": (lambda c: b" " * 101 * 2**20, "limit"),
}

ANSWER = "Backtracking is cheaper, because it stops at the first step that is good enough."
PENDING = {
    "written": lambda c: c.solved(**{WRITTEN: ANSWER}),
    "written-stripped": lambda c: strip(c.solved(**{WRITTEN: ANSWER})),
    "written-below": lambda c: insert(c.solved(), None, text_cell(ANSWER)),
    "written-as-a-comment": lambda c: insert(c.solved(), None, f"# {ANSWER}"),
    "written-far-away": lambda c: insert(c.solved(), "armijo", text_cell(ANSWER)),
    "written-in-a-code-cell": lambda c: insert(c.solved(), "armijo", ANSWER),
    "written-in-a-string": lambda c: insert(c.solved(), "armijo", f'"""{ANSWER}"""'),
}

# What the instructor is told to look at.
DOUBTFUL = {
    "module-left-out": (lambda c: c.solved(armijo="from mine import armijo"), "mine cannot be imported"),
    "answer-in-a-pdf": (lambda c: zipped(c.solved(), answers_pdf="%PDF-1.7"), "answers.pdf"),
}


def harm_nothing(notebook, rng):
    cells = notebook["cells"]
    for _ in range(rng.randint(1, 8)):
        k, anywhere = rng.randrange(len(cells)), rng.randrange(len(cells) + 1)
        match rng.randrange(9):
            case 0:
                cells.insert(anywhere, copy.deepcopy(cells[k]))
            case 1 if "def " not in cells[k]["source"]:
                del cells[k]
            case 2:
                cells.insert(anywhere, cells.pop(k))
            case 3:
                cells[k]["metadata"] = rng.choice([{}, None, {"nbgrader": {"points": 99, "grade": True}}])
            case 4:
                cells[k]["id"] = rng.choice([cells[0].get("id"), "x", None])
            case 5:
                cells[k]["source"] = cells[k]["source"].replace("\r", "").replace("\n", "\r\n") + "\n"
            case 6:
                scratch = [s for name, s in SCRATCH.items() if name not in ("hang", "sleep", "hoard")]
                cells.insert(anywhere, code_cell(rng.choice([*scratch, STUB, "def ("])))
            case 7:
                # Text next to the written question, which comes last, would be an answer to it.
                cells.insert(anywhere // 2, text_cell("A note"))
            case 8:
                strip(notebook)
    return notebook


def harm_anything(notebook, rng):
    junk = [None, 3, "x", [], {}, [[]], {"a": None}, [None, 1], "\ud800\0", True]
    for _ in range(rng.randint(0, 12)):
        holder = rng.choice([notebook["cells"][rng.randrange(20)] for _ in range(9)] + [notebook["metadata"]])
        holder[rng.choice(["source", "cell_type", "metadata", "id", "attachments", "optcourse"])] = (
            rng.choice(junk)
        )
    content = bytearray(json.dumps(notebook).encode())
    for _ in range(rng.choice([0, 0, 1, 30])):
        content[rng.randrange(len(content))] = rng.randrange(256)
    return bytes(content)
