from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from evaluation.regression.comparison import Comparison


class Kind(models.TextChoices):
    TERM = "term", _("Forbidden term")
    THRESHOLD = "threshold", _("Threshold")
    HINT = "hint", _("Retrieval hint")
    PROMPT = "prompt", _("Prompt version")
    CASE = "case", _("Eval case")
    UNDO = "undo", _("Undo")


THRESHOLDS = {
    "reviews": _("Reviews"),
    "posts": _("Posts"),
    "platforms": _("Platforms"),
    "transcript_rate": _("Share of videos with a transcript"),
    "recent_months": _("Months until evidence is old"),
    "aspects": _("Aspects"),
    "fused_signals": _("Signals"),
    "personas": _("Personas"),
    "confident_findings": _("High-confidence signals"),
    "score": _("Score for sign-off"),
    "citations_per_finding": _("Quotes for each finding"),
}


class Change(models.Model):
    """Rows are only ever added. A row's id is the version that it makes."""

    kind = models.CharField(max_length=10, choices=Kind.choices)
    name = models.CharField(max_length=200)  # the term, the threshold, the hint, the prompt or the case
    value = models.JSONField(default=dict)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undo")
    bad_case = models.ForeignKey("quality.BadCase", models.SET_NULL, null=True, related_name="eval_cases")
    ticket = models.ForeignKey("quality.Ticket", models.SET_NULL, null=True, related_name="changes")
    note = models.CharField(max_length=300, blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"v{self.pk} {self.get_kind_display()}: {self.name}"

    @property
    def subject(self) -> str:
        return str(THRESHOLDS[self.name]) if (self.undoes or self).kind == Kind.THRESHOLD else self.name


class Job(models.Model):
    """Work that a page asks for and a worker does."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True, db_index=True)
    expires = models.DateTimeField(null=True)  # after this, its worker counts as lost
    providers = models.JSONField(default=list)  # of language models
    yuan = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        abstract = True
        ordering = ["-pk"]


class Replay(Job):
    case = models.ForeignKey("quality.BadCase", models.CASCADE, related_name="replays")
    version = models.PositiveIntegerField(null=True)  # of the levers; None: those in the pack

    def __str__(self) -> str:
        return f"Replay {self.pk}"


class Run(Job):
    """The eval set, on two versions."""

    baseline = models.PositiveIntegerField()
    candidate = models.PositiveIntegerField()
    earlier = models.ForeignKey("self", models.SET_NULL, null=True)  # whose results stand for the baseline's
    month = models.DateField(null=True, unique=True)  # of a monthly run: its first day
    verdict = models.CharField(max_length=12, blank=True)

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def comparison(self) -> Comparison | None:
        return Comparison.model_validate(self.result) if self.result else None
