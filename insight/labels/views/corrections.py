"""Researchers' list of what people taught, to retire or to share."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from insight.accounts.permissions import researcher_of, tasks_for
from insight.labels import wording
from insight.labels.models import Correction, Kind
from insight.labels.packs import standing
from tools.keywords.matching import key
from tools.records import Aspect

ROWS_A_PAGE = 25
ACTIONS = {
    "retire": {"retired": True},
    "restore": {"retired": False},
    "share": {"shared": True},
    "unshare": {"shared": False},
}


def corrections(request: HttpRequest) -> HttpResponse:
    found = _filtered(standing().filter(task__in=tasks_for(researcher_of(request), "read")), request)
    if request.method == "POST":
        _change(request, found)
        return redirect(request.get_full_path())
    newest = found.select_related("task", "user").defer("task__input", "task__pins").order_by("-pk")
    page = Paginator(newest, ROWS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "rows": [*map(_row, page)], "kinds": Kind.choices, "asked": request.GET}
    return render(request, "labels/corrections.html", context)


def _filtered(rows: QuerySet[Correction], request: HttpRequest) -> QuerySet[Correction]:
    if words := request.GET.get("q", "").replace("\0", "").strip():
        named = Q(category=key(words)) | Q(task=words) | Q(user__username__iexact=words)
        rows = rows.filter(named | Q(task__title__icontains=words) | Q(text__icontains=words))
    if (kind := request.GET.get("kind")) in Kind.values:
        rows = rows.filter(kind=kind)
    return rows.filter(retired=request.GET.get("state") == "retired")


def _change(request: HttpRequest, found: QuerySet[Correction]) -> None:
    ticked = [each for each in request.POST.getlist("row") if each.isdecimal() and len(each) < 10]
    chosen = found if "all" in request.POST else found.filter(pk__in=ticked)
    if (change := ACTIONS.get(request.POST.get("action", ""))) and (count := chosen.update(**change)):
        messages.success(
            request, _("Changed: %(count)d. Studies that are coded already stay as they are.") % {"count": count}
        )
    else:
        messages.warning(request, _("Nothing was changed. Tick at least one correction."))


def _row(correction: Correction) -> dict[str, Any]:
    aspects = [Aspect(**given) for given in correction.aspects]
    if correction.kind == Kind.ASPECT:
        return {"correction": correction, "new": aspects[0]}
    gone = [tag for tag in correction.was if tag not in correction.tags]
    return {
        "correction": correction,
        "opinions": wording.opinions(correction.tags, aspects),
        "gone": wording.opinions(gone, aspects),
    }
