"""Each row names the study that it speaks of, goes with it, and is shown only while its user may read it."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agents.desk.calls import Answer, Call
from insight.memory.vectors import DIMENSIONS, MeaningField
from insight.tracing.models import Exchange
from insight.workflow.models import PaidReply, Task
from tools.language import Language

PATIENCE = timedelta(minutes=10)  # with an answer whose process may have died


class Stage(models.TextChoices):
    ROUTING = "routing", _("Reading the question")
    RETRIEVING = "retrieving", _("Looking through the evidence")
    REASONING = "reasoning", _("Working out the answer")
    CHECKING = "checking", _("Checking the answer")
    DONE = "done"


class Turn(models.Model):
    """A message, already masked, and its answer."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="turns")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="turns")
    ledger = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="+")  # a model's calls and their cost
    question = models.TextField()
    language = models.CharField(max_length=2)
    stage = models.CharField(max_length=10, choices=Stage.choices, default=Stage.ROUTING)
    stored_call = models.JSONField(null=True)
    stored_answer = models.TextField(blank=True)
    cited = models.JSONField(default=list)  # the quotes as they are shown
    learned = models.ForeignKey("Handover", models.SET_NULL, null=True, related_name="reuses")
    offer_taken = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.question

    @property
    def spoken(self) -> Language:
        return "zh" if self.language == "zh" else "en"

    @property
    def call(self) -> Call | None:
        return Call.model_validate(self.stored_call) if self.stored_call else None

    @property
    def answer(self) -> Answer | None:
        return Answer.model_validate_json(self.stored_answer) if self.stored_answer else None

    @property
    def under_way(self) -> bool:
        return self.stage != Stage.DONE and self.created > timezone.now() - PATIENCE

    def prompts_forget(self) -> None:
        """Its spans stay, with no words in them, since deleting a question hands no quota back."""
        if self.ledger_id:
            Exchange.objects.filter(span__task=self.ledger_id).delete()
            PaidReply.objects.filter(task=self.ledger_id).delete()


class Cause(models.TextChoices):
    ASKED = "asked", _("Asked for a person")
    SAFETY = "safety", _("Product safety")
    FAILED = "failed", _("The answer failed twice")


class Handover(models.Model):
    """A question for a researcher. An approved reply answers the next such question."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="handovers")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="handovers")
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="handovers")
    cause = models.CharField(max_length=10, choices=Cause.choices)
    question = models.TextField()
    vector = MeaningField(dimensions=DIMENSIONS)
    call = models.TextField(blank=True)  # how the desk read the question
    version = models.BigIntegerField(null=True)  # of the report, which a rewrite would change
    suggested = models.TextField(blank=True)
    reply = models.TextField(blank=True)
    replied_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    replied = models.DateTimeField(null=True)
    approved = models.BooleanField(default=False)
    seen = models.BooleanField(default=False)  # the reply, by its user
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.question


class Kind(models.TextChoices):
    PROFILE = "profile", _("About you")
    OPEN = "open", _("Open question")
    SUMMARY = "summary", _("Earlier answer")


class Memory(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memories")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    key = models.CharField(max_length=64)  # what it is about; a newer memory with this key replaces it
    text = models.TextField()
    vector = MeaningField(dimensions=DIMENSIONS)
    weight = models.FloatField(default=1)  # when it was last used
    used = models.DateTimeField(default=timezone.now)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_memory_a_key")]

    def __str__(self) -> str:
        return self.text


@receiver(post_delete, sender=Turn)
def _forget_prompts(instance: Turn, **_: Any) -> None:
    instance.prompts_forget()
