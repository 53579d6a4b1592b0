"""The role's agent: a language model calls the tools and words their results, and another context judges it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from agents.desk.calls import Answer, Call
from agents.desk.dossier import SIGNS, Dossier
from agents.desk.toolbox import TOOLS, Reach, perform
from agents.llm import Ask, Gateway, Offer
from agents.prose import guard
from agents.prose.placeholders import References, ids_in
from tools.language import Label, Language
from tools.report.facts import Fact
from tools.report.sentences import Prose, Slot, series
from tools.report.wording import Wording

Role = Literal["pm", "business_owner", "researcher"]
Score = Annotated[int, Field(ge=0, le=5)]
TURNS, PASS, BRIEF_SENTENCES, LONGEST, MENU = 6, 4, 3, 1500, 60
EXTRAS = ("chart", "block_id", "studies", "offer")  # each from the first result that has it
SENTENCE_END = re.compile(r"\{s\d+\}[.。]?|[.!?。！？]")


class Reply(BaseModel):
    text: str
    answered: bool


class Reflection(BaseModel):
    relevance: Score
    accuracy: Score
    completeness: Score
    tone: Score
    compliance: Score
    objections: list[str] = Field(max_length=5)

    @property
    def faults(self) -> list[str]:
        low = [name for name, score in self if isinstance(score, int) and score < PASS]
        return (self.objections or [f"It scored low on {', '.join(low)}."]) if low else []


@dataclass
class Advice:
    answer: Answer | None  # None if it failed twice
    calls: list[Call]
    objections: list[str]  # to the first try if the second passed, and otherwise to both
    text: str  # of the last try


@dataclass
class Advisor:
    gateway: Gateway
    reach: Reach
    role: Role
    language: Language
    briefing: Mapping[str, object]  # the question, and what was retrieved for it
    tell: Callable[[str], None] = lambda stage: None
    references: References = field(default_factory=References)
    results: list[tuple[Call, Answer, list[str]]] = field(default_factory=list)  # each with the ids that it gave
    facts: dict[str, Fact] = field(default_factory=dict)

    def advise(self, suggested: Call, draft: Answer) -> Advice:
        """Raises ModelError if no provider answers."""
        objections: list[str] = []
        self._keep(suggested, draft)
        again: dict[str, object] = {}
        for _ in range(2):
            self.tell("reasoning")
            reply = self.gateway.ask(self._ask(again))
            self.tell("checking")
            faults = self._guarded(reply) or self._reflected(reply)
            if not faults:
                return Advice(self._answer(reply), self._calls(reply), objections, self._worded(self._prose(reply)))
            objections += faults
            again = {"rejected": reply.text, "objections": faults}
        return Advice(None, [call for call, *_ in self.results], objections, reply.text)

    def _ask(self, again: Mapping[str, object]) -> Ask[Reply]:
        offers = [Offer(tool, partial(self._called, name)) for name, tool in TOOLS.items()]
        data = {**self.briefing, "role": self.role, "language": self.language, "results": self._results(), **again}
        shared = _menu(self.reach.study, self.language)
        return Ask("desk", Reply, data, shared, "large", 3000, tools=offers, tool_rounds=TURNS - 1)

    def _called(self, tool: str, parameters: BaseModel) -> object:
        """A refusal gets no id: it repeats its arguments, which would carry a model's own words past the guard."""
        call = Call.model_validate(parameters.model_dump() | {"tool": tool})
        if tool in ("feedback", "new_study"):
            call.name = self._users_words(call)
        answer = perform(call, self.reach)
        if not answer.answered and not answer.facts:
            return {"call": str(call), "answered": False, "why": [*map(self._worded, answer.lines)]}
        self._keep(call, answer)
        return self._results()[-1]

    def _users_words(self, call: Call) -> str:
        question = str(self.briefing["question"])
        if call.tool == "feedback":
            return question
        return call.name if call.name.casefold() in question.casefold() else ""

    def _keep(self, call: Call, answer: Answer) -> None:
        self.facts |= answer.facts
        ids = [self.references.add("s", line) for line in answer.lines]
        for quote in answer.cited:
            ids.append(key := self.references.add("q", Label.verbatim(f"“{self.reach.study.quoted(quote)}”")))
            self.references.quotes[key] = quote
        self.results.append((call, answer, ids))

    def _results(self) -> list[dict[str, Any]]:
        return [
            {
                "call": str(call),
                "answered": answer.answered,
                "ids": {key: self._worded(self.references.slots[key]) for key in ids},
                "caveats": [*map(self._worded, answer.notes)],
            }
            for call, answer, ids in self.results
        ]

    def _guarded(self, reply: Reply) -> list[str]:
        """The report's own guard, and what a desk adds to it."""
        study, used = self.reach.study, ids_in(reply.text)
        texts = " ".join(map(self._worded, self.references.slots.values()))
        grounds = guard.Grounds(self.language, texts, names=[study.draft.brief.category, *study.aspects])
        faults = [str(reason) for reason in guard.check(reply.text, self.references.slots, grounds, LONGEST)]
        if reply.answered and not any(answer.answered and set(ids) & set(used) for _, answer, ids in self.results):
            faults.append("An answer must rest on a tool's result. Use its ids, or set `answered` to false.")
        if self.role == "business_owner" and len(SENTENCE_END.findall(reply.text)) > BRIEF_SENTENCES:
            faults.append("This reader gets three sentences at most, and each {s} id is one.")
        return faults

    def _reflected(self, reply: Reply) -> list[str]:
        asked = {name: self.briefing.get(name) for name in ("question", "conversation")}
        data = asked | {"role": self.role, "answer": self._worded(self._prose(reply)), "results": self._results()}
        return self.gateway.ask(Ask("desk_reflection", Reflection, data, other_provider=True)).faults

    def _prose(self, reply: Reply) -> Prose:
        template = re.sub(r"(\{[a-z]\d{1,4}\})|([{}])", lambda part: part[1] or part[2] * 2, reply.text.strip())
        slots, quotes = self.references.used_in(reply.text), self.references.quotes
        return Prose(
            template=template,
            slots=slots,
            language=self.language,
            quotes={key: quotes[key] for key in slots if key in quotes},
            draft=series([slot for key, slot in slots.items() if key[0] == "s"], "sentences") if slots else None,
        )

    def _used(self, reply: Reply) -> list[tuple[Call, Answer]]:
        used = set(ids_in(reply.text))
        return [(call, answer) for call, answer, ids in self.results if used & set(ids)]

    def _calls(self, reply: Reply) -> list[Call]:
        return [call for call, _ in self._used(reply)]

    def _answer(self, reply: Reply) -> Answer:
        """The chart, the caveats and the further quotes are those of the results that it used."""
        prose, used = self._prose(reply), [answer for _, answer in self._used(reply)]
        notes = [note for answer in used for note in answer.notes]
        extras = {name: value for each in reversed(used) for name, value in each if value and name in EXTRAS}
        return Answer(
            lines=[prose],
            answered=reply.answered,
            notes=[note for at, note in enumerate(notes) if note not in notes[:at]],
            quotes=used[0].quotes if used else [],
            facts=self.facts,
            **extras,
        )

    def _worded(self, slot: Slot) -> str:
        return Wording(self.facts, self.language, self.reach.study.report.currency).text(slot)


def _menu(dossier: Dossier, language: Language) -> dict[str, object]:
    draft, wording = dossier.draft, Wording(dossier.report.facts, language)
    tags = [tag for family in (*SIGNS, "platform", "country", "year") for tag in dossier.tags(family)[: MENU // 4]]
    products = {tag: draft.label(tag).of(language) for tag in dossier.tags("product")[:MENU]}
    personas = {persona.id: wording.text(persona.text) for persona in dossier.report.personas}
    fixed = ["kind:review", "kind:post", "stars:low", "stars:high", "is:verified"]
    topics = [*(f"aspect:{name}" for name in dossier.aspects), "rating", "safety", "return"]
    return {
        "category": draft.brief.category,
        "topics": [*topics, *dossier.tags("failure")[: MENU // 2], *dossier.tags("part")[: MENU // 4]],
        "groups": dict.fromkeys([*fixed, *tags, *(f"brand:{n}" for n in [*dossier.brands][:MENU])], "")
        | products
        | personas,
    }
