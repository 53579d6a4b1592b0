"""A task's progress as server-sent events. `insight.asgi` runs every stream on one shared thread."""

import asyncio
import json
import threading
import time
from collections.abc import AsyncIterator
from typing import Protocol

from asgiref.sync import sync_to_async
from django.db.models import Sum
from django.http import HttpRequest, StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils import translation

from insight.accounts.permissions import task_named, tasks_for, user_of
from insight.studies.views.tasks import progress_of
from insight.workflow.models import HALTED

POLL_SECONDS = 0.5
MOST_LOOKS = 20  # a second, by all streams together: with many open, each slows down so that pages do not
LIFE_SECONDS = 50  # then the browser connects again, which checks its session again; proxies give up at 60
RESTED = "event: rested\ndata:\n\n"

stopping = threading.Event()  # a server waits for its open streams before it ends
_open: set["Source"] = set()


async def task_progress(request: HttpRequest, task_id: str) -> StreamingHttpResponse:
    return event_stream(await sync_to_async(Watch)(request, task_id))


class Source(Protocol):
    def news(self) -> str | None: ...


def event_stream(watch: Source) -> StreamingHttpResponse:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_events(watch), content_type="text/event-stream", headers=headers)


class Watch:
    """Looking is one query. The steps are drawn again only when its answer changes."""

    def __init__(self, request: HttpRequest, task_id: str) -> None:
        task_named(request, task_id, "read")
        self._tasks = tasks_for(user_of(request), "read").filter(pk=task_id)
        working = self._tasks.filter(waiting=False).exclude(state__in=HALTED)
        spans = self._tasks.values("pk").annotate(yuan=Sum("spans__cost")).values("yuan")
        steps = ("steps__pk", "steps__status", "steps__done", "steps__total")
        self._signs = working.annotate(cost=spans).order_by("steps__pk").values_list("cost", "state", *steps)
        self._language = translation.get_language()
        self._seen: object = None

    def news(self) -> str | None:
        if not (signs := list(self._signs.all())):
            return RESTED
        if signs == self._seen or not (task := self._tasks.first()):
            return None
        self._seen = signs
        with translation.override(self._language):
            html = render_to_string("studies/working.html", progress_of(task))
        return f"event: progress\ndata: {json.dumps(html, ensure_ascii=False)}\n\n"


async def _events(watch: Source) -> AsyncIterator[str]:
    yield "retry: 1000\n\n"
    end = time.monotonic() + LIFE_SECONDS
    _open.add(watch)
    try:
        while time.monotonic() < end and not stopping.is_set():
            if event := await sync_to_async(watch.news)():
                yield event
            if event == RESTED:
                return
            await asyncio.sleep(max(POLL_SECONDS, len(_open) / MOST_LOOKS))
    finally:
        _open.discard(watch)
