"""A question that a language model helps with is a task of its asker's, for its budget, replies and trace."""

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from insight.desk.models import Turn
from insight.workflow.declaration import DELIVERED, Workflow
from insight.workflow.gateway import model_pins
from insight.workflow.models import Task

# It has no steps: a person is waiting, so nothing is queued or retried later.
DESK = Workflow(states={DELIVERED: _("Delivered")}, stages=[])


def ledger_of(turn: Turn) -> Task:
    if not turn.ledger:
        pins = model_pins()  # and no levers, by which a prompt's trial would count it as a study
        if turn.task and (cleared := turn.task.pins.get("providers")):
            pins["providers"] = [name for name in pins["providers"] if name in cleared]
        ended = {"state": DELIVERED, "ended": timezone.now()}
        turn.ledger = Task.objects.create(workflow_name="desk", title="Ask", owner=turn.user, pins=pins, **ended)
        turn.save(update_fields=["ledger"])
    return turn.ledger


def may_use_models(task: Task | None) -> bool:
    """A study's texts go only to the providers that it was started with."""
    keyed = set(model_pins().get("providers", []))
    return bool(keyed & set(task.pins.get("providers", [])) if task else keyed)
