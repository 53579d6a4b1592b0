import os
from typing import Any

from django.apps import apps
from django.core.asgi import get_asgi_application

from insight.operations.pooled import pool_use
from insight.security.bodies import bounded

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "insight.settings")

if not apps.ready:  # or else this is `insight serve`, which has a worker too
    pool_use()
_django = get_asgi_application()


async def application(scope: Any, receive: Any, send: Any) -> None:
    """Django keeps a thread, and its database connection, for each request until its last byte.

    `handle` is the same request without that thread, so streams take turns on the one that asgiref shares.
    """
    if scope["type"] == "http":
        receive = bounded(scope, receive)
    streams = scope["type"] == "http" and scope["method"] == "GET" and scope["path"].endswith("/progress/")
    await (_django.handle if streams else _django)(scope, receive, send)
