import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from classroom import ACCEPTS_NAN, BIN, ENVIRONMENT, FULL, POINTS, RIGHT, WRITTEN, insert
from optgrade.course import notebooks

pytestmark = pytest.mark.slow

SLOW = "import time\ntime.sleep(0.1)"


def enrol(course, size):
    for k in range(size):
        course.hand_in(
            f"s{k:02}", insert(course.solved(**{"armijo": ACCEPTS_NAN} if k % 2 else {}), None, SLOW)
        )
    return {f"s{k:02}": POINTS | {"armijo": 6 - k % 2} for k in range(size)}


def start(course, *options, **environment):
    command = [BIN / "optcourse", "grade", "hw2", *options]
    batch = subprocess.Popen(
        command,
        cwd=course.folder,
        env=ENVIRONMENT | environment,
        start_new_session=True,
        stdout=subprocess.DEVNULL,
        # A shell ignores Ctrl-C in a job that it starts in the background, and its children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(list(course.root.glob("autograded/*/hw2/hw2.ipynb"))) < 2:
        assert batch.poll() is None
        time.sleep(0.02)
    return batch


@pytest.mark.parametrize("kill, how", [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)])
def test_a_rerun_completes_a_batch_that_was_stopped(course, tmp_path, kill, how):
    expected = enrol(course, 24)
    batch = start(course, "--jobs", "1", TMPDIR=str(tmp_path))
    family = psutil.Process(batch.pid).children(recursive=True)
    kill(batch.pid, how)
    batch.wait()
    _, alive = psutil.wait_procs(family, timeout=15)
    assert not [p for p in alive if p.status() != psutil.STATUS_ZOMBIE]
    saved = len(list(course.root.glob("autograded/*/hw2/hw2.ipynb")))
    assert 2 <= saved < 24
    assert f"{saved} are unchanged" in course("grade", "hw2")
    assert course.scores() == expected


def test_only_changes_are_graded_again_and_marks_by_hand_survive(course):
    for student in ("ada", "bo"):
        course.hand_in(student, course.solved(armijo=ACCEPTS_NAN, **{WRITTEN: "Because."}))
    course("grade", "hw2")
    course.mark("ada", WRITTEN, 4, "Say *why*.")
    course.hand_in("bo", course.solved())
    assert course.exported()["bo"]["status"] == "pending"
    assert "Grading 1 submissions; 1 are unchanged" in course("grade", "hw2")

    exercise = course.root / "exercises/armijo.py"
    exercise.write_text(exercise.read_text() + "\nexercise.checks[2].weight = 7\n")
    assert "Grading 2 submissions" in course("grade", "hw2")
    rows = course.exported()
    assert (rows["ada"]["armijo"], rows["ada"][WRITTEN], rows["bo"]["score"]) == ("2.5", "4", f"{FULL:g}")

    course.hand_in("ada", course.solved(**{WRITTEN: "Another reason."}))
    assert "given to an earlier version" in course("grade", "hw2")
    assert course.exported()["ada"]["status"] == "pending"
    course.mark("ada", WRITTEN, 4, "Say *why*.")
    course("feedback", "hw2")
    assert "Say <em>why</em>." in course.feedback("ada")
    assert course.exported()["ada"]["score"] == f"{FULL + 4:g}"


def test_a_mark_by_hand_counts_only_while_its_own_cell_is_unchanged(course):
    course.hand_in("ada", course.solved(armijo=ACCEPTS_NAN, **{WRITTEN: "Because."}))
    course("grade", "hw2")
    course.mark("ada", WRITTEN, 4)
    course.mark("ada", "test_armijo", 1)
    course.hand_in("ada", course.solved(**{WRITTEN: "Because.\n"}))
    said, row = course("grade", "hw2"), course.exported()["ada"]
    assert "by hand on test_armijo was given" in said
    assert (row["status"], row["armijo"], row[WRITTEN]) == ("pending", "6", "4")


def test_a_renamed_folder_has_one_score_and_a_removed_one_keeps_its_own(course):
    enrol(course, 2)
    course("grade", "hw2")
    (course.root / "submitted/s00").rename(course.root / "submitted/ada")
    shutil.rmtree(course.root / "submitted/s01")
    assert "folder is gone" in course("grade", "hw2")
    assert {student: row["score"] for student, row in course.exported().items()} == {"ada": "44", "s01": "43"}


def test_waiting_for_a_core_does_not_count_against_an_answer(course):
    """The answer needs 1 s of its 2 s, but gets a quarter of one core, so it takes 4 s by the clock."""
    work = "import time\n    end = time.process_time() + WORK.pop() if WORK else 0\n"
    work += "    while time.process_time() < end: pass\n    if slope"
    course.hand_in("ada", course.solved(armijo="WORK = [1]\n" + RIGHT["armijo"].replace("if slope", work)))
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    spin = f"import os, time\nos.setsid()\nwhile not os.path.exists({str(course.root / 'autograded')!r}):\n"
    rivals = []
    batch = subprocess.Popen(
        [*pin, BIN / "optcourse", "grade", "hw2"], cwd=course.folder, stdout=subprocess.DEVNULL
    )
    try:
        while batch.poll() is None and len(psutil.Process(batch.pid).children(recursive=True)) < 3:
            time.sleep(0.02)
        rivals = [subprocess.Popen([*pin, sys.executable, "-c", spin + "    pass"]) for _ in range(3)]
        assert batch.wait() == 0
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert course.scores()["ada"] == POINTS


def test_a_slow_start_does_not_count_against_an_answer(course):
    """Without confinement, each process loads the assignment's imports itself. Here one takes 5 s."""
    packages = course.folder / "site-packages"
    packages.mkdir()
    (packages / "heavy.py").write_text("import time\nwhile time.process_time() < 5: pass")
    (course.root / ".released/hw2.ipynb").write_bytes(
        notebooks.dumps(insert(course.blank(), "descent_path", "import heavy"))
    )
    course.hand_in("ada", course.solved())
    course("grade", "hw2", OPTCOURSE_CONFINEMENT="none", PYTHONPATH=str(packages))
    assert course.scores()["ada"] == POINTS
    assert not course.graded("ada")["metadata"]["optcourse"]["repairs"]


def test_a_worker_that_is_killed_stops_the_batch_and_a_rerun_completes_it(course):
    expected = enrol(course, 12)
    batch = start(course, "--jobs", "2")
    workers = [
        child for child in psutil.Process(batch.pid).children() if "spawn_main" in str(child.cmdline())
    ]
    workers[0].kill()
    assert batch.wait(60) == 1
    rows = course.exported()
    assert {row["status"] for row in rows.values()} == {"graded", "pending"}
    assert all(row["score"] in ("", f"{sum(expected[student].values()):g}") for student, row in rows.items())
    course("grade", "hw2")
    assert course.scores() == expected


def test_a_cluster_with_two_threads_a_worker_gives_the_same_scores_when_one_is_killed(course):
    from distributed import Client, LocalCluster

    expected = enrol(course, 24)
    with LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        with Client(cluster) as client:
            victim = min(client.run(os.getpid).values())
        batch = start(course, "--scheduler", cluster.scheduler_address)
        os.kill(victim, signal.SIGKILL)
        assert len(list(course.root.glob("autograded/*"))) < 24
        assert batch.wait() == 0
    assert course.scores() == expected
