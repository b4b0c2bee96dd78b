import shutil
import zipfile

import pytest

from classroom import ACCEPTS_NAN, POINTS
from optgrade.course import notebooks
from optgrade.platforms import gradescope


def test_its_zip_has_the_grader_but_no_seed_and_no_exercise_file(office, tmp_path):
    gradescope.build(office.course, "hw2", tmp_path / "autograder.zip", "hidden")
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert {"setup.sh", "run_autograder", "packages/optgrade/platforms/gradescope.py"} <= files.keys()
    for secret in (office.course.seed().encode(), (office.root / "exercises/armijo.py").read_bytes()):
        assert not [name for name, content in files.items() if secret in content]


@pytest.mark.slow
def test_its_results_have_each_exercises_score_and_the_chosen_visibility(office, tmp_path):
    gradescope.build(office.course, "hw2", tmp_path / "autograder.zip", "hidden")
    shutil.unpack_archive(tmp_path / "autograder.zip", tmp_path / "source")
    (tmp_path / "submission").mkdir()
    (tmp_path / "submission/mine.ipynb").write_bytes(notebooks.dumps(office.solved(armijo=ACCEPTS_NAN)))
    tests = gradescope.run(tmp_path)["tests"]
    assert {test["name"]: test["score"] for test in tests} == POINTS | {"armijo": 5}
    assert {test["visibility"] for test in tests} == {"hidden"}
