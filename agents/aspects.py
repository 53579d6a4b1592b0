"""S4 with a model, first half: it names and defines the category's aspects."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

from agents.llm import Ask, Gateway
from agents.prose.guard import check_locks
from agents.terms import ChineseTerm, Term, plain
from tools import analysis
from tools.analysis import Codebook, Guidance, Revision
from tools.errors import InsightError
from tools.records import Record

CLAUSES_SHOWN = 150
LONGEST_NAME = 5  # words
MOST_REMOVED = 1 / 3


def no_finding(name: str) -> str:
    """A name goes into the report as it is. "5G" and "USB-C" pass."""
    numbered = re.search(r"(?<![A-Za-z\d-])\d+(?![A-Za-z\d])", name) or check_locks(re.sub(r"\d", "", name), ())
    if len(name.split()) > LONGEST_NAME or numbered:
        raise ValueError("give a short name, with no number")
    return name


class Change(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: Annotated[Term, AfterValidator(no_finding)]
    name_zh: Annotated[ChineseTerm, AfterValidator(no_finding)]
    definition: Annotated[str, AfterValidator(partial(plain, longest=240))]
    replaces: tuple[str, ...]


class Changes(BaseModel):
    model_config = ConfigDict(frozen=True)

    changes: tuple[Change, ...]
    removed: tuple[str, ...]


def revise_aspects(
    models: Gateway, codebook: Codebook, records: Sequence[Record], mentions: Mapping[str, int]
) -> Codebook:
    """It may not change what people named, nor verdicts, delivery and the seller, which the report keeps apart."""
    own = {x.name: x for x in codebook.aspects if x.scope == "product" and x.name not in codebook.settled}
    if not own:
        return codebook

    @cache
    def adopted(answer: Changes) -> Codebook:
        if unknown := {*answer.removed, *(old for change in answer.changes for old in change.replaces)} - own.keys():
            raise ValueError(f"These are not among `aspects`: {', '.join(sorted(unknown))}.")
        if taken := {change.name for change in answer.changes} & set(fixed):
            raise ValueError(f"These are fixed, and cannot be changed: {', '.join(sorted(taken))}.")
        left = len(own) - len({*answer.removed, *(old for c in answer.changes for old in c.replaces[1:])})
        if len(set(answer.removed)) > MOST_REMOVED * len(own) or left < len(own) / 2:
            raise ValueError("That removes or merges too many aspects.")
        if not answer.changes and not answer.removed:
            return codebook
        try:
            return analysis.revised(codebook, records, [Revision(**dict(c)) for c in answer.changes], answer.removed)
        except InsightError as error:
            raise ValueError(str(error)) from error

    fixed = [aspect.name for aspect in codebook.aspects if aspect.name not in own]
    data = {
        "category": codebook.category,
        "aspects": [a.model_dump(exclude={"scope"}) | {"mentions": mentions.get(name, 0)} for name, a in own.items()],
        "fixed": fixed,
        "clauses": analysis.clauses_to_teach(codebook, records, CLAUSES_SHOWN, 0).to_teach,
    }
    return adopted(models.ask(Ask("aspects", Changes, data=data, size="large", max_tokens=5000, check=adopted)))


def as_people_named(codebook: Codebook, records: Sequence[Record], revisions: Sequence[Revision]) -> Codebook:
    """People may have renamed an aspect that only the model's naming has brought back."""
    open_to_change = {aspect.name for aspect in codebook.aspects} - set(codebook.settled)
    due = []
    for revision in revisions:
        if old := [name for name in revision.replaces if name in open_to_change]:
            due.append(revision.model_copy(update={"replaces": old}))
            open_to_change.add(revision.name)
    return analysis.guided(codebook, records, Guidance(revisions=due))
