"""What every call passes first: the token, the rate limit, and the reading of its input."""

import json
import math
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from ninja.parser import Parser
from ninja.security import HttpBearer

from insight.accounts.models import User
from insight.accounts.tokens import token_user
from insight.api.errors import ApiError
from insight.workflow.rates import seconds_to_wait


class PersonalToken(HttpBearer):
    """A browser's session counts for nothing here, so no other site can make it call."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := token_user(token):
            request.user = user
            _count_call(user)
        return user


class StorableInput(Parser):
    """SQLite takes what PostgreSQL refuses, so neither is given it."""

    def parse_body(self, request: HttpRequest) -> Any:
        return _storable(json.loads(request.body))

    def parse_querydict(self, data: MultiValueDict[str, Any], list_fields: list[str], request: HttpRequest) -> Any:
        if data is request.POST and request.content_type == "application/json":
            raise ApiError(415, "not_a_form", _("This call takes a form, not JSON."), _("Send multipart/form-data."))
        values = super().parse_querydict(data, list_fields, request)
        return values if data is request.FILES else _storable(values)


def _count_call(user: User) -> None:
    """The library's throttle shares its counts between threads without a lock."""
    if seconds := seconds_to_wait(f"api:{user.pk}", rate := settings.ENVIRONMENT.api_rate):
        cause = _("You made more than %(rate)d calls a minute.") % {"rate": rate}
        wait = {"Retry-After": str(math.ceil(seconds))}
        raise ApiError(429, "rate_limit", cause, _("Wait for the seconds in Retry-After."), wait)


def _storable(values: Any) -> Any:
    try:
        written = json.dumps(values, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        written = None
    if written is None or rb"\u0000" in written.replace(rb"\\", b""):
        cause = _("The request holds a NUL, half a surrogate pair, or a number that is not finite.")
        raise ApiError(400, "unreadable", cause, _("Leave that value out."))
    return values
