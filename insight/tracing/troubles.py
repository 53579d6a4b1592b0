"""Finding what deserves an alert. It reads only the database, so it works when no worker does."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F, Max, Sum
from django.utils import timezone

from insight.tracing.alerts import alert_raise, limit_broken
from insight.tracing.models import Alert, Span, Trouble
from insight.tracing.timeline import Timeline, interval_of, is_running
from insight.workflow.models import Task, working

LOOK_BACK = timedelta(days=7)  # a command's task may have run while no server did
SAME_BACKLOG = timedelta(hours=1)  # one that returns sooner is not news
MINUTE = timedelta(minutes=1)


def troubles_find() -> None:
    _find_costly()
    _find_slow()
    waiting = []
    for task in working():
        runs, since = list(task.spans.filter(kind="step").select_related("step").defer("step__pack")), _last_sign(task)
        _check_hours(task, runs)
        if running := next(filter(is_running, runs), None):
            _check_stuck(running, since)
        elif _minutes(since) >= settings.TRACING.alert_queue_minutes:
            waiting.append(since)
    if waiting:
        _report_backlog(waiting)


def _find_costly() -> None:
    """What a call in flight has set aside is not yet a cost."""
    limit = settings.TRACING.alert_yuan
    paid = Span.objects.filter(cost__gt=0, seconds__isnull=False).order_by()
    lately = Task.objects.exclude(ended__lt=timezone.now() - LOOK_BACK).exclude(alerts__trouble=Trouble.COST)
    costs = paid.filter(task__in=lately).values_list("task").annotate(yuan=Sum("cost")).filter(yuan__gt=limit)
    for task_id, yuan in costs:
        dearest = paid.filter(task=task_id).values("step").annotate(yuan=Sum("cost")).order_by("-yuan")[0]["step"]
        run = paid.filter(task=task_id, step=dearest)[0]
        limit_broken(Trouble.COST, task_id, run, yuan=f"{yuan:.2f}", limit=f"{limit:g}")


def _find_slow() -> None:
    slow = Span.objects.filter(kind="step", started__gte=timezone.now() - LOOK_BACK, seconds__gt=F("limit"))
    for run in slow:
        step, times = _step_name(run), {"seconds": round(run.seconds or 0), "limit": round(run.limit or 0)}
        limit_broken(Trouble.SLOW, f"{run.task_id} {step}", run, step=step, **times)


def _check_hours(task: Task, runs: list[Span]) -> None:
    if Timeline(map(interval_of, runs)).seconds > 3600 * (limit := settings.TRACING.alert_work_hours):
        longest = max(runs, key=lambda run: Timeline([interval_of(run)]).seconds)
        limit_broken(Trouble.OVERTIME, task.pk, longest, limit=f"{limit:g}")


def _check_stuck(run: Span, since: datetime) -> None:
    if (minutes := _minutes(since)) >= settings.TRACING.alert_stuck_minutes:
        limit_broken(Trouble.STUCK, str(run.pk), run, step=_step_name(run), minutes=int(minutes))


def _report_backlog(waiting: list[datetime]) -> None:
    now, oldest = timezone.now(), min(waiting)
    if not Alert.objects.filter(trouble=Trouble.QUEUE, seen__gte=now - SAME_BACKLOG).update(seen=now):
        alert_raise(Trouble.QUEUE, oldest.isoformat(), None, count=len(waiting), minutes=int(_minutes(oldest)))


def _last_sign(task: Task) -> datetime:
    """`not_before` moves when a step is made, retried or resumed."""
    steps = task.steps.aggregate(Max("started"), Max("finished"), Max("not_before"))
    spans = task.spans.aggregate(Max("started"), Max("ended"))
    return max(filter(None, [task.created, *steps.values(), *spans.values()]))


def _step_name(run: Span) -> str:
    return run.name.partition(":")[0]


def _minutes(since: datetime) -> float:
    return (timezone.now() - since) / MINUTE
