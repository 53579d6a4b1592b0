"""Raising an alert once, and wording it."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from insight.language import speaking
from insight.quality.cases import record_case
from insight.quality.models import Source
from insight.reports.delivery.letters import language_of
from insight.reports.delivery.queue import News, announce, escalation_of
from insight.tracing.models import Alert, Span, Trouble
from insight.tracing.waterfall import step_labels
from insight.workflow.engine import person_needed
from insight.workflow.models import Status, Step, Task, locked

SENTENCES = {
    Trouble.COST: _("It has cost ¥%(yuan)s, which is over ¥%(limit)s. Its trace shows what was bought."),
    Trouble.ESCALATION: _("It stopped at “%(step)s”."),
    Trouble.STUCK: _("“%(step)s” has made no new call for %(minutes)s min. If it stays so, restart its worker."),
    Trouble.OVERTIME: _("It has worked for over %(limit)s h, without the time spent waiting. Consider cancelling it."),
    Trouble.SLOW: _("“%(step)s” took %(seconds)s s, against a limit of %(limit)s s for a study of this size."),
    Trouble.QUEUE: _(
        "Studies waiting for a worker: %(count)s, the longest for %(minutes)s min. "
        "Check that the workers run, or add more."
    ),
}


@transaction.atomic
def alert_raise(trouble: Trouble, occasion: str, task: Task | None, **facts: object) -> Alert | None:
    """The alert, if it is new."""
    alert, new = Alert.objects.get_or_create(
        trouble=trouble, occasion=occasion, defaults={"task": task, "facts": facts}
    )
    if new and trouble != Trouble.ESCALATION:  # that has a letter of its own
        with speaking(language_of(task)):
            announce(f"alert {alert.pk}", _news(alert))
    return alert if new else None


def limit_broken(trouble: Trouble, occasion: str, run: Span, **facts: object) -> None:
    """An alert, and a bad case for the step that `run` is, or is in."""
    if Alert.objects.filter(trouble=trouble, occasion=occasion).exists():  # spares the task's lock
        return
    with locked(run.task_id) as task:
        if (alert := alert_raise(trouble, occasion, task, **facts)) and run.step:
            with translation.override(None):
                code = f"{trouble}-{run.step.name}" if "step" in facts else str(trouble)
                kind = f"{trouble.label}: {run.step.name}" if "step" in facts else trouble.label
                record_case(run.step, Source.ALERT, code=code, reason=f"{kind}. {sentence_of(alert)}", output="")


def sentence_of(alert: Alert) -> str:
    step, labels = alert.facts.get("step"), step_labels(alert.task) if alert.task else {}
    return str(SENTENCES[Trouble(alert.trouble)] % (alert.facts | {"step": labels.get(step, step)}))


def _news(alert: Alert) -> News:
    title, task = alert.get_trouble_display(), alert.task
    if not task:
        return News(title, sentence_of(alert), path=reverse("tracing:totals"))
    lines = [_("Study %(id)s, trace %(trace)s") % {"id": task.pk, "trace": task.trace_id}]
    return News(f"{title} · {task.title}", sentence_of(alert), lines, reverse("tracing:trace", args=[task.pk]))


@receiver(person_needed)
def _note_escalation(sender: Task, step: Step, **signal: Any) -> None:
    if step.status == Status.FAILED:
        alert_raise(Trouble.ESCALATION, escalation_of(step), sender, step=step.name)
