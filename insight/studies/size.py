"""Whether a study is large."""

from pathlib import Path

from agents import voc
from insight.studies.models import EvidenceRow
from insight.workflow.models import Task

LARGE_BYTES = 5_000_000


def is_large(task: Task) -> bool:
    """By its records, and until they are read, by its files."""
    if not task.current_steps.filter(name="intake", checkpoint__isnull=False).exists():
        files = [Path(upload.file.path) for upload in task.uploads.all()]
        return sum(file.stat().st_size for file in files if file.exists()) > LARGE_BYTES
    gathering = task.current_steps.filter(name__in=["intake", "review_collection"])
    return EvidenceRow.objects.filter(set__step__in=gathering)[voc.LARGE_RECORDS :].exists()
