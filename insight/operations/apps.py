"""Workers and beat have no port to probe. They touch a file for as long as they reach Redis."""

import sys
from typing import Any

from celery.signals import after_task_publish, beat_init, celeryd_init, heartbeat_sent
from django.apps import AppConfig
from django.conf import settings


class OperationsConfig(AppConfig):
    name = "insight.operations"

    def ready(self) -> None:
        celeryd_init.connect(_need_redis)
        beat_init.connect(_need_redis)
        heartbeat_sent.connect(_touch)
        beat_init.connect(_touch_at_each_tick)


def _need_redis(**signal: Any) -> None:
    """Without it the broker is this process's memory, where no message ever comes."""
    if not settings.ENVIRONMENT.redis_url:
        sys.stderr = sys.__stderr__  # which beat has sent to the log
        sys.exit("The setting REDIS_URL is missing. Set it, or use `insight serve`, which needs no other process.")


def _touch_at_each_tick(**signal: Any) -> None:
    after_task_publish.connect(_touch)


def _touch(**signal: Any) -> None:
    if path := settings.ENVIRONMENT.heartbeat_file:
        path.touch()
