"""One request for wording: the passages wanted, the model's answer, the guard's reasons, and one retry."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from agents.context import Context
from agents.llm import Ask, ModelError
from agents.prose.guard import Grounds, Reason, check, mentions
from agents.prose.material import Material
from agents.prose.placeholders import PLACEHOLDER, ids_in
from agents.prose.translation import LANGUAGES
from tools.language import Label
from tools.report.sentences import Prose, Sentence, Slot, say

PROMPT = "prose"
TOKENS_TO_THINK, TOKENS_A_PASSAGE = 2000, 150


class RejectedProseError(ModelError):
    """By the guard, twice."""


class Worded(BaseModel):
    passage: str
    text: str
    based_on: list[str]


class Wordings(BaseModel):
    passages: list[Worded]


@dataclass
class Passage:
    block: str  # The passages of one block stand or fall together.
    kind: str  # as the prompt names them
    place: str  # where the reader meets it
    longest: int = 480
    draft: Slot | None = None
    shown: str = ""  # the draft, for the model
    kept: list[str] = field(default_factory=list)  # ids of computed sentences that must stay
    first: str | None = None  # the one that must open it
    cites: list[list[str]] = field(default_factory=list)  # it must use one id from each
    subjects: list[Label] = field(default_factory=list)  # its block must still speak of each
    bare: bool = False  # a name or a headline, with no fact in it

    def asked(self) -> dict[str, Any]:
        musts = {"keep": self.kept, "open_with": self.first, "cite_one_of": self.cites}
        fields = {"kind": self.kind, "place": self.place, "draft": self.shown, "longest": self.longest} | musts
        return {name: value for name, value in fields.items() if value}


@dataclass
class Commission:
    title: Slot
    material: Material
    passages: dict[str, Passage]
    notes: dict[str, Any] = field(default_factory=dict)  # more for the model to read
    answers: dict[str, Worded] = field(default_factory=dict)
    error: ModelError | None = None
    asked: int = 0

    def ask(self) -> Ask[Wordings]:
        brief, language = self.material.study.brief, self.material.study.brief.language
        faults = self.faults() if self.asked else {}
        wanted = {key: passage for key, passage in self.passages.items() if not self.answers or key in faults}
        rejected = {key: {"text": self.answers[key].text, "reasons": faults[key]} for key in faults}
        data = {
            "language": LANGUAGES[language],
            "category": brief.category,
            "marketplace": brief.marketplace,
            **self.notes,
            **self.material.data(),
            "passages": {key: each.asked() | self._speak_of(each) for key, each in wanted.items()},
            **({"rejected": rejected or "No passage was written."} if self.asked else {}),
        }
        return Ask(PROMPT, Wordings, data, size="large", max_tokens=TOKENS_TO_THINK + TOKENS_A_PASSAGE * len(wanted))

    def take(self, answer: Wordings | ModelError) -> None:
        settled = self.answers.keys() - self.faults().keys()
        self.asked += 1
        if isinstance(answer, ModelError):
            self.error = answer
            return
        for each in answer.passages:
            if each.passage in self.passages and each.passage not in settled and each.text.strip():
                self.answers[each.passage] = each.model_copy(update={"text": " ".join(each.text.split())})

    @property
    def waiting(self) -> bool:
        """The gateway has already retried whatever it reports as an error."""
        return not self.asked or (self.asked == 1 and not self.error and (not self.answers or bool(self.faults())))

    def faults(self) -> dict[str, list[str]]:
        found = {key: [*map(str, self._reasons(key))] for key in self.answers}
        return {key: reasons for key, reasons in found.items() if reasons}

    def accepted(self) -> dict[str, Prose]:
        fallen = {self.passages[key].block for key in self.faults()}
        return {key: self._prose(key) for key in self.answers if self.passages[key].block not in fallen}

    def report_fallback(self, context: Context) -> None:
        faults = self.faults()
        if self.answers and not faults:
            return
        part: Sentence = say("“{words}”", words=self.material.wording.text(self.title))
        why = " ".join(f"{self.passages[k].block}: {self.answers[k].text!r} {' '.join(faults[k])}" for k in faults)
        error = self.error or RejectedProseError(why[:4000] or "No passage was written.")
        context.fell_back(say("some of {part}", part=part) if self.accepted() else part, error)

    @cached_property
    def _grounds(self) -> Grounds:
        return self.material.grounds()

    def _speak_of(self, passage: Passage) -> dict[str, list[str]]:
        names = [name.of(self.material.study.brief.language) for name in passage.subjects]
        return {"speak_of": names} if names else {}

    def _reasons(self, key: str) -> Iterator[Reason]:
        passage, text = self.passages[key], self.answers[key].text
        offered = [each for each in self.material.references.slots if each[0] != "s" or each in passage.kept]
        yield from check(text, [] if passage.bare else offered, self._grounds, passage.longest)
        used = ids_in(text)
        yield from (Reason("dropped", kept) for kept in passage.kept if kept not in used)
        if passage.first and not text.startswith(f"{{{passage.first}}}"):
            yield Reason("dropped", f"{passage.first}, at the start")
        yield from (Reason("dropped", " or ".join(keys)) for keys in passage.cites if not set(keys) & set(used))
        whole = self._block_text(passage.block) if passage.subjects else ""
        yield from (
            Reason("dropped", name.of(self._grounds.language)) for name in passage.subjects if not mentions(whole, name)
        )

    def _block_text(self, block: str) -> str:
        slots, text = self.material.references.slots, self.material.wording.text
        parts = (
            self.answers[k].text if k in self.answers else p.shown for k, p in self.passages.items() if p.block == block
        )
        return PLACEHOLDER.sub(lambda key: text(slots[key[1]]) if key[1] in slots else "", " ".join(parts))

    def _prose(self, key: str) -> Prose:
        answer, references = self.answers[key], self.material.references
        slots = references.used_in(answer.text)
        return Prose(
            template=answer.text,
            slots=slots,
            language=self._grounds.language,
            draft=self.passages[key].draft,
            quotes={used: quote for used, quote in references.quotes.items() if used in slots},
            cites=[quote for text, quote in self.material.texts.items() if text in answer.based_on],
        )


def one_round(context: Context, commissions: Sequence[Commission], others: Sequence[Ask[Any]] = ()) -> list[Any]:
    """Asks, side by side, for all that still waits. Returns the answers to the `others`."""
    waiting = [commission for commission in commissions if commission.passages and commission.waiting]
    for commission in waiting:
        commission.notes |= context.pack.recalled.for_a_model()
    answers = context.models.ask_all([*(commission.ask() for commission in waiting), *others])
    for commission, answer in zip(waiting, answers, strict=False):
        commission.take(answer)
    return answers[len(waiting) :]
