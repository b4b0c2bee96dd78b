import runpy
import site
import sys
import sysconfig
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement

from optgrade.publishing import handout

# What Colab has loaded before a student's first cell. An upgrade breaks its widgets, or asks for a restart.
COLAB = {"ipywidgets": "7.7.1", "numpy": "2.0.2", "matplotlib": "3.10.0", "psutil": "5.9.5"}


def unpacked(office, folder):
    handout.write(office.course, [], office.folder / "handout.zip")
    with zipfile.ZipFile(office.folder / "handout.zip") as archive:
        archive.extractall(folder)
    return runpy.run_path(str(folder / "start.py"))


def test_on_colab_it_upgrades_nothing_that_is_loaded_and_brings_no_jupyter(office, tmp_path):
    unpacked(office, tmp_path)
    project = tomllib.loads((tmp_path / "pyproject.toml").read_text())["project"]
    needs = {need.name: need.specifier for need in map(Requirement, project["dependencies"])}
    assert all(version in needs[name] for name, version in COLAB.items())
    assert not {"jupyterlab", "ipython", "nbgrader"} & needs.keys()


def test_the_link_to_the_library_is_ascii_in_a_folder_of_any_name(office, tmp_path, monkeypatch):
    start = unpacked(office, home := tmp_path / "Zoë 李")
    packages = sysconfig.get_path("purelib", "venv", vars={"base": str(home / ".venv")})
    (home / packages).mkdir(parents=True)
    start["link_library"]()
    assert (home / packages / "optcourse.pth").read_bytes().isascii()
    monkeypatch.setattr(sys, "path", [])
    site.addsitedir(packages)
    assert str(home / "lib") in sys.path


def test_a_folder_whose_path_leaves_no_room_is_refused_before_anything_is_installed(office, tmp_path):
    """Linux allows 4,096 characters where Windows allows 260."""
    home = tmp_path
    while len(str(home)) < 3950:
        home /= "folder" * 5
    with pytest.raises(SystemExit, match="path is too long"):
        unpacked(office, home)["install"]()
    assert not (home / ".venv").exists()


def test_only_the_first_zip_to_have_a_notebook_has_it_where_students_work(office, tmp_path):
    worked_in = {"lectures/00-start.ipynb", "assignments/release/hw2/hw2.ipynb"}
    for name, expected in (("first.zip", worked_in), ("later.zip", set())):
        handout.write(office.course, [], tmp_path / name)
        with zipfile.ZipFile(tmp_path / name) as archive:
            assert worked_in.intersection(archive.namelist()) == expected
