"""Uploaded files as a form shows them: how each was read, and the ways to correct that."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel

from insight.accounts.permissions import user_of
from insight.language import page_language
from insight.memory.working import recall, remember
from insight.studies.intake import products_of, reading_of
from insight.studies.models import Content, Upload
from insight.studies.reading import corrected, corrections
from insight.studies.uploads import upload_delete, upload_save
from tools.errors import InsightError
from tools.reading import MEANINGS, AmbiguousDatesError, Header, NoTextColumnError

SHOWN = ("rows", "headers", "columns", "unreadable")
ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16", "gb18030": "GBK", "cp932": "Shift-JIS", "cp1252": "Windows-1252"}


class Preview(BaseModel):
    asked: str = ""  # a digest of what it depends on
    error: str = ""
    count: int = 0
    rows: int = 0
    headers: list[Header] = []
    columns: dict[str, str] = {}
    unreadable: dict[str, int] = {}


class ReadingForm(forms.Form):
    """Each field also sends what it showed, so only what the user changed counts as a correction."""

    date_order = forms.ChoiceField(
        label=_("Order of dates"),
        required=False,
        show_hidden_initial=True,
        choices=[("", _("As the rows show")), ("day-first", _("Day first")), ("month-first", _("Month first"))],
    )
    encoding = forms.ChoiceField(
        label=_("Encoding"), required=False, show_hidden_initial=True, choices=[("", _("Detect")), *ENCODINGS.items()]
    )

    def __init__(self, upload: Upload, data: QueryDict | None = None) -> None:
        super().__init__(data, prefix=upload.pk, initial=upload.options)
        self.upload, self.preview = upload, preview_of(upload)
        meanings = {header: meaning for meaning, header in reversed(self.preview.columns.items())}
        choices = [("", _("Not used")), *((meaning, gettext(label)) for meaning, label in MEANINGS.items())]
        for number, header in enumerate(self.preview.headers):
            self.fields[f"column{number}"] = forms.ChoiceField(
                required=False,
                show_hidden_initial=True,
                choices=choices,
                initial=meanings.get(header.name, ""),
                widget=forms.Select({"aria-label": header.name}),
            )

    def columns(self) -> Iterator[tuple[Header, forms.BoundField]]:
        return ((header, self[f"column{number}"]) for number, header in enumerate(self.preview.headers))

    def summary(self) -> str:
        return " · ".join(f"{gettext(MEANINGS[meaning])} ← {name}" for meaning, name in self.preview.columns.items())

    def unreadable(self) -> list[tuple[str, int]]:
        return [(gettext(MEANINGS[meaning]), count) for meaning, count in self.preview.unreadable.items()]

    def save(self) -> None:
        changed = [(header.name, field) for header, field in self.columns() if field.name in self.changed_data]
        freed = {meaning: "" for name, _ in changed for meaning, used in self.preview.columns.items() if used == name}
        given = {self.cleaned_data[field.name]: name for name, field in changed if self.cleaned_data[field.name]}
        options: dict[str, Any] = {name: self.cleaned_data[name] or None for name in ("date_order", "encoding")}
        earlier = {} if "encoding" in self.changed_data else self.upload.options.get("columns", {})
        self.upload.options |= options | {"columns": corrected(earlier, freed | given)}
        self.upload.save(update_fields=["options"])


class Files:
    """The files of a form that is being filled in. They are stored at once, so an error loses none."""

    def __init__(self, request: HttpRequest) -> None:
        self.errors: list[str] = []
        self.opened = ""  # the id of the file that was just corrected
        self.uploads = [*self._kept(request), *self._new(request)]
        self.forms = [ReadingForm(upload) for upload in self.uploads]

    @property
    def readable(self) -> bool:
        return not self.errors and not any(form.preview.error for form in self.forms)

    def _kept(self, request: HttpRequest) -> Iterator[Upload]:
        ids: list[str] = request.POST.getlist("upload")
        for upload in Upload.objects.filter(owner=user_of(request), task=None, pk__in=ids):
            if upload.pk == request.POST.get("remove"):
                upload_delete(upload)
                continue
            if (form := ReadingForm(upload, request.POST)).is_valid() and form.has_changed():
                form.save()
                self.opened = upload.pk
                preview_of(upload)  # remembers the correction before any file with the same header is shown
            yield upload

    def _new(self, request: HttpRequest) -> Iterator[Upload]:
        for content in Content.values:
            for file in request.FILES.getlist(content):
                try:
                    yield upload_save(
                        owner=user_of(request), content=content, name=file.name or "", file=file, options={}
                    )
                except InsightError as error:
                    self.errors.append(str(error))


def preview_of(upload: Upload) -> Preview:
    """One is kept for each file, so that it can go when the file does."""
    if not (preview := recall(Preview, upload.pk)) or preview.asked != _asked(upload):
        preview = _read(upload)
        preview.asked = _asked(upload)
        remember(upload.pk, preview)
    return preview


def _asked(upload: Upload) -> str:
    asked = [upload.options, corrections(upload.owner.get_username()), page_language()]
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()


def _read(upload: Upload) -> Preview:
    try:
        if upload.content == Content.PRODUCTS:
            return Preview(count=len(products_of(upload)))
        reading = reading_of(upload)
    except NoTextColumnError as error:
        message = gettext("No column with the text was found. Choose it below.")
        return Preview(error=message, headers=[Header(name=name, samples=[]) for name in error.headers])
    except AmbiguousDatesError as error:
        message = gettext("Dates such as %(example)s can be read in two ways. Choose their order below.")
        return Preview(error=message % {"example": error.example})
    except InsightError as error:
        return Preview(error=str(error))
    return Preview(count=len(reading.records), **{name: getattr(reading, name) for name in SHOWN})
