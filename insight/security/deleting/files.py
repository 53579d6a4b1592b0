"""What a task has outside the database's tables."""

import email
import email.policy
import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.core.files.storage import default_storage, storages

from insight.reports.exports import EXPORTS
from insight.security.deleting.copies import in_digest, own_titles
from insight.workflow.models import Task
from tools.language import LOCALES


def folders_erase(task_id: str) -> None:
    for name in ("pages", "index", "archive"):
        with suppress(FileNotFoundError):
            shutil.rmtree(Path(settings.MEDIA_ROOT, name, task_id))
    archive = storages.create_storage(settings.ARCHIVE_STORAGE)
    for name in EXPORTS:
        archive.delete(f"archive/{task_id}/{name}")


def drafts_erase(task: Task) -> None:
    steps = task.steps.values_list("pk", flat=True)
    cache.delete_many([f"Outline:{task.pk}:{step}:{language}" for step in steps for language in LOCALES])


def photo_erase(task: Task) -> None:
    """A photo is stored under its content, so another study may have the same."""
    name = task.input.get("brief", {}).get("photo")
    if name and not Task.objects.filter(input__brief__photo=name).exclude(pk=task.pk).exists():
        default_storage.delete(name)


def mail_erase(task: Task) -> None:
    """Letters that were written to the folder, for want of a mail server."""
    links = list(task.links.all())
    marks = [task.pk, *(link.pk for link in links), *map(in_digest, own_titles(task).values())]
    for path in (settings.HOME / "mail").glob("*.eml"):
        if path.stat().st_mtime < task.created.timestamp() - 1:
            continue
        subject, text = _letter(path)
        # A request for approval with a public address names no id.
        asks = subject.endswith(f" · {task.title}") and any(link.address in text for link in links if link.address)
        if any(mark in text for mark in marks) or (asks and "/reports/approvals/" in text):
            path.unlink(missing_ok=True)


def _letter(path: Path) -> tuple[str, str]:
    letter = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    parts = (part.get_payload(decode=True) for part in letter.walk())
    return str(letter["Subject"]), "".join(part.decode(errors="replace") for part in parts if isinstance(part, bytes))
