"""A researcher's side of the desk."""

import difflib
import re
from collections.abc import Iterator

from django.core.paginator import Paginator
from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from insight.accounts.models import User
from insight.accounts.permissions import researcher_of, user_of
from insight.desk.access import studies_for
from insight.desk.handing import LONGEST_REPLY, handover_reply
from insight.desk.models import Handover
from insight.desk.telling import Told
from insight.desk.views.asking import SHOWN
from insight.language import page_language
from tools.errors import InsightError

ROWS_A_PAGE = 50
PIECES = re.compile(r"[A-Za-z\d]+|.", re.DOTALL)


def listing(request: HttpRequest) -> HttpResponse:
    handovers = _handovers(researcher_of(request)).annotate(reused=Count("reuses"))
    page = Paginator(handovers.order_by(F("replied").desc(nulls_first=True), "pk"), ROWS_A_PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "desk/handovers.html", {"page": page})


def handover_page(request: HttpRequest, handover_id: int) -> HttpResponse:
    handover, error = get_object_or_404(_handovers(researcher_of(request)), pk=handover_id), None
    reply = request.POST.get("reply", handover.reply or handover.suggested).replace("\0", "")
    if request.method == "POST":
        try:
            handover_reply(handover, user=user_of(request), reply=reply, approved="approved" in request.POST)
            return redirect("desk:handovers")
        except InsightError as refusal:
            error = refusal
    turns = handover.user.turns.filter(task=handover.task, pk__lte=handover.turn_id or 0).select_related("user", "task")
    context = {
        "handover": handover,
        "history": [Told(turn, page_language()) for turn in turns.reverse()[:SHOWN]][::-1],
        "changes": list(_changes(handover.suggested, handover.reply)) if handover.suggested and handover.reply else [],
    }
    return render(request, "desk/handover.html", context | {"reply": reply, "error": error, "longest": LONGEST_REPLY})


def _handovers(user: User) -> QuerySet[Handover]:
    readable = Q(task=None) | Q(task__in=studies_for(user))
    return Handover.objects.filter(readable).select_related("user", "task", "replied_by").defer("vector")


def _changes(before: str, after: str) -> Iterator[tuple[str, str, str]]:
    """What stayed, what was taken out and what was put in."""
    old, new = PIECES.findall(before), PIECES.findall(after)
    for kind, *ends in difflib.SequenceMatcher(None, old, new).get_opcodes():
        gone, added = "".join(old[ends[0] : ends[1]]), "".join(new[ends[2] : ends[3]])
        yield (gone, "", "") if kind == "equal" else ("", gone, added)
