"""Starting a study from one request, and only once for each idempotency key."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from ninja import UploadedFile

from insight.accounts.models import User, locked_user
from insight.api.errors import ApiError
from insight.api.models import Submission
from insight.api.schemas import NewStudy
from insight.reports.recipients import recipients_checked
from insight.studies.intake import products_of, reading_of
from insight.studies.models import Content, Upload
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_delete, upload_save
from insight.workflow.models import Task

BRIEF = {"category", "marketplace", "language", "asins", "own_asin", "platforms", "since", "until", "questions"}
OPTIONS = {"depth", "use_models", "automatic_gates", "budget", "follows"}


@dataclass(frozen=True)
class Order:
    asked: NewStudy
    files: dict[Content, list[UploadedFile]]
    photo: UploadedFile | None

    def fingerprint(self) -> str:
        """Of what the request means, since a form's boundary differs each time that it is sent."""
        files = {content: sorted(map(_identity, given)) for content, given in self.files.items()}
        meaning = [
            self.asked.model_dump(mode="json", exclude_defaults=True),
            files,
            self.photo and _identity(self.photo),
        ]
        return hashlib.sha256(json.dumps(meaning).encode()).hexdigest()


def study_submit(order: Order, *, user: User, key: str | None) -> tuple[Task, bool]:
    """The study, and whether this call started it. A call that fails leaves its key unused."""
    fingerprint = order.fingerprint()
    if task := _earlier(user, key, fingerprint):
        return task, False
    brief = brief_from(photo=order.photo, **order.asked.model_dump(include=BRIEF))
    options: dict[str, Any] = order.asked.model_dump(include=OPTIONS)
    options["recipients"] = recipients_checked(order.asked.recipients)
    with uploaded(order.files, user, _reading(order.asked)) as uploads, locked_user(user.pk):
        if task := _earlier(user, key, fingerprint):
            return task, False
        task = study_start(brief=brief, owner=user, uploads=uploads, **options)
        if key:
            Submission.objects.create(user=user, key=key, fingerprint=fingerprint, task=task)
    return task, True


@contextmanager
def uploaded(files: dict[Content, list[UploadedFile]], user: User, options: dict[str, Any]) -> Iterator[list[Upload]]:
    """Stored, and known to be readable. Those that no study has taken by the end are deleted."""
    uploads: list[Upload] = []
    try:
        for content, given in files.items():
            for file in given:
                upload = upload_save(owner=user, content=content, name=file.name or "", file=file, options=options)
                uploads.append(upload)
                (products_of if content == Content.PRODUCTS else reading_of)(upload)
        yield uploads
    finally:
        for unused in Upload.objects.filter(pk__in=[upload.pk for upload in uploads], task=None):
            upload_delete(unused)


def _earlier(user: User, key: str | None, fingerprint: str) -> Task | None:
    earlier = Submission.objects.select_related("task").filter(user=user, key=key).first() if key else None
    if earlier and earlier.fingerprint != fingerprint:
        cause = _("This idempotency key started the study %(id)s, with other fields or files.")
        raise ApiError(409, "key_reused", cause % {"id": earlier.task_id}, _("Use a new key for a new study."))
    return earlier.task if earlier else None


def _reading(asked: NewStudy) -> dict[str, Any]:
    columns = dict(pair.split("=", 1) for pair in asked.columns)
    return {"columns": columns, "date_order": asked.date_order, "encoding": asked.encoding}


def _identity(file: UploadedFile) -> tuple[str, str]:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return file.name or "", digest.hexdigest()
