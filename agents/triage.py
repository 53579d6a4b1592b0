"""A bad case's class, A to F: by rules, and by a small model."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from agents.llm import Ask, Gateway, ModelError

CASES_AN_ASK = 20
LONGEST_WHY = 300


@dataclass(frozen=True)
class Cue:
    """What a rule saw. Two remarks with a cue of one name are likelier to be about one fault."""

    name: str
    fault: str
    found: str


class Case(BaseModel):
    case: int
    source: str
    step: str
    reason: str
    output: str


class Ruling(BaseModel):
    case: int
    why: str
    fault: Literal["A", "B", "C", "D", "E", "F"]


class Rulings(BaseModel):
    rulings: list[Ruling]


def cue_in_words(text: str) -> Cue | None:
    """Of what a person wrote, in English or Chinese."""
    return _first_cue("words", " ".join(text.replace("’", "'").split()))


def cue_in_failure(code: str, reason: str) -> Cue | None:
    """Of what a check or an error said."""
    return _first_cue("failures", f"{code}: {reason}")


def ask_for_classes(gateway: Gateway, cases: Sequence[Case]) -> tuple[list[Ruling], list[ModelError]]:
    """A ruling on a case that was not in its batch is dropped."""

    def ask_about(batch: Sequence[Case]) -> Ask[Rulings]:
        return Ask("classify", Rulings, {"cases": batch}, max_tokens=2500)

    rulings, errors = [], []
    for batch, answer in gateway.ask_in_batches(cases, CASES_AN_ASK, ask_about):
        if isinstance(answer, ModelError):
            errors.append(answer)
        else:
            given = {each.case: each.model_copy(update={"why": each.why[:LONGEST_WHY]}) for each in answer.rulings}
            rulings += [given[each.case] for each in batch if each.case in given]
    return rulings, errors


def _first_cue(section: str, text: str) -> Cue | None:
    for rule in _rules()[section]:
        if found := re.search(rule["pattern"], text, re.VERBOSE | (re.IGNORECASE if section == "words" else 0)):
            return Cue(rule["name"], rule["class"], found[0].strip(": "))
    return None


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
