import pytest

import optcourse as oc

QUICK = ["explore_norm", "explore_soft_margin"]
SLOW = [name for name in dir(oc) if name.startswith("explore_") and name not in QUICK]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*QUICK, *(pytest.param(name, marks=pytest.mark.slow) for name in SLOW)])
def test_an_explorer_draws_at_both_ends_of_each_control(name):
    explorer = getattr(oc, name)()
    picture, pictures = explorer.children[1].children[1], set()
    for key, control in explorer.controls.items():
        usual = control.value
        ends = control.options if hasattr(control, "options") else (control.min, control.max)
        for end in ends:
            control.value = control.base**end if hasattr(control, "base") else end
            assert explorer.status and "could not be drawn" not in explorer.status, (key, end)
            pictures.add(picture.value)
        control.value = usual
    assert len(pictures) > len(explorer.controls)
    assert explorer.figure().axes
