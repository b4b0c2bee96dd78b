"""What several people, each working alone, have said about one thing. Each person's last word is kept."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

# Besides the markers, these two can have the last word.
SOURCE, FORMGRADER = "source", "formgrader"


@dataclass(kw_only=True)
class Opinion:
    """`at` orders one person's opinions. `seen` has the `at` of each other person's that they had read."""

    at: int = 0
    seen: dict[str, int] = field(default_factory=dict)


@dataclass
class Change(Opinion):
    """An item's points, or its words."""

    value: float | str


@dataclass
class Given(Opinion):
    """One marker's mark. With no `items` and no `zero` it is not a mark, and takes back their earlier one."""

    items: list[str]
    zero: bool = False
    comment: str = ""

    @property
    def is_mark(self) -> bool:
        return self.zero or bool(self.items)


AnOpinion = TypeVar("AnOpinion", bound=Opinion)


def stamps(opinions: dict[str, AnOpinion]) -> dict[str, int]:
    return {author: opinion.at for author, opinion in opinions.items()}


def current(opinions: dict[str, AnOpinion]) -> dict[str, AnOpinion]:
    """Leave out those that someone else has read and replaced. Two people's clocks are never compared."""

    def is_replaced(author: str) -> bool:
        others = (opinion for name, opinion in opinions.items() if name != author)
        return any(other.seen.get(author, -1) >= opinions[author].at for other in others)

    left = [author for author in opinions if not is_replaced(author)]
    return {author: opinions[author] for author in sorted(left or opinions)}


def take(opinions: dict[str, AnOpinion], author: str, new: AnOpinion) -> bool:
    """Keep the later of this person's two opinions. Return False if they differ and neither is later."""
    old = opinions.get(author)
    if old is None:
        opinions[author] = new
    elif new.at > old.at:
        seen = {name: max(old.seen.get(name, 0), new.seen.get(name, 0)) for name in old.seen | new.seen}
        opinions[author] = replace(new, seen=seen)
    elif new.at == old.at:
        return replace(new, seen=old.seen) == old
    return True


def prefer(opinions: dict[str, AnOpinion], author: str) -> None:
    """Let this person's opinion replace the others, if it is still in the running."""
    if author == SOURCE and author in opinions:
        opinions[author].at += 1
    if author in current(opinions):
        opinions[author].seen = stamps(opinions)
