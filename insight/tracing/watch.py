"""Threads of the web server and of beat, which take no worker and need none: they must speak when all have died."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import cache

from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from insight.reports.delivery.outbox import send_due
from insight.reports.models import Topic
from insight.tracing.troubles import troubles_find
from insight.workflow.engine import sweep

SECONDS = 30
logger = logging.getLogger(__name__)


def keep_watch() -> None:
    try:
        troubles_find()
    finally:
        send_due(topic=Topic.NEWS)
        send_due(topic=Topic.ESCALATION)


def jobs() -> list[Callable[[], None]]:
    """Beat is a process of its own where there is Redis, and lost work must not wait for it to return."""
    sweeps = [sweep] if settings.ENVIRONMENT.redis_url else []
    exports = [import_string("insight.tracing.otel.spans_export")] if settings.TRACING.otlp_url else []
    return [keep_watch, *sweeps, *exports]


@cache
def watch_start() -> None:
    for job in jobs():
        threading.Thread(target=_repeat, args=[job], name=job.__name__, daemon=True).start()


def _repeat(job: Callable[[], None]) -> None:
    while True:
        time.sleep(SECONDS)
        try:
            with closing(connection):
                job()
        except Exception:
            logger.exception("%s failed, and will be tried again", job.__name__)
