"""What researchers have changed without a deployment. A pack carries it, so a replay sees what the step saw."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from pydantic import BaseModel

from agents.brief import Brief, Thresholds

SPACED = r"[^\W぀-ヿ一-鿿]"  # a letter or digit of a script that sets its words apart


class Hint(BaseModel):
    text: str
    category: str = ""  # only where the category's name holds this


class Rewrite(BaseModel):
    """A researcher's version of a prompt."""

    change: int
    text: str


class Levers(BaseModel):
    version: int = 0  # the number of the latest change; 0 is the program as shipped
    forbidden: list[str] = []
    thresholds: dict[str, float] = {}
    hints: list[Hint] = []
    prompts: dict[str, Rewrite] = {}

    def forbidden_in(self, text: str) -> str | None:
        return next((term for term in self.forbidden if holds(text, term)), None)

    def over(self, thresholds: Thresholds) -> Thresholds:
        return Thresholds.model_validate(thresholds.model_dump() | self.thresholds)

    def hints_for(self, brief: Brief) -> list[str]:
        names = folded(f"{brief.category} {brief.category_zh or ''}")
        return [hint.text for hint in self.hints if folded(hint.category) in names]


_in_force: ContextVar[Levers | None] = ContextVar("levers", default=None)


def in_force() -> Levers:
    """Those of the agent that is running. Prompts and the guard are reached from too many places to hand them down."""
    return _in_force.get() or Levers()


@contextmanager
def applying(levers: Levers) -> Iterator[None]:
    token = _in_force.set(levers)
    try:
        yield
    finally:
        _in_force.reset(token)


def holds(text: str, term: str) -> bool:
    """As whole words, whatever their case or width: "cure" is not in "secure"."""
    return bool(_pattern(term).search(folded(text)))


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("-", " ").split())


@lru_cache(maxsize=1000)
def _pattern(term: str) -> re.Pattern[str]:
    words = folded(term)
    before = f"(?<!{SPACED})" if re.match(SPACED, words) else ""
    after = f"(?!{SPACED})" if re.match(SPACED, words[-1:]) else ""
    return re.compile(before + re.escape(words) + after)
