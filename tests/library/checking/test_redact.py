from optcourse.checking.running.redact import copy_library


def test_the_sandboxs_library_lacks_the_graded_bodies_and_no_others(tmp_path):
    copy_library(tmp_path, ["optcourse.steps.armijo"])
    steps = (tmp_path / "optcourse/steps.py").read_text(encoding="utf-8")
    assert steps.count("is not available while this assignment is graded") == 1
    assert "library's armijo is not available" in steps and "*= shrink" not in steps
