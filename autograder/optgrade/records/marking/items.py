"""A question's rubric items. Each keeps its identity while the source notebook and the markers change it."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from enum import StrEnum, auto

from optgrade.course.rubrics import TypedItem

from .opinions import SOURCE, Change, current, stamps

_SAME_ITEM = 0.6  # How alike the old and new words must be, from 0 to 1, for an item to count as reworded.


class Kind(StrEnum):
    TYPED = auto()  # In the source notebook.
    LEVEL = auto()  # One of the alternatives that stand in for a rubric.
    ADDED = auto()  # By a marker.


@dataclass
class Item:
    """`points` and `words` are the last that were agreed. An item that is not `offered` left the rubric."""

    kind: Kind
    points: float = 0.0
    words: str = ""
    offered: bool = True
    said_points: dict[str, Change] = field(default_factory=dict)
    said_words: dict[str, Change] = field(default_factory=dict)

    @property
    def removed(self) -> bool:
        """A level stays good for those who got it, since it judged the whole answer."""
        return not self.offered and self.kind != Kind.LEVEL

    def agree(self) -> None:
        if not disputed(self.said_points):
            self.points = float(next(iter(current(self.said_points).values())).value)
        if not disputed(self.said_words):
            self.words = str(next(iter(current(self.said_words).values())).value)


def disputed(said: dict[str, Change]) -> bool:
    return len({change.value for change in current(said).values()}) > 1


def levels(out_of: float) -> list[TypedItem]:
    """Up to 10 whole points, the key 4 gives 4 points. Any other question goes by quarters."""
    steps = int(out_of) if out_of.is_integer() and 1 <= out_of <= 10 else 4
    partly = [TypedItem(round(out_of * k / steps, 4), "Partly right") for k in range(1, steps)]
    return [*partly, TypedItem(out_of, "Right")]


def follow_source(items: dict[str, Item], typed: list[TypedItem], out_of: float) -> dict[str, Item]:
    """Return the items in the source's order, with what has been changed there since it was last read."""
    if typed:
        kind, wanted = Kind.TYPED, dict(zip(_identify(items, typed), typed))
    else:
        kind, wanted = (
            Kind.LEVEL,
            {f"level-{level.points:g}-of-{out_of:g}": level for level in levels(out_of)},
        )
    followed = {}
    for name, now in wanted.items():
        item = followed[name] = items.get(name, Item(kind))
        item.kind, item.offered = kind, True
        _source_says(item.said_points, now.points)
        _source_says(item.said_words, now.words)
        item.agree()
    for name, item in items.items():
        if name not in followed:
            item.offered = item.kind == Kind.ADDED
            followed[name] = item
    return followed


def _source_says(said: dict[str, Change], value: float | str) -> None:
    """The instructor's change replaces those that were loaded before it."""
    if SOURCE not in said or said[SOURCE].value != value:
        seen = stamps(said)
        said[SOURCE] = Change(value, at=seen.get(SOURCE, 0) + 1, seen=seen)


def _identify(items: dict[str, Item], typed: list[TypedItem]) -> list[str]:
    """An item is known by its words, wherever it moves. New words must be alike, and in the same place."""
    known = {name: item for name, item in items.items() if item.kind != Kind.LEVEL}
    in_source = {name: str(i.said_words[SOURCE].value) for name, i in known.items() if SOURCE in i.said_words}
    by_words = {item.words: name for name, item in known.items()}
    by_words |= {words: name for name, words in in_source.items()}
    names = [by_words.get(item.words, "") for item in typed]

    before = [name for name in in_source if known[name].offered]
    lost = [name for name in before if name not in names]
    for k, item in enumerate(typed):
        if not names[k] and len(before) == len(typed) and before[k] in lost:
            likeness = {old: SequenceMatcher(None, in_source[old], item.words, False).ratio() for old in lost}
            if likeness[before[k]] >= max(_SAME_ITEM, *likeness.values()):
                names[k] = before[k]
        if not names[k] or names[k] in names[:k]:
            names[k] = f"item-{len(items) + k + 1}"
            while names[k] in items or names[k] in names[:k]:
                names[k] += "+"
    return names
