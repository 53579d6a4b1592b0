"""What a span was given and what it returned. A step's and an agent's are read from its pack and its checkpoint."""

from django.db.models.functions import Left
from pydantic_core import from_json

from insight.memory.rules import past_keeping
from insight.tracing.excerpts import excerpt
from insight.tracing.models import Exchange, Span
from insight.workflow.models import Checkpoint, Step, Task

LONGEST_READ = 300_000  # characters of a checkpoint


def has_expired(task: Task) -> bool:
    return past_keeping().filter(pk=task.pk).exists()


def contents_of(span: Span) -> tuple[str, str]:
    if span.kind in ("step", "agent") and span.step:
        finished = span.seconds is not None and not span.error
        return excerpt(span.step.pack), _result(span.step) if finished else ""
    kept = None if has_expired(span.task) else Exchange.objects.filter(span=span).first()
    return (kept.input, kept.output) if kept else ("", "")


def _result(step: Step) -> str:
    start = Checkpoint.objects.filter(step=step).values_list(Left("data", LONGEST_READ), flat=True).first()
    if not start:
        return excerpt(step.error)
    return excerpt(from_json(start, allow_partial=True)) + ("\n…" if len(start) == LONGEST_READ else "")
