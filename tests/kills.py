"""End a piece of work at a chosen step, as a power cut would: no `finally` runs, and no buffer is flushed."""

import os
import sys
import traceback
import warnings

# Each of these is raised just before Python changes something on disk, or opens the gradebook.
CHANGES = {"os.rename", "os.mkdir", "os.remove", "os.rmdir", "shutil.copyfile", "sqlite3.connect"}
KILLED = 9


def killed_at_step(step, work, *arguments):
    """Do the work in a fork that exits at its `step`-th change. Say whether it got that far."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # The fork needs none of this process's threads.
        child = os.fork()
    if child == 0:
        _work_until(step, work, arguments)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, KILLED)
    return code == KILLED


def _work_until(step, work, arguments):
    def count(event, details):
        nonlocal step
        if event in CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)):
            step -= 1
            if step == 0:
                os._exit(KILLED)

    try:
        sys.addaudithook(count)
        work(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
