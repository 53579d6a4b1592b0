"""Numbers that carry their own recipe, so that anyone can compute them again from the evidence."""

import hashlib
from typing import Literal

from pydantic import ConfigDict

from tools.report.sentences import Node
from tools.report.sentences import Quote as Quote

Unit = Literal["count", "share", "points", "stars", "rating", "months", "ratio", "price", "weight"]
Counted = Literal["reviews", "posts", "texts", "products", "rows", "units", "resamples", "opinions"]


class Selection(Node):
    """The records that have a tag from each group of `having`, and none of `lacking`. See `tools.facts.tags`."""

    model_config = ConfigDict(frozen=True)

    having: tuple[tuple[str, ...], ...] = ()
    lacking: tuple[str, ...] = ()

    def __and__(self, other: "Selection") -> "Selection":
        return Selection(having=self.having + other.having, lacking=self.lacking + other.lacking)

    def without(self, *tags: str) -> "Selection":
        return Selection(having=self.having, lacking=self.lacking + tags)

    @property
    def tags(self) -> set[str]:
        return {tag for group in self.having for tag in group}


def tagged(*tags: str) -> Selection:
    """The records that have any of these tags."""
    return Selection(having=(tags,))


class Measure(Node):
    """A recipe: the method's name, the records that it is about, and those that they are counted among."""

    model_config = ConfigDict(frozen=True)

    method: str
    of: Selection = Selection()
    among: Selection = Selection()
    against: Selection | None = None  # the other side of a comparison
    arguments: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return "f" + hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:10]


class Fact(Node):
    id: str
    measure: Measure
    unit: Unit  # shares and points are fractions: 0.12 is 12%
    value: float
    hits: int  # records that support it
    base: int  # records that it was computed from
    counted: Counted
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    weighted: bool = False  # to the true star mix, so `value` need not be hits / base
    corrected: bool = False  # by a spot check, while `hits` stays the engine's count
    uncorrected: float | None = None  # the engine's value, where it was corrected
    examples: list[Quote] = []  # a sample of the support; `measure` selects all of it
