"""What a PM asked for, with the settings that the task pinned when it was created."""

import datetime

from pydantic import BaseModel, Field

from tools.language import Language


class Thresholds(BaseModel):
    """What a full study should reach. A shortfall is named in the report; it never filters evidence."""

    reviews: int = Field(default=50, ge=0, le=100_000)
    posts: int = Field(default=100, ge=0, le=100_000)
    platforms: int = Field(default=3, ge=0, le=20)
    transcript_rate: float = Field(default=0.8, ge=0, le=1)
    recent_months: int = Field(default=12, ge=1, le=1200)
    aspects: int = Field(default=5, ge=0, le=100)
    fused_signals: int = Field(default=3, ge=0, le=100)
    personas: int = Field(default=2, ge=0, le=20)
    confident_findings: int = Field(default=3, ge=0, le=100)
    score: float = Field(default=4.0, ge=0, le=5)
    citations_per_finding: int = Field(default=3, ge=0, le=20)


class Brief(BaseModel):
    category: str  # empty until S1 has named a photo
    marketplace: str  # a key of `tools.marketplaces.MARKETPLACES`
    date: datetime.date  # the study's "today"
    language: Language = "en"
    category_zh: str | None = None
    photo: str | None = None  # a reference, for the workspace
    asins: list[str] = []
    own_asin: str | None = None
    platforms: list[str] = []
    since: datetime.date | None = None
    until: datetime.date | None = None
    questions: list[str] = []  # the PM's own, for the report to answer
    thresholds: Thresholds = Thresholds()
