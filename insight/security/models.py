from django.conf import settings
from django.db import models
from django.utils import timezone


class Deletion(models.Model):
    """All that stays of a deleted task: who deleted it, and what it counts for in its owner's quotas."""

    id = models.CharField(primary_key=True, max_length=12)  # the task's
    workflow_name = models.CharField(max_length=40, default="study")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="deletions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")  # None: retention
    started = models.DateTimeField()  # the task
    created = models.DateTimeField(default=timezone.now)
    yuan = models.FloatField(default=0)  # spent in the month of its deletion
    heirs = models.JSONField(default=list)  # the tasks that drew on it
    erased = models.BooleanField(default=False, db_index=True)  # until then its task is only hidden
    due = models.DateTimeField(null=True, default=timezone.now, db_index=True)  # of the next pass

    def __str__(self) -> str:
        return self.id
