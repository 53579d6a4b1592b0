from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Source(models.TextChoices):
    FAILURE = "failure", _("Failed step or check")
    SHORTFALL = "shortfall", _("Thin data")
    ALERT = "alert", _("Cost or time alert")
    LOW_SCORE = "low_score", _("Low score")
    REJECTION = "rejection", _("Rejected at a gate")
    FEEDBACK = "feedback", _("Reader's feedback")


FROM_PEOPLE = (Source.REJECTION, Source.FEEDBACK)  # their reason is free text


class Channel(models.TextChoices):
    WEB = "web", _("Web")
    API = "api", "API"
    EMAIL = "email", _("Email")
    FEISHU = "feishu", _("Feishu")


class Fault(models.TextChoices):
    HALLUCINATION = "A", _("Hallucination")
    DATA_QUALITY = "B", _("Data quality")
    PROMPT = "C", _("Prompt")
    MISSING_CONTEXT = "D", _("Missing context")
    TOOL_BUG = "E", _("Tool bug")
    EDGE_CASE = "F", _("Edge case")


class Judge(models.TextChoices):
    """Who gave a class."""

    GUESS = "guess", _("A guess")
    RULE = "rule", _("A rule")
    MODEL = "model", _("A language model")
    PERSON = "person", _("A researcher")


LEVERS = {
    Fault.HALLUCINATION: _("Add a guardrail: a forbidden term, or a higher threshold for quotes"),
    Fault.DATA_QUALITY: _("Raise a C3 or C4 threshold, or add a check to the tool"),
    Fault.PROMPT: _("Try a new prompt version on a share of tasks"),
    Fault.MISSING_CONTEXT: _("Widen the context pack, or add a retrieval hint"),
    Fault.TOOL_BUG: _("Fix the tool and its description"),
    Fault.EDGE_CASE: _("Add it to the eval set and the knowledge base"),
}


# The form that each class's lever is pulled with. A fixed tool is kept fixed by an eval case.
LEVER_FORMS = {"A": "term", "B": "threshold", "C": "prompt", "D": "hint", "E": "case", "F": "case"}


class FaultGroup(models.Model):
    """A kind of fault: its repeats across tasks, which a researcher acts on together."""

    title = models.CharField(_("kind of fault"), max_length=200)
    source = models.CharField(_("source"), max_length=20, choices=Source.choices)  # of its first case
    fault = models.CharField(_("class"), max_length=1, choices=Fault.choices, blank=True)
    chosen = models.BooleanField(default=False)  # a researcher gave the class, so later repeats take it
    closed = models.DateTimeField(_("closed"), null=True, blank=True)
    reopened = models.DateTimeField(_("reopened"), null=True, blank=True)

    class Meta:
        verbose_name = _("kind of fault")
        verbose_name_plural = _("kinds of fault")

    def __str__(self) -> str:
        return self.title

    @property
    def lever(self) -> str:
        return str(LEVERS[Fault(self.fault)]) if self.fault else ""


class Ticket(models.Model):
    """The work that should stop a kind of fault. It closes and reopens with that kind."""

    group = models.OneToOneField(FaultGroup, models.CASCADE, related_name="ticket", verbose_name=_("kind of fault"))
    title = models.CharField(_("title"), max_length=200)
    notes = models.TextField(_("notes"), blank=True)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        limit_choices_to={"is_staff": True},
        verbose_name=_("owner"),
    )
    created = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("ticket")
        verbose_name_plural = _("tickets")

    def __str__(self) -> str:
        return f"#{self.pk} {self.title}"

    @property
    def fault(self) -> str:
        return self.group.fault

    @property
    def lever(self) -> str:
        return self.group.lever

    @property
    def lever_address(self) -> str:
        query = {"ticket": self.pk, "kind": LEVER_FORMS.get(self.fault, "case")}
        if query["kind"] == "case":
            query["bad_case"] = self.group.cases.values_list("pk", flat=True).first() or ""
        return reverse("levers:levers", query=query)


class Round(models.Model):
    """A daily or weekly job that has begun. Its name holds the day or week, so that it runs once."""

    name = models.CharField(primary_key=True, max_length=40)
    started = models.DateTimeField(default=timezone.now)
    yuan = models.FloatField(default=0)
    note = models.TextField(blank=True)  # why a language model was not used, or not for every case

    def __str__(self) -> str:
        return self.name


class BadCase(models.Model):
    task = models.ForeignKey("workflow.Task", models.CASCADE, related_name="bad_cases")
    step_row = models.ForeignKey("workflow.Step", models.SET_NULL, null=True, related_name="bad_cases")
    group = models.ForeignKey(
        FaultGroup, models.SET_NULL, null=True, blank=True, related_name="cases", verbose_name=_("kind of fault")
    )
    trace_id = models.CharField(_("trace id"), max_length=32, db_index=True)
    step = models.CharField(_("step"), max_length=130)
    source = models.CharField(_("source"), max_length=20, choices=Source.choices)
    code = models.CharField(_("code"), max_length=80)
    reason = models.TextField(_("reason"))
    pack = models.JSONField(_("context pack"), null=True)
    prompt_version = models.TextField(_("prompt version"), blank=True)
    failed_output = models.TextField(_("failed output"), blank=True)
    fault = models.CharField(_("class"), max_length=1, choices=Fault.choices, blank=True)
    judge = models.CharField(_("class given by"), max_length=6, choices=Judge.choices, blank=True)
    why = models.TextField(_("reason for the class"), blank=True)
    signature = models.CharField(max_length=200, blank=True, db_index=True)  # what its repeats have in common
    meaning = models.BinaryField(null=True)  # of a person's words: their vector, in half precision
    created = models.DateTimeField(_("created"), default=timezone.now, db_index=True)
    block_id = models.CharField(_("part of the report"), max_length=300, blank=True)
    # Of feedback alone:
    channel = models.CharField(_("channel"), max_length=6, choices=Channel.choices, blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    sender = models.CharField(_("sender"), max_length=300, blank=True)
    message_id = models.CharField(max_length=300, blank=True)  # the mail's or Feishu's, which may come twice

    class Meta:
        db_table = "bad_cases"
        ordering = ["-pk"]
        indexes = [models.Index(fields=["group", "created", "task"], name="repeats")]  # the rows themselves are large
        constraints = [
            models.UniqueConstraint(
                fields=["message_id", "task"], condition=~models.Q(message_id=""), name="one_case_a_message"
            )
        ]
        verbose_name = _("bad case")
        verbose_name_plural = _("bad cases")

    def __str__(self) -> str:
        return f"{self.step}: {self.code}"
