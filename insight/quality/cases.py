"""Writing bad cases. Callers hold the task's lock."""

from typing import Any

from django.utils import timezone

from agents.artifacts import Problem
from insight.quality.models import BadCase, Source
from insight.tracing.models import Exchange, Span
from insight.workflow.models import Checkpoint, Status, Step, Task
from insight.workflow.progress import shortfalls

ONE_A_TASK = (Source.SHORTFALL, Source.LOW_SCORE)
REPLIES_KEPT = 30


def record_case(
    step: Step, source: Source, *, code: str, reason: str, output: str | None = None, block_id: str | None = None
) -> None:
    """A step that fails the same way at each retry has one case. `output` is by default the step's checkpoint."""
    fields = origin_of(step) | {
        "code": code,
        "reason": reason,
        "failed_output": output_of(step) if output is None else output,
        "block_id": block_id or "",
        "created": timezone.now(),
    }
    cases = BadCase.objects.filter(task=step.task, source=source)
    if source in ONE_A_TASK:
        cases.exclude(code=code).update(group=None)  # it has become another kind of fault
    else:
        cases = cases.filter(step_row=step, code=code)
    if not cases.update(**fields):
        BadCase.objects.create(task=step.task, source=source, **fields)


def record_shortfalls(task: Task) -> None:
    """All of the task's shortfalls so far, under the first: those that come later mostly follow from it."""
    first = next(step for step in task.current_steps.filter(status=Status.DONE) if step.problems)
    record_case(first, Source.SHORTFALL, code=first.problems[0]["code"], reason="\n".join(shortfalls(task)))


def record_discarded(step: Step, problems: list[Problem]) -> None:
    """A model's work that was not used. Its replies expire with the trace's, so the case keeps the latest."""
    calls = Exchange.objects.filter(span__step=step, span__kind="model", span__error="").order_by("-pk")
    output = "\n\n".join(f"{name}\n{reply}" for name, reply in calls.values_list("span__name", "output")[:REPLIES_KEPT])
    for code in dict.fromkeys(problem.code for problem in problems):
        reasons = dict.fromkeys(problem.message for problem in problems if problem.code == code)
        record_case(step, Source.FAILURE, code=code, reason="\n".join(reasons), output=output)


def record_stand_ins(step: Step) -> None:
    """A provider that never answered in this step, while the other did. Nothing else would show it."""
    calls = list(Span.objects.filter(step=step, kind="model").values_list("provider", "error"))
    answered = {provider for provider, error in calls if not error}
    if answered and (errors := [error for provider, error in calls if error and provider not in answered]):
        reason = f"One provider stood in for the other. {errors[0]}"
        record_case(step, Source.FAILURE, code="provider-replaced", reason=reason, output="\n".join(errors))


def origin_of(step: Step) -> dict[str, Any]:
    """A step that only hands on an earlier result has no pack, so the case points to the step that made it."""
    if step.pack is None and (output := output_of(step)):
        makers = Step.objects.filter(task=step.task, pack__isnull=False, checkpoint__data=output)
        step = makers.last() or step
    return {
        "trace_id": step.task.trace_id,
        "step": str(step),
        "step_row": step,
        "pack": step.pack,
        "prompt_version": (step.pack or {}).get("prompt_version") or "",
    }


def output_of(step: Step) -> str:
    return Checkpoint.objects.filter(step=step).values_list("data", flat=True).first() or ""
