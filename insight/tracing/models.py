from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from insight.tracing.excerpts import excerpt

CALLS = ("model", "service")  # the kinds of span that have no children, and may come in thousands


class Span(models.Model):
    """One timed call. A task's spans make up its trace."""

    task = models.ForeignKey("workflow.Task", models.CASCADE, related_name="spans")
    parent = models.ForeignKey("self", models.CASCADE, null=True)
    step = models.ForeignKey("workflow.Step", models.SET_NULL, null=True, related_name="spans")  # that it is, or is in
    agent = models.CharField(max_length=120, blank=True)  # likewise
    kind = models.CharField(max_length=20)  # step, agent, tool, service or model
    name = models.CharField(max_length=120)
    provider = models.CharField(max_length=40, blank=True)
    started = models.DateTimeField(default=timezone.now, db_index=True)
    ended = models.DateTimeField(null=True)
    seconds = models.FloatField(null=True)  # None: still running, or its worker was lost
    limit = models.FloatField(null=True)  # of a finished step, in seconds
    retries = models.PositiveSmallIntegerField(default=0)  # within it, or 1 if it is itself one
    cost = models.FloatField(default=0)  # in yuan, without its children's
    input_tokens = models.PositiveIntegerField(default=0)  # of a model, with the cached ones
    cached_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    exported = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["task", "started"], condition=models.Q(cost__gt=0), name="paid_spans"),
            models.Index(fields=["kind", "started"]),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    def note(self, given: object, returned: object) -> None:
        Exchange.objects.create(span=self, input=excerpt(given), output=excerpt(returned))


class Exchange(models.Model):
    """Excerpts of what a call was given and what it returned. They expire with the task's paid replies."""

    span = models.OneToOneField(Span, models.CASCADE, primary_key=True)
    input = models.TextField()
    output = models.TextField()

    def __str__(self) -> str:
        return str(self.span)


class Trouble(models.TextChoices):
    COST = "cost", _("High cost")
    ESCALATION = "escalation", _("Needs attention")
    STUCK = "stuck", _("Stuck study")
    OVERTIME = "overtime", _("Long study")
    SLOW = "slow", _("Slow step")
    QUEUE = "queue", _("The queue is backed up")


class Alert(models.Model):
    trouble = models.CharField(max_length=10, choices=Trouble.choices)
    occasion = models.CharField(max_length=80)
    task = models.ForeignKey("workflow.Task", models.CASCADE, null=True, related_name="alerts")
    facts = models.JSONField(default=dict)  # for its sentence, which is worded in each reader's language
    created = models.DateTimeField(default=timezone.now)
    seen = models.DateTimeField(default=timezone.now)  # when a backlog was last found

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["trouble", "occasion"], name="one_alert_each")]

    def __str__(self) -> str:
        return f"{self.trouble} {self.occasion}"
