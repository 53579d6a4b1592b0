"""An index belongs to one version of a report. The server builds it ahead of its readers, or else at first use."""

import shutil
import threading
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.http import Http404
from filelock import FileLock

from agents.artifacts import Scope
from agents.writer import Manuscript
from insight.reports.index.building import index_write
from insight.reports.index.columns import Index
from insight.reports.models import IndexRequest
from insight.studies.decided import edits_of
from insight.studies.evidence import evidence_sets, load_evidence
from insight.workflow.models import Checkpoint, Task

STUDIES_KEPT_OPEN = 8
_preparing = threading.Lock()


def index_of(task: Task) -> Index:
    if (version := _version(task)) is None:
        raise Http404
    return _opened(_built(task, version))


def index_requested() -> None:
    """One at a time, the newest first. Whoever deletes the request does the work."""
    if not _preparing.acquire(blocking=False):
        return
    try:
        if request := IndexRequest.objects.select_related("task").order_by("task__created").last():
            task = request.task
            if request.delete()[0] and (version := _version(task)):
                _built(task, version)
    finally:
        _preparing.release()


def _version(task: Task) -> int | None:
    """A checkpoint never changes, and a rewrite makes a new one."""
    return task.checkpoints(Manuscript).values_list("pk", flat=True).last()


def _built(task: Task, version: int) -> Path:
    folder = Path(settings.MEDIA_ROOT, "index", task.pk, str(version))
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "lock"):
            if not folder.is_dir():
                _build(task, version, folder)
    return folder


def _build(task: Task, version: int, folder: Path) -> None:
    report, sets = Checkpoint.objects.get(pk=version).load(Manuscript).report, evidence_sets(task)
    scope = task.artifact(Scope)
    for old in folder.parent.iterdir():
        if old.is_dir() and not (old.name.isdigit() and int(old.name) > version):
            shutil.rmtree(old)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        index_write(draft, report, scope, sets, load_evidence(sets), edits_of(task).hidden_aspects)
        draft.rename(folder)


@lru_cache(STUDIES_KEPT_OPEN)
def _opened(folder: Path) -> Index:
    return Index(folder)
