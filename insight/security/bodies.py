"""The size of a request. Django writes a whole body to disk before any view, or any sign-in, sees it."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

MAX_BODY = 250 * 1024 * 1024  # the largest file, a photo and a form

Receive = Callable[[], Awaitable[Any]]


def bounded(scope: Any, receive: Receive) -> Receive:
    """For ASGI: ends the body once it is known to be too long, and leaves `BodyLimitMiddleware` to say so."""
    declared, received = _length(dict(scope["headers"]).get(b"content-length", b"").decode("latin-1")), 0

    async def receiving() -> Any:
        nonlocal received
        if received > MAX_BODY:  # Django goes on listening, for a disconnect
            while (message := await receive())["type"] == "http.request":
                pass
            return message
        if declared <= MAX_BODY:
            message = await receive()
            if (received := received + len(message.get("body", b""))) <= MAX_BODY:
                return message
        received = max(declared, received)
        others = [header for header in scope["headers"] if header[0] != b"content-length"]
        scope["headers"] = [*others, (b"content-length", str(received).encode())]
        return {"type": "http.request"}

    return receiving


class BodyLimitMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if _length(request.META.get("CONTENT_LENGTH", "")) <= MAX_BODY:
            return None
        response = _refusal(request)
        response["Connection"] = "close"  # most clients would send it all before they read an answer
        return response


def _length(header: str) -> int:
    return int(header) if header.isdecimal() and len(header) < 30 else 0


def _refusal(request: HttpRequest) -> HttpResponse:
    from insight.api.errors import ApiError, answer  # needs the models, and `bounded` is imported before them

    cause = _("The request is larger than %(most)d MB.") % {"most": MAX_BODY >> 20}
    remedy = _("Add fewer files at a time, each of at most 200 MB.")
    if request.path.startswith("/api/"):
        return answer(request, ApiError(413, "too_large", cause, remedy))
    return render(request, "413.html", {"cause": cause, "remedy": remedy}, status=413)
