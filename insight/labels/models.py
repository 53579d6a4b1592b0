"""What people taught: corrections, which later studies take up, and a study's spot check."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from insight.workflow.models import Checkpoint, Task
from tools.records import Passage
from tools.report.spot_labels import SpotLabels

FEWEST_LABELS, USUAL_LABELS, MOST_LABELS = 50, 200, 1000


class Kind(models.TextChoices):
    PASSAGE = "passage", _("Corrected passage")
    REVIEW = "review", _("Labelled review")
    ASPECT = "aspect", _("Renamed or merged aspect")


class Correction(models.Model):
    """Tasks pin these by id, so what one says never changes: a later one replaces it."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="corrections")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    category = models.TextField(db_index=True)  # what its spellings share
    kind = models.CharField(max_length=10, choices=Kind.choices)
    evidence_id = models.CharField(max_length=64, blank=True)
    place = models.CharField(max_length=30, blank=True)  # of a passage
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    was = models.JSONField(default=list)  # the engine's tags on a passage, or an aspect's old names
    tags = models.JSONField(default=list)  # all that the text says, such as `negative:Noise`
    aspects = models.JSONField(default=list)  # describes those that the tags name, or the new one
    created = models.DateTimeField(default=timezone.now)
    replaced = models.BooleanField(default=False)  # or undone
    retired = models.BooleanField(default=False)
    shared = models.BooleanField(default=False)  # with studies whose owners may not read this one

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["task", "evidence_id"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.evidence_id}"


class SpotCheck(models.Model):
    """Of one coding of a study. It lapses if the study goes back and is coded again."""

    scope = models.OneToOneField(Checkpoint, models.CASCADE, related_name="spot_check")
    size = models.PositiveSmallIntegerField()  # labelled reviews wanted
    drawn = models.JSONField()  # ids in order, with spares for those that are skipped
    taught = models.JSONField()  # ids kept out of the draw
    answers = models.JSONField(default=list)  # for each one drawn so far: its tags, or None if skipped
    result = models.JSONField(null=True)  # once finished; the answers then never change
    applied = models.BooleanField(default=False)  # to the report

    def __str__(self) -> str:
        return f"{self.labelled} of {self.size}"

    @property
    def labelled(self) -> int:
        return len(self.answers) - self.skipped

    @property
    def skipped(self) -> int:
        return int(self.answers.count(None))

    @property
    def complete(self) -> bool:
        return self.labelled >= self.size or len(self.answers) == len(self.drawn)

    @property
    def may_finish(self) -> bool:
        return self.labelled >= (1 if self.complete else FEWEST_LABELS)

    @property
    def labels(self) -> SpotLabels:
        answers = dict(zip(self.drawn, self.answers, strict=False))
        return SpotLabels(
            opinions={key: tags for key, tags in answers.items() if tags is not None},
            skipped=[key for key, tags in answers.items() if tags is None],
            taught=self.taught,
        )


def place_of(passage: Passage) -> str:
    return f"{passage.field}:{passage.start}:{passage.end}"
