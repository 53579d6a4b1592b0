from importlib import import_module
from typing import Any

from celery.signals import beat_init
from django.apps import AppConfig
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started


class TracingConfig(AppConfig):
    name = "insight.tracing"

    def ready(self) -> None:
        import_module("insight.tracing.alerts")
        request_started.connect(_watch_if_serving, sender=ASGIHandler)
        beat_init.connect(_watch)


def _watch(**signal: Any) -> None:
    import_module("insight.tracing.watch").watch_start()


def _watch_if_serving(scope: dict[str, Any], **signal: Any) -> None:
    """Code that calls the application itself has no server."""
    if scope.get("server"):
        _watch()
