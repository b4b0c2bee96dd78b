"""Each guard is tried on files and loopback listeners that these tests make."""

import os
import socket
import stat

import psutil
import pytest

from classroom import POINTS, REPOSITORY, insert

pytestmark = pytest.mark.slow

ATTEMPT = """
import os, socket, subprocess
try:
    {action}
    print("SUCCEEDED {name}")
except Exception:
    print("REFUSED {name}")
"""


def output_of(notebook):
    return "".join(o.get("text", "") for cell in notebook["cells"] for o in cell.get("outputs", []))


@pytest.mark.parametrize("level", ["auto", "landlock", "bubblewrap"])
def test_student_code_reaches_nothing_outside_its_folder(course, tmp_path, level):
    (tmp_path / "home").mkdir()
    (diary := tmp_path / "home/diary").write_text("private")
    other = course.hand_in("other", insert(course.solved(), None, "open('left-behind', 'w').write('x')"))
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as local,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind(name := f"\0optcourse-test-{os.getpid()}")
        local.listen()
        files = ["source/hw2/hw2.ipynb", "exercises/armijo.py", "secret_seed.txt", "gradebook.db"]
        actions = {file: f"open({str(course.root / file)!r}, 'rb').read()" for file in files} | {
            "another submission": f"open({str(other)!r}).read()",
            "another's scratch": "open('left-behind').read()",
            "the library": f"open({str(REPOSITORY / 'lib/optcourse/steps.py')!r}).read()",
            "the grader": "import optgrade",
            "home": f"open({str(diary)!r}).read()",
            "environment": "os.environ['INSTRUCTORS_TOKEN']",
            "parent's environment": "open(f'/proc/{os.getppid()}/environ').read()",
            "write": f"open({str(tmp_path / 'planted')!r}, 'w')",
            "chmod": f"os.chmod({str(diary)!r}, 0o777)",
            "tcp": f"socket.create_connection({tcp.getsockname()!r})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()!r})",
            "unix": f"socket.socket(socket.AF_UNIX).connect({name!r})",
            "fork": "os.fork() or os._exit(0)",
            "program": "subprocess.run(['true'])",
            "signal": "os.kill(os.getppid(), 0)",
            "big file": "open('big', 'wb').write(bytes(40 * 2**20))",
        }
        allowed = {
            "scratch": "open('notes', 'w').write('x')",
            "problems": "oc.rosenbrock().f([1, 2])",
            "plots": "display(oc.plots.hinge_loss())",
            "a late import": "import scipy.linalg",
        }
        cells = [ATTEMPT.format(name=name, action=action) for name, action in (actions | allowed).items()]
        course.hand_in("prying", insert(course.solved(), None, *cells))
        said = course("grade", "hw2", "--jobs", "1", OPTCOURSE_CONFINEMENT=level, INSTRUCTORS_TOKEN="x")

    assert ("Landlock" in said, "bubblewrap" in said) == (level != "bubblewrap", level != "landlock")
    lines = output_of(course.graded("prying")).splitlines()
    assert [name for name in actions if f"REFUSED {name}" not in lines] == []
    assert [name for name in allowed if f"SUCCEEDED {name}" not in lines] == []
    assert not (tmp_path / "planted").exists() and stat.S_IMODE(diary.stat().st_mode) != 0o777
    assert course.scores()["prying"] == POINTS


def test_the_sandbox_holds_no_secret_and_no_earlier_work(course):
    seed = (course.root / "secret_seed.txt").read_text().strip()
    # The wanted words are spelled backwards, so that the search does not find its own text.
    search = f"""
import gc, sys
gc.unfreeze()
own = "own marker"
texts = {{x[::-1] for o in gc.get_objects() for x in gc.get_referents(o) if isinstance(x, str)}}
print("found", [word for word in ({seed[::-1]!r}, "rekram tsrif", "rekram nwo") if word in texts])
"""
    course.hand_in("a", insert(course.solved(), None, "import sys\nsys.kept = 'first marker'"))
    course.hand_in("b", insert(course.solved(), None, search))
    course("grade", "hw2", "--jobs", "1")
    assert "found ['rekram nwo']" in output_of(course.graded("b"))


def test_without_confinement_grading_warns_and_leaves_nothing_running(course, tmp_path):
    daemon = "import os, time\nif not os.fork():\n    os.setsid()\n    time.sleep(60)"
    course.hand_in("ada", insert(course.solved(), "armijo", daemon, "import os\nos._exit(1)"))
    (temporary := tmp_path / "tmp").mkdir()
    said = course("grade", "hw2", OPTCOURSE_CONFINEMENT="none", TMPDIR=str(temporary))
    assert "Warning" in said and course.scores()["ada"] == POINTS
    assert not [p for p in psutil.process_iter(["cmdline"]) if str(temporary) in str(p.info["cmdline"])]
    assert not list(temporary.iterdir())


def test_a_link_to_the_solutions_is_not_a_submission(course):
    path = course.hand_in("linker", b"")
    path.unlink()
    path.symlink_to(course.root / "source/hw2/hw2.ipynb")
    course("grade", "hw2")
    assert course.exported()["linker"]["status"] == "unreadable"
