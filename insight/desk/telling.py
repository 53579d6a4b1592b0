"""An answer in its reader's language, at the length that suits their role."""

from dataclasses import dataclass
from functools import cached_property

from django.utils import translation
from django.utils.translation import gettext as _

from agents.desk.calls import Answer
from agents.desk.dossier import Dossier
from insight.accounts.models import Role, User
from insight.accounts.permissions import may_act
from insight.desk.access import studies_for
from insight.desk.models import Turn
from insight.tracing.spans import cost_of
from insight.workflow.models import Task
from tools.language import LOCALES, Language
from tools.marketplaces import MARKETPLACES
from tools.report import citations
from tools.report.sentences import say
from tools.report.wording import Wording

BRIEF_LINES = 3
INTERRUPTED = Answer(lines=[say("This answer was interrupted. Ask again.")], answered=False)


def for_role(answer: Answer, user: User, length: str | None) -> Answer:
    """`length` is what the user said that they prefer."""
    is_brief = length == "brief" or (user.role == Role.BUSINESS_OWNER and length != "full")
    return answer.model_copy(update={"lines": answer.lines[:BRIEF_LINES], "notes": []}) if is_brief else answer


def cited_in(answer: Answer, dossier: Dossier) -> list[dict[str, object]]:
    corpus = dossier.draft.corpus
    records = [(corpus.records[corpus.row_of[quote.evidence_id]], quote) for quote in answer.cited]
    return [
        {"evidence_id": record.id, "text": quote.within(record), "details": citations.details(record)}
        for record, quote in records
    ]


@dataclass
class Told:
    turn: Turn
    language: Language

    @cached_property
    def answer(self) -> Answer:
        return self.turn.answer or INTERRUPTED

    @cached_property
    def wording(self) -> Wording:
        market = self.turn.task.input["brief"]["marketplace"] if self.turn.task else "US"
        return Wording(self.answer.facts, self.language, MARKETPLACES[market].currency)

    @cached_property
    def studies(self) -> list[tuple[Task, str]]:
        """As they stand now, and only those that the user may still read."""
        if not self.answer.studies:
            return []
        found = studies_for(self.turn.user).in_bulk(self.answer.studies)
        return [(found[key], self._standing(found[key])) for key in self.answer.studies if key in found]

    def text(self) -> str:
        lines = [*map(self.wording.text, self.answer.lines)]
        with translation.override(translation.to_language(LOCALES[self.language])):
            lines += [f"{task.title} ({task.pk}): {standing}" for task, standing in self.studies]
        lines += [f"{name.of(self.language)} ({key})" for key, name in self.answer.choices.items()]
        return "\n".join(lines)

    def _standing(self, task: Task) -> str:
        parts = [task.input["brief"]["marketplace"], str(task.created.date()), task.state_label]
        if may_act(self.turn.user, task):
            parts += [_("waiting for a person")] * task.waiting + [f"¥{cost_of(task.pk):,.2f}"]
        return " · ".join(parts)
