"""The signed-off files, in a folder or on S3. Nothing writes to a delivered study's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, Storage, storages
from django.http import Http404

from agents.writer import Manuscript
from insight.reports.exports import EXPORTS, Export
from insight.reports.files import files_write
from insight.reports.models import ArchivedReport
from insight.reports.summary import summary_of
from insight.studies.evidence import evidence_sets, load_evidence
from insight.studies.models import brief_of
from insight.workflow.models import DELIVERED, Task
from tools.errors import InsightError, TransientError
from tools.language import LOCALES
from tools.report.tree import Report
from tools.report.wording import Wording


def archive_write(task: Task, export: Export, confirm: Callable[[], None] = lambda: None) -> None:
    """Until the task is delivered, a repeated step replaces what an earlier attempt left. `confirm` may raise."""
    contents = {name: content(export) for name, content in EXPORTS.items()}
    if Task.objects.filter(pk=task.pk, state=DELIVERED).exists():
        return
    confirm()
    with _explained():
        _store(task, contents)
    ArchivedReport.objects.update_or_create(task=task, defaults=_entry(task, export.report))


def report_file(task: Task, name: str, explorer_url: str | None = None) -> bytes:
    """The archived file once the study is delivered, and the current draft until then."""
    if task.state == DELIVERED and ArchivedReport.objects.filter(task=task).exists():
        return archived_file(task, name)
    if not (manuscript := task.latest(Manuscript)):
        raise Http404
    evidence = {record.id: record for record in load_evidence(evidence_sets(task))}
    return EXPORTS[name](Export(task.pk, manuscript.report, evidence, brief_of(task).language, explorer_url))


def archived_file(task: Task, name: str) -> bytes:
    with _explained(), _storage().open(_path(task, name)) as file:
        return bytes(file.read())


def _store(task: Task, contents: dict[str, bytes]) -> None:
    if isinstance(storage := _storage(), FileSystemStorage):
        files_write(Path(storage.path(_path(task, ""))), contents)
        return
    for name, content in contents.items():  # an object appears whole, or not at all
        storage.save(_path(task, name), ContentFile(content))


def _path(task: Task, name: str) -> str:
    return f"archive/{task.pk}/{name}"


@cache
def _storage() -> Storage:
    return storages.create_storage(settings.ARCHIVE_STORAGE)


def _entry(task: Task, report: Report) -> dict[str, Any]:
    brief, wordings = brief_of(task), [Wording(report.facts, language, report.currency) for language in LOCALES]
    summaries = {language: summary_of(report, language) for language in LOCALES}
    words = [
        *(task.pk, task.title, brief.category_zh or "", task.owner.get_username(), *brief.asins),
        *(line for summary in summaries.values() for line in (summary.title, *summary.lines())),
        *(wording.text(claim.text) for wording in wordings for claim in (*report.findings, *report.personas)),
    ]
    return {
        "marketplace": brief.marketplace,
        "summaries": {language: summary.model_dump() for language, summary in summaries.items()},
        "words": "\n".join(words).lower(),
    }


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InsightError(f"Cannot use the archive: {cause}. Check its folder or bucket, and its space.") from error
    except Exception as error:
        from botocore import exceptions  # slow to import, and only S3 needs it

        if not isinstance(error, exceptions.BotoCoreError | exceptions.ClientError):
            raise
        refused = (
            isinstance(error, exceptions.ClientError) and error.response["ResponseMetadata"]["HTTPStatusCode"] < 500
        )
        kind = InsightError if refused else TransientError
        raise kind(f"Cannot use the archive on S3: {error}. Check the INSIGHT_S3_ settings.") from error
