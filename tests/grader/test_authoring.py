import numpy as np
import pytest

from classroom import ACCEPTS_NAN, POINTS, RIGHT
from optgrade import authoring


@pytest.mark.parametrize("answer, lost", [(RIGHT["armijo"], 0), (ACCEPTS_NAN, 1), ("", POINTS["armijo"])])
def test_a_hidden_test_ends_with_its_points_as_a_plain_float(released, monkeypatch, answer, lost):
    """nbgrader gives full marks for a last value of np.float64(0.0)."""
    monkeypatch.setattr(authoring, "_START", released.root / "source/hw2")
    cells = {"np": np, "hidden_score": authoring.hidden_score}
    exec(f"{answer}\npoints = hidden_score('armijo')", cells)
    assert repr(cells["points"]) == repr(POINTS["armijo"] - lost)
