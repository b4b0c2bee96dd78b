import sys

import pytest

from optgrade.course.folder import CourseError
from optgrade.grading.cluster import Cluster


def test_an_address_of_no_known_kind_is_refused_with_its_cause():
    with pytest.raises(CourseError, match="No Dask scheduler with a worker answers at pigeon://loft"):
        Cluster(None, [], "pigeon://loft")


def test_without_dask_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CourseError, match=r"\[cluster\]"):
        Cluster(None, [], "pigeon://loft")
