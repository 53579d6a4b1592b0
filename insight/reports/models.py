"""What sign-off leaves behind: the archived report, links to it, and messages to send."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from insight.workflow.models import Step, Task, new_id


class ArchivedReport(models.Model):
    """What the archive's list and an email say of a report. Its files are in the archive's storage."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="archived")
    marketplace = models.CharField(max_length=8)
    summaries = models.JSONField()  # by language
    words = models.TextField()  # to search, in lower case
    created = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.task_id


class IndexRequest(models.Model):
    """A study whose evidence is about to be explored."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return self.task_id


class Standing(models.TextChoices):
    HELD = "held", _("Waits for a researcher")
    OPEN = "open", _("Open")
    REFUSED = "refused", _("Refused")
    REVOKED = "revoked", _("Revoked")


class Link(models.Model):
    """One recipient's right to read one report. A link to copy, or for Feishu, has no address."""

    id = models.CharField(primary_key=True, max_length=12, default=new_id)
    task = models.ForeignKey(Task, models.CASCADE, related_name="links")
    address = models.EmailField(blank=True)
    standing = models.CharField(max_length=8, choices=Standing.choices, default=Standing.HELD, db_index=True)
    shared_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    expires = models.DateTimeField(null=True)  # counted from its approval
    asked = models.BooleanField(default=False)  # for a new one
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return self.address or self.id

    @property
    def expired(self) -> bool:
        return self.standing == Standing.OPEN and self.expires is not None and self.expires <= timezone.now()

    @property
    def works(self) -> bool:
        return self.standing == Standing.OPEN and not self.expired


class Topic(models.TextChoices):
    REPORT = "report"
    GATE = "gate"
    ESCALATION = "escalation"
    APPROVAL = "approval"
    RENEWAL = "renewal"
    NEWS = "news"  # belongs to no task


class Sending(models.TextChoices):
    DUE = "due", _("Waiting to be sent")
    BEGUN = "begun", _("Being sent")
    SENT = "sent", _("Sent")
    FILED = "filed", _("Written to a folder, not sent")
    FAILED = "failed", _("Not sent")
    UNKNOWN = "unknown", _("May not have arrived")
    NEEDLESS = "needless", _("No longer needed")


class Message(models.Model):
    """One email or Feishu card. A task's is worded when it is sent, so the row holds no link and no secret."""

    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="messages")
    news = models.JSONField(null=True)  # what it says, if it has no task
    topic = models.CharField(max_length=10, choices=Topic.choices)
    occasion = models.CharField(max_length=80)
    address = models.EmailField(blank=True)  # none: the Feishu group
    link = models.ForeignKey(Link, models.CASCADE, null=True, related_name="messages")
    step = models.ForeignKey(Step, models.CASCADE, null=True, related_name="+")
    status = models.CharField(max_length=8, choices=Sending.choices, default=Sending.DUE)
    attempts = models.PositiveSmallIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now)  # of the next attempt, or of the end of this one
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["topic", "occasion", "address"], name="one_message_each")]
        indexes = [models.Index(fields=["status", "due"])]

    def __str__(self) -> str:
        return f"{self.topic}: {self.address or 'Feishu'}"

    @property
    def under_way(self) -> bool:
        return self.status in (Sending.DUE, Sending.BEGUN)

    @property
    def stuck(self) -> bool:
        return self.status in (Sending.FAILED, Sending.UNKNOWN)
