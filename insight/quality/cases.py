"""Writing bad cases. Callers hold the task's lock."""

from insight.quality.models import BadCase, Source
from insight.workflow.models import Checkpoint, Step
from insight.workflow.progress import shortfalls

ONE_A_TASK = (Source.SHORTFALL, Source.LOW_SCORE)


def record_case(step: Step, source: Source, *, code: str, reason: str, output: str | None = None) -> None:
    if output is None:
        output = Checkpoint.objects.filter(step=step).values_list("data", flat=True).first() or ""
    fields = {
        "trace_id": step.task.trace_id,
        "step": str(step),
        "step_row": step,
        "code": code,
        "reason": reason,
        "pack": step.pack,
        "prompt_version": (step.pack or {}).get("prompt_version") or "",
        "failed_output": output,
    }
    if source in ONE_A_TASK:
        BadCase.objects.update_or_create(task=step.task, source=source, defaults=fields)
    else:
        BadCase.objects.create(task=step.task, source=source, **fields)


def record_shortfalls(step: Step) -> None:
    """All of the task's shortfalls so far, together."""
    record_case(step, Source.SHORTFALL, code="thin-data", reason="\n".join(shortfalls(step.task)), output="")
