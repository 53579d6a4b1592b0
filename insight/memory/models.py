from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from insight.memory.vectors import DIMENSIONS, MeaningField
from tools.language import Label


class Kind(models.TextChoices):
    FINDING = "finding", _("Finding")
    PERSONA = "persona", _("Persona")
    ASPECTS = "aspects", _("Aspects")


class Entry(models.Model):
    """Something that a signed-off task found. On PostgreSQL a migration gives `vector` an HNSW index."""

    task = models.ForeignKey("workflow.Task", models.CASCADE, related_name="knowledge")
    kind = models.CharField(max_length=20, choices=Kind.choices)
    text = models.TextField()
    text_zh = models.TextField()
    block_id = models.CharField(max_length=300, blank=True)  # where the report shows it
    details = models.JSONField(default=dict)  # for later tasks of the same workflow
    vector = MeaningField(dimensions=DIMENSIONS)

    def __str__(self) -> str:
        return self.text

    @property
    def label(self) -> Label:
        return Label(en=self.text, zh=self.text_zh)


class Name(models.Model):
    """What the category of a study in the knowledge base is called, reduced to a key."""

    task = models.ForeignKey("workflow.Task", models.CASCADE, related_name="category_names")
    key = models.TextField(db_index=True)
    own = models.BooleanField()  # or else a broader name, or a keyword

    def __str__(self) -> str:
        return self.key


class Lesson(models.Model):
    """A mistake that a person found, and how it was put right."""

    task = models.ForeignKey("workflow.Task", models.CASCADE, related_name="lessons")
    topic = models.CharField(max_length=40, db_index=True)  # the work that it is for, such as a gate's name
    occasion = models.CharField(max_length=80)
    subject = models.CharField(max_length=200)
    mistake = models.TextField()
    correction = models.TextField()
    vector = MeaningField(dimensions=DIMENSIONS)
    shared = models.BooleanField(default=False)  # by a researcher, with those who may not act on its task
    retired_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "topic", "occasion"], name="one_lesson_an_occasion")]

    def __str__(self) -> str:
        return self.mistake
