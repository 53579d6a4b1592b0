"""What was said just before a message, which tells what it means."""

from dataclasses import dataclass
from datetime import timedelta

from agents.desk.calls import Call
from agents.desk.words import heard
from insight.desk.access import still_open_to
from insight.desk.models import Turn
from insight.workflow.models import Task

LASTS, MOST_TURNS = timedelta(hours=2), 6
SHORT = 60  # bytes: a reply to a question, or a bare request for a person


@dataclass(frozen=True)
class Conversation:
    turn: Turn
    earlier: list[Turn]  # oldest first

    @property
    def last_study(self) -> Task | None:
        return self.earlier[-1].task if self.earlier else None

    def on_this_study(self) -> list[Turn]:
        return [each for each in self.earlier if each.task_id == self.turn.task_id]

    def last_call(self) -> Call | None:
        return turns[-1].call if (turns := self.on_this_study()) else None

    def replied_to(self) -> Turn | None:
        """The turn in which the desk asked what was meant, unless this message is a new question."""
        unclear = [each for each in self.earlier[-1:] if _tool(each) == "clarify"]
        return unclear[0] if unclear and self._is_short() and "?" not in heard(self.turn.question) else None

    def for_a_person(self) -> Turn:
        """A bare "get me a person" is about the question before it."""
        asked = [each for each in self.earlier if _tool(each) not in ("person", "clarify")]
        return asked[-1] if self._is_short() and asked and asked[-1].task_id == self.turn.task_id else self.turn

    def _is_short(self) -> bool:
        return len(self.turn.question.encode()) < SHORT


def conversation_of(turn: Turn) -> Conversation:
    """Only turns that were read as a call, so that what the input guard turned away never reaches a model."""
    own = still_open_to(turn.user, Turn.objects).filter(stored_call__isnull=False).select_related("task")
    recent = own.filter(pk__lt=turn.pk, created__gt=turn.created - LASTS)
    newest = (recent.filter(task=turn.task) if turn.task else recent).reverse()[:MOST_TURNS]
    return Conversation(turn, list(newest)[::-1])


def _tool(turn: Turn) -> str | None:
    return call.tool if (call := turn.call) else None
