"""What each gate makes of a person's changes, before the decision is stored."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, StringConstraints

from agents.edits import Edits
from tools.errors import InsightError
from tools.report.sentences import Sentence, Slot, say

Line = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class Typed(BaseModel):
    """What a person may change. Whatever is left out stays as it is."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


class ChangeError(InsightError):
    def __init__(self, message: str, where: str = "") -> None:
        super().__init__(message)
        self.where = where  # the persona, aspect or block at fault


@dataclass
class Settlement:
    stored: dict[str, Any] = field(default_factory=dict)  # for the agents
    summary: list[Sentence] = field(default_factory=list)  # for the log
    again_from: str | None = None  # the first step whose result these changes outdate
    reopens: bool = False  # a person must see that result before the study goes on
    sends_back: str = ""  # the reason, where the changes amount to a rejection


def stored(edits: Edits) -> dict[str, Any]:
    """Only the fields in use, but each of them whole: a slot's type shows in its defaults."""
    return {name: value for name, value in edits.model_dump(mode="json").items() if value}


def instead_of(line: Sentence, old: Slot | str) -> Sentence:
    """A line of the log that also keeps what the change replaced."""
    return say("{change} (Before: {old})", change=line, old=old)


def require_known(given: Iterable[Any], known: Collection[Any], where: str = "") -> None:
    for name in (name for name in given if name not in known):
        message = _("This review has nothing called “%(name)s”. Choose among what it shows.")
        raise ChangeError(message % {"name": str(name)[:80]}, where)
