"""Replays and runs wait as rows until a worker claims them, so that no page waits for one."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from evaluation.regression.comparison import Pair
from insight.accounts.models import User
from insight.levers.models import Replay, Run
from insight.levers.regressing import compare, run_plan
from insight.levers.replaying import before_and_after, step_of, used_a_model
from insight.levers.spending import Purse, keyed_providers
from insight.levers.versions import latest_version, levers_at
from insight.quality.models import BadCase
from insight.tracing.excerpts import legible
from insight.workflow.models import Task
from insight.workflow.tasks import run_chore
from tools.errors import InsightError

J = TypeVar("J", Replay, Run)
PATIENCE = timedelta(minutes=30)  # for one replay, or one case of a run
OUTCOME = ("finished", "yuan", "result", "verdict", "error")
LOST = gettext_noop("It was interrupted. Start it again.")
logger = logging.getLogger(__name__)


def replay_request(case: BadCase, *, todays: bool, user: User) -> Replay:
    """A second click finds the first one's replay. Only providers that the task used see its texts."""
    used = case.task.pins.get("providers", []) if used_a_model(step_of(case)) else []
    version, providers = latest_version() if todays else None, [name for name in keyed_providers() if name in used]
    waiting = case.replays.filter(finished=None, version=version).first()
    return waiting or _queued(Replay.objects.create(case=case, version=version, providers=providers, user=user))


def run_request(run: Run) -> Run:
    alike = Run.objects.filter(baseline=run.baseline, candidate=run.candidate, providers=run.providers)
    if waiting := alike.filter(finished=None).first():
        return waiting
    run.save()
    return _queued(run)


def run_monthly() -> None:
    """From the month after the first task, so that trying the program out pays for no run."""
    month = timezone.localdate().replace(day=1)
    if not Run.objects.filter(month=month).exists() and Task.objects.filter(created__date__lt=month).exists():
        Run.objects.bulk_create([run_plan(month=month)], ignore_conflicts=True)


def work() -> None:
    for model in (Replay, Run):
        unfinished, now = model.objects.filter(finished=None), timezone.now()
        unfinished.filter(expires__lt=now).update(finished=now, error=LOST)
        for job in unfinished.filter(started=None).order_by("pk"):
            if _claim(job):
                _replay(job) if isinstance(job, Replay) else _regress(job, lambda pair: None)


def run_here(run: Run, on_pair: Callable[[Pair], None]) -> None:
    """For the command, which has no worker."""
    run.started, run.expires = timezone.now(), timezone.now() + PATIENCE
    run.save()
    _regress(run, on_pair)


def _queued(job: J) -> J:
    transaction.on_commit(partial(run_chore.delay, f"{__name__}.work"))
    return job


def _claim(job: Replay | Run) -> bool:
    job.started, job.expires = timezone.now(), timezone.now() + PATIENCE
    return bool(type(job).objects.filter(pk=job.pk, started=None).update(started=job.started, expires=job.expires))


def _replay(replay: Replay) -> None:
    with _recording(replay, Purse(replay.providers, settings.LLM.budget, "INSIGHT_LLM_BUDGET")) as purse:
        levers = None if replay.version is None else levers_at(replay.version)
        replay.result = before_and_after(replay.case, levers, purse.gateway())


def _regress(run: Run, on_pair: Callable[[Pair], None]) -> None:
    def renew(pair: Pair) -> None:
        Run.objects.filter(pk=run.pk).update(expires=timezone.now() + PATIENCE)
        on_pair(pair)

    with _recording(run, Purse(run.providers, settings.ENVIRONMENT.budget, "INSIGHT_BUDGET")) as purse:
        comparison = compare(run, purse, renew)
        run.result, run.verdict = comparison.model_dump(mode="json"), comparison.verdict


@contextmanager
def _recording(job: Replay | Run, purse: Purse) -> Iterator[Purse]:
    job.error = LOST  # which stands after Ctrl-C
    try:
        yield purse
        job.error = ""
    except InsightError as error:
        job.error = legible(str(error))
    except Exception as error:
        logger.exception("%s failed", job)
        job.error = legible(f"{type(error).__name__}: {error}")
    finally:
        job.finished, job.yuan = timezone.now(), purse.spent
        outcome = {name: value for name, value in vars(job).items() if name in OUTCOME}
        type(job).objects.filter(pk=job.pk).update(**outcome)  # its study may have been deleted meanwhile
