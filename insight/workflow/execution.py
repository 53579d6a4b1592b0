"""Running one step to its checkpoint, a retry or an escalation."""

import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.utils import timezone

from agents.runner import Outcome
from insight.quality.cases import record_case, record_discarded, record_shortfalls, record_stand_ins
from insight.quality.models import Source
from insight.workflow.declaration import Work
from insight.workflow.engine import escalate
from insight.workflow.lease import LeaseLostError, Run, claim
from insight.workflow.models import Checkpoint, Status, Step, Task, locked
from insight.workflow.outages import OUTAGES, explained, is_full_disk, patiently
from insight.workflow.turns import heavy_turn
from tools.errors import InsightError, TransientError
from tools.language import gettext_noop

logger = logging.getLogger(__name__)
disk_filled = threading.Event()  # so full that a step's row cannot say so


def run_step(step_id: int) -> None:
    if not (run := patiently(lambda: claim(step_id))):
        return
    try:
        with run.renewing():
            _perform(run)
    except LeaseLostError:
        return
    except OUTAGES as error:
        if is_full_disk(error):
            disk_filled.set()
        raise


def _perform(run: Run) -> None:
    work = run.task.workflow.step(run.step.name)
    assert isinstance(work, Work)
    try:
        with heavy_turn() if work.heavy else nullcontext(), run.span("step", str(run.step)):
            run.progress(0, 0)  # it may have been cancelled while it waited
            outcome = work.run(run)
        patiently(lambda: _finish(run, outcome))
    except LeaseLostError:
        raise
    except Exception as error:  # noqa: BLE001 - a person hears of it
        patiently(partial(_fail, run, error, _told(run, error)))


def _told(run: Run, error: Exception) -> InsightError:
    if known := error if isinstance(error, InsightError) else explained(error):
        return known
    logger.error("Step %s failed, trace %s", run.step, run.task.trace_id, exc_info=error)
    return InsightError(
        gettext_noop("The step {step} failed unexpectedly ({kind}: {error}). Its bad case has details.").format(
            step=run.step, kind=type(error).__name__, error=error
        )
    )


@contextmanager
def _holding(run: Run) -> Iterator[tuple[Task, Step]]:
    with locked(run.task.pk) as task:
        if not (step := run.row().first()):
            raise LeaseLostError
        yield task, step


def _finish(run: Run, outcome: Outcome[Any]) -> None:
    artifact, data = outcome.artifact, outcome.artifact.model_dump_json()
    with _holding(run) as (task, step):
        outcome = _excused(outcome, task.input.get("waived", []))
        step.change(problems=[problem.model_dump() for problem in outcome.problems])
        record_stand_ins(step)
        if outcome.discarded:
            record_discarded(step, outcome.discarded)
        if defects := outcome.defects:
            reason = "\n".join(problem.message for problem in defects)
            escalate(task, step, code=defects[0].code, reason=reason, output=data, block_id=defects[0].block_id)
            return
        kind, version = type(artifact).__name__, artifact.schema_version
        Checkpoint.objects.create(step=step, kind=kind, schema_version=version, data=data)
        step.change(status=Status.DONE, lease="", error="", finished=timezone.now())
        if outcome.problems:
            record_shortfalls(task)


def _excused(outcome: Outcome[Any], waived: list[str]) -> Outcome[Any]:
    """A defect that a person has accepted, by its code, is only a shortfall."""
    milder = {"severity": "shortfall"}
    return replace(outcome, problems=[p.model_copy(update=milder) if p.code in waived else p for p in outcome.problems])


def _fail(run: Run, error: Exception, told: InsightError) -> None:
    code, reason, output = type(error).__name__, str(told), "".join(traceback.format_exception(error))
    with _holding(run) as (task, step):
        if isinstance(told, TransientError) and step.retries < len(settings.RETRY_SECONDS):
            later = timezone.now() + timedelta(seconds=settings.RETRY_SECONDS[step.retries])
            step.change(status=Status.PENDING, lease="", error=reason, retries=step.retries + 1, not_before=later)
            record_case(step, Source.FAILURE, code=code, reason=reason, output=output)
        else:
            escalate(task, step, code=code, reason=reason, output=output)
