"""An aspect that a person renames or merges at gate 2 becomes a correction, in the decision's own transaction."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from agents.edits import AspectChange
from insight.labels.keeping import correction_add
from insight.labels.models import Kind
from insight.workflow.models import Decision


@receiver(post_save, sender=Decision)
def _keep(instance: Decision, created: bool, **_: Any) -> None:
    if not (created and instance.user and instance.step.name == "persona_gate"):
        return
    for change in map(AspectChange.model_validate, instance.changes.get("aspect_changes", ())):
        if change.relabels:
            correction_add(instance.step.task, instance.user, change.new, kind=Kind.ASPECT, was=change.old)
