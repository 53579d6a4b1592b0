"""A path can hold a secret: a report's link, or a link that signs in or sets a password. No log line may."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SECRET_IN_PATH = re.compile(r"(/r/|/sign-in/\d+/|/password/set/[\w-]+/)[\w-]{20,}")
# Django logs the path of each request that fails, and uvicorn that of every request.
PATH_LOGGERS = ("django.request", "django.security.csrf", "uvicorn.access")


_trace_id: ContextVar[str] = ContextVar("trace_id", default="")


@contextmanager
def tracing(trace_id: str) -> Iterator[None]:
    """What is logged meanwhile carries this id."""
    token = _trace_id.set(trace_id)
    try:
        yield
    finally:
        _trace_id.reset(token)


def secrets_hide() -> None:
    for name in PATH_LOGGERS:
        logging.getLogger(name).addFilter(_without_secret)


def _without_secret(record: logging.LogRecord) -> bool:
    """The arguments stay apart, since uvicorn's formatter unpacks them."""
    if isinstance(record.args, tuple):
        record.args = tuple(SECRET_IN_PATH.sub(r"\1…", arg) if isinstance(arg, str) else arg for arg in record.args)
    return True
