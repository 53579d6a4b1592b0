"""What may be written to lasting memory, and how long the rest stays.

1. A result passes its schema and its self-check first.
2. Raw drafts and replies expire 24 hours after their task ends.
3. Failed output is kept by its bad case alone, as `failed_output`: the first rule bars it from being a checkpoint.
4. A task enters the knowledge base only with a score of 4 and its sign-off.
"""

from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils import timezone
from pydantic import ValidationError

from agents.artifacts import Artifact
from insight.workflow.declaration import Gate
from insight.workflow.models import CANCELLED, Checkpoint, Decision, Task
from tools.errors import InsightError

DRAFTS_KEPT = timedelta(hours=24)
LEAST_SCORE = 4


class UnfitResultError(InsightError):
    pass


def require_schema(artifact: Artifact) -> None:
    """Pydantic checks a model when it is built, but not when it is copied with changes or assigned to."""
    try:
        artifact.model_validate_json(artifact.model_dump_json(warnings=False))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, (type(artifact).__name__, *first["loc"])))
        raise UnfitResultError(f"The result was not kept: {where} breaks its schema ({first['msg']}).") from error


@receiver(pre_save, sender=Checkpoint)
def _require_self_check(instance: Checkpoint, **_: Any) -> None:
    for problem in (problem for problem in instance.step.problems if problem["severity"] == "defect"):
        raise UnfitResultError(f"The result was not kept: it failed its self-check. {problem['message']}")


def past_keeping() -> QuerySet[Task]:
    """The tasks whose raw drafts and replies must go."""
    return Task.objects.filter(ended__lt=timezone.now() - DRAFTS_KEPT)


def not_teaching() -> QuerySet[Task]:
    """The sample is made up, and nothing is learned from work that was given up or taken back."""
    return Task.objects.filter(Q(input__sample=True) | Q(withdrawn__isnull=False) | Q(state=CANCELLED))


def may_teach(task: Task) -> bool:
    return not not_teaching().filter(pk=task.pk).exists()


def may_enter_knowledge(task: Task) -> bool:
    return may_teach(task) and (task.score or 0) >= LEAST_SCORE and _signed_off(task)


def _signed_off(task: Task) -> bool:
    last = [stage.name for stage in task.workflow.stages if isinstance(stage, Gate)][-1:]
    return Decision.objects.filter(step__in=task.current_steps.filter(name__in=last), approved=True).exists()
