"""Two versions on the same cases."""

from math import sqrt
from typing import Literal

from pydantic import BaseModel

from tools.language import Label
from tools.report.sentences import Sentence

Z = 1.959964
Change = Literal["worse", "broken", "better", "failing", "skipped", "passing"]
URGENCY: list[Change] = ["worse", "broken", "better", "failing", "skipped", "passing"]


class Result(BaseModel):
    """`skipped` needs a language model, and there is none. `broken` could not be judged."""

    status: Literal["passed", "failed", "skipped", "broken"]
    reasons: list[Sentence] = []

    @property
    def judged(self) -> bool:
        return self.status in ("passed", "failed")


class Pair(BaseModel):
    key: str
    name: Label
    before: Result
    after: Result

    @property
    def change(self) -> Change:
        if not (self.before.judged and self.after.judged):
            return "broken" if "broken" in (self.before.status, self.after.status) else "skipped"
        if self.before.status == self.after.status:
            return "passing" if self.after.status == "passed" else "failing"
        return "better" if self.after.status == "passed" else "worse"

    @property
    def telling(self) -> Result:
        return self.after if self.after.reasons else self.before


class Comparison(BaseModel):
    pairs: list[Pair]

    def count(self, *changes: Change) -> int:
        return sum(pair.change in changes for pair in self.pairs)

    @property
    def judged(self) -> int:
        return self.count("worse", "better", "failing", "passing")

    @property
    def passed(self) -> tuple[int, int]:
        return self.count("passing", "worse"), self.count("passing", "better")

    @property
    def verdict(self) -> Literal["regression", "incomplete", "clean"]:
        """One case is enough: others that got better do not make up for it."""
        if self.count("worse"):
            return "regression"
        return "incomplete" if self.count("broken") or not self.judged else "clean"

    @property
    def points(self) -> tuple[float, ...]:
        return tuple(100 * each for each in paired_difference(self.count("better"), self.count("worse"), self.judged))

    @property
    def urgent_first(self) -> list[Pair]:
        return sorted(self.pairs, key=lambda pair: URGENCY.index(pair.change))


def paired_difference(better: int, worse: int, pairs: int) -> tuple[float, float, float]:
    """The change in the share that passes, and its 95% interval: Wald's, with one more pair changed each way."""
    up, down = (better + 1) / (pairs + 2), (worse + 1) / (pairs + 2)
    margin = Z * sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    return (better - worse) / max(pairs, 1), max(-1, up - down - margin), min(1, up - down + margin)
