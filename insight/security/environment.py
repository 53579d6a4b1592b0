from pydantic import BaseModel, Field

from insight.environment import settings_read


class Retention(BaseModel):
    """Days after a study has ended. None: for good. Each is read from its name in capitals, after INSIGHT_KEEP_."""

    studies_days: int | None = Field(None, ge=1, le=36_500)
    uploads_days: int | None = Field(None, ge=0, le=36_500)


def retention() -> Retention:
    return settings_read(Retention, "INSIGHT_KEEP_")
