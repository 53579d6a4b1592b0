from pathlib import Path
from typing import Any

CHORES: dict[str, float] = {}
TRACING = None


def logging_in(home: Path) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
        "handlers": {
            "file": {
                "class": "logging.FileHandler",
                "filename": home / "insight.log",
                "formatter": "plain",
                "delay": True,
            },
            "console": {"class": "logging.StreamHandler", "formatter": "plain", "level": "ERROR"},
        },
        "root": {"handlers": ["file"], "level": "WARNING"},
        # A failed step tells its user in one message. These failures have no such message.
        "loggers": {"celery": {"handlers": ["console"]}, "django.request": {"handlers": ["console"]}},
    }
