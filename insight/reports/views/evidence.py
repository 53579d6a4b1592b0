"""The evidence explorer, and downloads of a report."""

import io
from itertools import zip_longest
from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from agents.prose.translation import may_be_foreign
from insight.accounts.permissions import may_act, task_named, user_of
from insight.labels.views.mentions import listed
from insight.language import page_language
from insight.reports import explorer
from insight.reports.archive import report_file
from insight.reports.exports import EXPORTS
from insight.reports.index import index_of
from insight.reports.index.columns import Described
from insight.reports.views.access import explained

TEXTS_A_PAGE = 25
CHOICES = {
    "kinds": [("review", _("Reviews")), ("post", _("Posts"))],
    "polarities": [("negative", _("Complaints")), ("positive", _("Praise"))],
    "stars": [(str(stars), "★" * stars) for stars in range(1, 6)],
    "answers": [("true", _("Yes")), ("false", _("No"))],
}


def evidence(request: HttpRequest, task_id: str) -> HttpResponse:
    task = task_named(request, task_id, "read")
    index, filters = index_of(task), explorer.Filters(request.GET)
    fact = explorer.fact_named(index, request.GET.get("fact"))
    behind = index.behind(fact)
    found = explorer.narrowed(index, behind, filters.cleaned_data) if filters.is_valid() else np.zeros(0, bool)
    rows = np.flatnonzero(found)
    page = Paginator(range(len(rows)), TEXTS_A_PAGE).get_page(request.GET.get("page"))
    records = explorer.records_at(index, rows[list(page)])
    items = [explorer.shown(record, fact.selection if fact else None, filters.cleaned_data) for record in records]
    said = listed(task, items) if may_act(user_of(request), task) else []
    context = {
        "task": task,
        "fact": fact and _worded(fact),
        "filters": filters,
        "asked": request.GET,
        "total": int(behind.sum()),
        "page": page,
        "aspects": sorted((aspect.name.en, aspect.name.of(page_language())) for aspect in index.contents.aspects),
        "keywords": index.contents.keywords,
        "translatable": bool(task.pins.get("providers")),
        "foreign": {record.id for record in records if may_be_foreign(record.text, page_language())},
        "items": items,
        "entries": list(zip_longest(items, said)),
        "correctable": bool(said),
    }
    options = explorer.options(index, behind, filters.cleaned_data)
    return render(request, "reports/explorer.html", context | CHOICES | options)


@explained
def export(request: HttpRequest, task_id: str, name: str) -> FileResponse:
    task = task_named(request, task_id, "read")
    if name not in EXPORTS:
        raise Http404
    content = report_file(task, name, request.build_absolute_uri(reverse("evidence", args=[task.pk])))
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)


def _worded(fact: Described) -> dict[str, Any]:
    return {"id": fact.id} | {name: getattr(fact, name).of(page_language()) for name in ("value", "basis", "caption")}
