"""An item keeps its identity through the instructor's edits, but never passes it to another item."""

from optgrade.course.rubrics import TypedItem
from optgrade.records.marking.items import follow_source, levels

CONVEX, BOUND = TypedItem(1, "The sum is convex."), TypedItem(1, "The gap is bounded.")


def after(*versions):
    items = {}
    for typed in versions:
        items = follow_source(items, typed, 2.0)
    return {name: (item.points, item.words) for name, item in items.items() if not item.removed}


def test_an_item_can_move_and_change_its_points():
    items = after([CONVEX, BOUND], [TypedItem(0, "New."), TypedItem(2, BOUND.words), CONVEX])
    assert (items["item-1"], items["item-2"], len(items)) == ((1, CONVEX.words), (2, BOUND.words), 3)


def test_like_words_reword_an_item_and_others_replace_it():
    assert after([CONVEX, BOUND], [TypedItem(1, "The sum is convex in w."), BOUND]).keys() == {
        "item-1",
        "item-2",
    }
    replaced = [TypedItem(1, "Draws a picture."), BOUND]
    assert "item-1" not in after([CONVEX, BOUND], replaced)
    assert after([CONVEX, BOUND], replaced, [CONVEX, BOUND]) == after([CONVEX, BOUND])


def test_two_items_that_are_reworded_and_swapped_are_not_confused():
    first = [TypedItem(1, "Part 1: the bound holds"), TypedItem(1, "Part 2: the bound is tight")]
    swapped = [TypedItem(1, f"{item.words}.") for item in reversed(first)]
    assert not after(first, swapped).keys() & {"item-1", "item-2"}


def test_levels_stand_in_for_a_rubric_and_outlast_its_arrival():
    assert [level.points for level in levels(3.0)] == [1, 2, 3]
    assert [level.points for level in levels(30.0)] == [7.5, 15, 22.5, 30]
    assert after([], [CONVEX, BOUND])["level-2-of-2"] == (2, "Right")
