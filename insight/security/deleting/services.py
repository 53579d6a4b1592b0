import logging
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from insight.accounts.models import User
from insight.reports.models import Sending
from insight.security.deleting.copies import heirs_of, heirs_scrub, quality_scrub
from insight.security.deleting.files import drafts_erase, folders_erase, mail_erase, photo_erase
from insight.security.deleting.rows import rows_erase
from insight.security.models import Deletion
from insight.studies.models import Upload
from insight.studies.uploads import upload_delete
from insight.workflow.models import CANCELLED, Task, locked, rested

PATIENCE = timedelta(minutes=10)  # with a step that has not stopped, and with a pass that has not finished
SECOND_PASS = timedelta(hours=1)  # takes what a slow worker wrote after the first

logger = logging.getLogger(__name__)


def task_delete(task_id: str, *, user: User | None) -> None:
    """The caller has checked that the user may act on the task. A cancelled task teaches and sends nothing."""
    with locked(task_id) as task:
        kept = {"owner": task.owner, "started": task.created, "workflow_name": task.workflow_name}
        Deletion.objects.get_or_create(id=task.pk, defaults=kept | {"user": user})
        Task.objects.filter(pk=task.pk).update(state=CANCELLED, waiting=False, ended=timezone.now())
        task.steps.update(lease="")
        task.lessons.update(shared=False)
        transaction.on_commit(lambda: rested.send(task_id))


def erase_due() -> None:
    """Safe to run twice at once, and again after a crash."""
    for deletion in list(Deletion.objects.filter(due__lte=timezone.now()).order_by("due")):
        row = Deletion.objects.filter(pk=deletion.pk)
        if _still_working(deletion) or not row.filter(due=deletion.due).update(due=timezone.now() + PATIENCE):
            continue
        try:
            _erase(deletion)
        except Exception:
            logger.exception("The study %s is not yet erased. It will be tried again.", deletion.pk)
        else:
            row.update(due=None if deletion.erased else timezone.now() + SECOND_PASS)


def apply_retention() -> None:
    now, kept = timezone.now(), settings.RETENTION
    if kept.studies_days is not None:
        old = Task.objects.filter(workflow_name="study", ended__lt=now - timedelta(kept.studies_days))
        for task_id in list(old.values_list("pk", flat=True)):
            task_delete(task_id, user=None)
    if kept.uploads_days is not None:
        for upload in Upload.objects.filter(task__ended__lt=now - timedelta(kept.uploads_days)):
            upload_delete(upload)


def _still_working(deletion: Deletion) -> bool:
    """A call in flight is yet to record what it cost."""
    recent = timezone.now() - PATIENCE
    if deletion.created < recent or not (task := Task.objects.filter(pk=deletion.pk).first()):
        return False
    return task.spans.filter(ended=None, started__gt=recent).exists() or (
        task.messages.filter(status=Sending.BEGUN).exists()
    )


def _erase(deletion: Deletion) -> None:
    """What only the rows can find goes before the rows."""
    if task := Task.objects.filter(pk=deletion.pk).first():
        deletion.heirs = sorted({*deletion.heirs, *heirs_of(task)})
        deletion.save(update_fields=["heirs"])
        mail_erase(task)
        drafts_erase(task)
        photo_erase(task)
        for upload in task.uploads.all():
            upload_delete(upload)
        quality_scrub(task)
        rows_erase(task)
    heirs_scrub(deletion.heirs, deletion.pk)
    folders_erase(deletion.pk)
