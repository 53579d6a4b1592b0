"""How long a step may take. A larger study has more time, and so has one that makes more calls."""

from django.conf import settings
from django.db.models import Count

from insight.studies.models import EvidenceRow, EvidenceSet
from insight.tracing.models import Span
from insight.workflow.models import Step

USUAL_RECORDS = 10_000
SECONDS_A_CALL = {"model": 20, "service": 5}


def usual_limit(step_name: str) -> float:
    return float(settings.TRACING.step_limits.get(step_name, settings.TRACING.step_limit))


def limit_of(step: Step, run: Span) -> float:
    """A call that failed earns no time."""
    answered = step.spans.filter(pk__gt=run.pk, error="").order_by().values_list("kind").annotate(Count("pk"))
    for_calls: int = sum(SECONDS_A_CALL.get(kind, 0) * count for kind, count in answered)
    return usual_limit(step.name) * max(1, _records(step.task_id) / USUAL_RECORDS) + for_calls


def _records(task_id: str) -> int:
    sets = EvidenceSet.objects.filter(step__task=task_id, step__superseded=False)
    return max(
        EvidenceRow.objects.filter(set__in=sets).values("set").annotate(n=Count("*")).values_list("n", flat=True),
        default=0,
    )
