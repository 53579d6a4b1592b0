"""What the desk's tools take and give. The local router and a language model make the same calls."""

from typing import Literal

from pydantic import BaseModel, Field

from tools.language import Label
from tools.report.facts import Fact
from tools.report.sentences import Prose, Quote, Slot, leaves
from tools.report.tree import Chart, Quotes

Side = Literal["complaint", "praise", "either"]


class Nothing(BaseModel):
    pass


class Named(BaseModel):
    name: str = Field("", max_length=4000)


class About(BaseModel):
    topic: str = Field("", max_length=200, description="An id from `topics`, or `word:` and a phrase to search for")
    side: Side = "either"
    among: list[str] = Field([], max_length=4, description="Ids from `groups`; a text must be in all of them")


class Comparison(About):
    against: list[str] = Field([], max_length=4, description="Empty for everyone else")


class Ranking(About):
    by: Literal["aspects", "products", "groups"] = "aspects"
    only: list[str] = Field([], max_length=8, description="Ids of aspects, to rank just those")
    besides: list[str] = Field([], max_length=8, description="Ids of aspects to leave out")


class Call(Comparison, Ranking, Named):
    """A tool's name, beside whichever arguments it takes."""

    tool: str

    def __str__(self) -> str:
        given = self.model_dump(exclude_defaults=True, exclude={"tool"})
        return f"{self.tool}({', '.join(f'{name}={value!r}' for name, value in given.items())})"


class Answer(BaseModel):
    """Like a report, it holds no number and no quote: only references to facts and to passages."""

    lines: list[Slot]  # the first says the most
    answered: bool = True
    notes: list[Slot] = []  # the method, and caveats
    chart: Chart | None = None
    quotes: list[Quotes] = []
    facts: dict[str, Fact] = {}
    block_id: str = ""  # where the report says more
    studies: list[str] = []  # by id alone, since who may read one can change
    choices: dict[str, Label] = {}  # products, where it asks which
    offer: Call | None = None  # one that writes, and so waits for the user's click

    @property
    def cited(self) -> list[Quote]:
        """Those within sentences, then those set apart."""
        within = [quote for leaf in leaves(self.lines) if isinstance(leaf, Prose) for quote in leaf.quotes.values()]
        found = [*within, *(quote for block in self.quotes for quote in block.quotes)]
        return [quote for at, quote in enumerate(found) if quote not in found[:at]]


class CannotAnswerError(Exception):
    def __init__(self, reason: Slot) -> None:
        self.answer = Answer(lines=[reason], answered=False)
