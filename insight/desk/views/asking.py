"""The conversation, on its own page and beside a report."""

import json
from typing import Any

from asgiref.sync import sync_to_async
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.html import escape

from agents.desk.raised import questions_raised
from insight.accounts.models import User
from insight.accounts.permissions import task_named, tasks_for, user_of
from insight.desk.access import still_open_to, written_for
from insight.desk.dossiers import dossier_of, report_version
from insight.desk.ledgers import may_use_models
from insight.desk.models import Handover, Turn
from insight.desk.services import LONGEST_MESSAGE, desk_ask, offer_take
from insight.desk.telling import Told
from insight.language import page_language
from insight.studies.views.stream import RESTED, event_stream
from insight.workflow.models import Task
from tools.errors import InsightError

SHOWN, MOST_OFFERS = 10, 5


def desk(request: HttpRequest, task_id: str | None = None) -> HttpResponse:
    user, task = user_of(request), task_named(request, task_id, "read") if task_id else None
    context: dict[str, Any] = {"task": task, "longest": LONGEST_MESSAGE, "sees_photos": may_use_models(None)}
    if request.method == "POST":
        try:
            _ask(request, task)
            if "HX-Request" not in request.headers:
                return redirect(f"{request.path}#latest")
        except InsightError as error:
            context |= {"error": error, "typed": request.POST.get("question", "")}
    turns = (turns_of(user).filter(task=task) if task else turns_of(user)).reverse()[:SHOWN]
    context["turns"] = [Told(turn, page_language()) for turn in turns][::-1]
    context |= _offers(user, task)
    return render(request, "desk/desk.html", context)


def raised(request: HttpRequest, task_id: str) -> HttpResponse:
    """Fetched after the page, since it loads the evidence, which the first question then finds ready."""
    dossier = dossier_of(task := task_named(request, task_id, "read"))
    questions = questions_raised(dossier, page_language()) if dossier else []
    return render(request, "desk/raised.html", {"task": task, "questions": questions})


def turn_page(request: HttpRequest, turn_id: int) -> HttpResponse:
    turn, error = turn_named(request, turn_id), None
    if request.method == "POST":
        try:
            offer_take(turn)
        except InsightError as refusal:
            error = refusal
        turn.refresh_from_db()
    return render(request, "desk/one.html", {"told": Told(turn, page_language()), "error": error})


async def turn_progress(request: HttpRequest, turn_id: int) -> StreamingHttpResponse:
    return event_stream(await sync_to_async(_Stages)(request, turn_id))


class _Stages:
    """Only stages are streamed. The text is fetched once it has passed its checks."""

    def __init__(self, request: HttpRequest, turn_id: int) -> None:
        self._turns = Turn.objects.filter(pk=turn_named(request, turn_id).pk).only("stage", "created")
        self._language, self._seen = translation.get_language(), ""

    def news(self) -> str | None:
        if not (turn := self._turns.first()) or not turn.under_way:
            return RESTED
        if turn.stage == self._seen:
            return None
        self._seen = turn.stage
        with translation.override(self._language):
            return f"event: progress\ndata: {json.dumps(escape(turn.get_stage_display()))}\n\n"


def turns_of(user: User) -> QuerySet[Turn]:
    return still_open_to(user, Turn.objects).select_related("user", "task").prefetch_related("handovers")


def turn_named(request: HttpRequest, turn_id: int) -> Turn:
    return get_object_or_404(turns_of(user_of(request)), pk=turn_id)


def _ask(request: HttpRequest, task: Task | None) -> None:
    given, photo = request.POST, request.FILES.get("photo")
    task = task_named(request, given["study"], "read") if given.get("study") else task
    question, product = given.get("question", ""), given.get("product", "")
    desk_ask(user_of(request), question, task=task, product=product, photo=photo, wait=False)


def _offers(user: User, task: Task | None) -> dict[str, Any]:
    """A reply is offered once, and then counts as seen."""
    replies = list(still_open_to(user, Handover.objects).filter(seen=False).exclude(replied=None)[:MOST_OFFERS])
    if replies:
        Handover.objects.filter(pk__in=[reply.pk for reply in replies]).update(seen=True)
    return {
        "replies": replies,
        "waiting": tasks_for(user, "act").filter(owner=user, waiting=True, workflow_name="study")[:MOST_OFFERS],
        "handed": Handover.objects.filter(replied=None).count() if user.oversees else 0,
        "offered": (task if report_version(task) else None) if task else written_for(user).first(),
    }
