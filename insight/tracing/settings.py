"""What the environment says about limits, alerts, logs and the export of spans."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, field_validator

from insight.environment import settings_read

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
STEP_SECONDS = {"review_collection": 600, "social_collection": 600, "review_coding": 300, "writing": 300}
LOG_BYTES, OLDER_LOGS = 10_000_000, 4


class Tracing(BaseModel):
    """Each field is read from its name in capitals, after INSIGHT_."""

    alert_yuan: Positive = 100
    alert_work_hours: Positive = 12
    alert_stuck_minutes: Positive = 30
    alert_queue_minutes: Positive = 5
    step_limit: Positive = 120  # seconds, for a step that `step_limits` does not name
    step_limits: dict[str, Positive] = dict(STEP_SECONDS)
    memory_key_mb: Positive = 10  # the largest value in working memory
    log_to: Literal["file", "stderr"] = "file"
    log_level: Literal["INFO", "WARNING", "ERROR"] = "INFO"
    otlp_url: str | None = Field(None, pattern=r"^https?://\S+$")

    @field_validator("step_limits", mode="before")
    @classmethod
    def _pairs(cls, text: str) -> dict[str, Any]:
        pairs = [pair.partition("=") for pair in text.replace(",", " ").split()]
        if not all(name and seconds for name, _, seconds in pairs):
            raise ValueError("write steps and seconds, such as writing=600,intake=60")
        return STEP_SECONDS | {name: seconds for name, _, seconds in pairs}

    @field_validator("otlp_url")
    @classmethod
    def _installed(cls, url: str) -> str:
        if not find_spec("opentelemetry"):
            raise ValueError("it needs the extra `otel` to be installed")
        return url


TRACING = settings_read(Tracing, "INSIGHT_")
CHORES: dict[str, float] = {"insight.tracing.spans.expire_exchanges": 600, "insight.tracing.totals.sum_ahead": 600}


def logging_in(home: Path, given: Tracing = TRACING) -> dict[str, Any]:
    stream = {"class": "logging.StreamHandler"}
    file = {"class": "insight.logs.SharedFile", "filename": home / "insight.log", "delay": True, "encoding": "utf-8"}
    to_file = given.log_to == "file"
    lines = file | {"maxBytes": LOG_BYTES, "backupCount": OLDER_LOGS} if to_file else dict(stream)
    # A failed step tells its user in one message. These failures have no such message.
    also_shown = {"handlers": ["console"] if to_file else []}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "json": {"()": "insight.logs.JsonLines", "fmt": "%(message)s"},
            "plain": {"()": "insight.logs.PlainLines", "fmt": "%(asctime)s %(levelname)s %(name)s %(message)s"},
        },
        "handlers": {
            "lines": {**lines, "formatter": "json", "level": given.log_level},
            "console": {**stream, "formatter": "plain", "level": "ERROR"},
        },
        "root": {"handlers": ["lines"], "level": "WARNING"},  # below it, the providers' SDKs log prompts
        "loggers": {"insight": {"level": given.log_level}, "celery": also_shown, "django.request": also_shown},
    }
