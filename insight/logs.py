"""Logs as lines of JSON, with the trace id and with no secret. A path can hold one, such as a report's link."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from filelock import FileLock
from pydantic import SecretStr
from pythonjsonlogger.json import JsonFormatter

SECRET_IN_PATH = re.compile(r"(/r/|/sign-in/\d+/|/password/set/[\w-]+/)[\w-]{20,}")
# Django logs the path of each request that fails, and uvicorn that of every request.
PATH_LOGGERS = ("django.request", "django.security.csrf", "uvicorn.access")
SHORTEST_SECRET = 8  # a shorter one would be found in ordinary words

_trace_id: ContextVar[str] = ContextVar("trace_id", default="")


@contextmanager
def tracing(trace_id: str) -> Iterator[None]:
    """What is logged meanwhile carries this id."""
    token = _trace_id.set(trace_id)
    try:
        yield
    finally:
        _trace_id.reset(token)


class JsonLines(JsonFormatter):
    def add_fields(self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: dict[str, Any]) -> None:
        log_data |= {"time": datetime.fromtimestamp(record.created, UTC), "level": record.levelname}
        log_data |= {"logger": record.name, "pid": record.process, "trace_id": _trace_id.get() or None}
        super().add_fields(log_data, record, message_dict)
        log_data.pop("request", None)  # Django's, with its query

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class PlainLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class SharedFile(RotatingFileHandler):
    """Processes take turns, and each opens the file anew, since another may have rotated it."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            with FileLock(f"{self.baseFilename}.lock"):
                super().emit(record)
                if self.stream:
                    self.stream.close()
                    self.stream = None
        except OSError:
            self.handleError(record)


def without_secrets(text: str) -> str:
    for secret in _secrets():
        text = text.replace(secret, "…").replace(json.dumps(secret)[1:-1], "…")
    return SECRET_IN_PATH.sub(r"\1…", text)


def _secrets() -> list[str]:
    given = settings.ENVIRONMENT
    values = [*vars(given).values(), *vars(settings.DELIVERY).values()]
    found: list[object] = [value.get_secret_value().strip() for value in values if isinstance(value, SecretStr)]
    found += [urlsplit(url).password for url in (given.database_url, given.redis_url) if url]
    found += [value for name, value in settings.DELIVERY.mail_options.items() if re.search("KEY|TOKEN|SECRET", name)]
    return [each for each in (*found, settings.SECRET_KEY) if isinstance(each, str) and len(each) >= SHORTEST_SECRET]


def secrets_hide() -> None:
    for name in PATH_LOGGERS:
        logging.getLogger(name).addFilter(_without_secret)


def _without_secret(record: logging.LogRecord) -> bool:
    """The arguments stay apart, since uvicorn's formatter unpacks them."""
    if isinstance(record.args, tuple):
        record.args = tuple(SECRET_IN_PATH.sub(r"\1…", arg) if isinstance(arg, str) else arg for arg in record.args)
    return True
