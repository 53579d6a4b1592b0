"""What the API takes and gives."""

import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from ninja import Path, Schema
from pydantic import BaseModel, ConfigDict, Field, SkipValidation

from insight.api.errors import Failure
from insight.quality.feedback import LONGEST_FEEDBACK
from insight.studies.gates.final import FinalChanges
from insight.studies.gates.personas import PersonaChanges
from insight.studies.gates.scope import ScopeChanges
from insight.studies.services import MAX_ASINS, MAX_CATEGORY
from insight.studies.workflow import GATES, STUDY
from tools.keywords.idioms import PLATFORMS
from tools.language import Language
from tools.marketplaces import MARKETPLACES
from tools.reading.dates import DateOrder
from tools.records import Kind, Polarity
from tools.sources.plans import PLANS

T = TypeVar("T")
FAILURES = {frozenset({400, 401, 403, 404, 409, 413, 415, 422, 429, 500, 503}): Failure}
LARGEST_ID = 2**31 - 1


def one_of(values: Any) -> Any:
    return Literal[tuple(values)]


StudyId = Annotated[str, Path(pattern=r"^[0-9a-f]{1,12}$", examples=["0123456789ab"])]
Budget = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Day = datetime.date | None
State: Any = one_of(STUDY.states)
Gate: Any = one_of(GATES)
Platform: Any = one_of(PLATFORMS)
Depth: Any = one_of([*PLANS, "none"])
Changes: Any = SkipValidation[ScopeChanges | PersonaChanges | FinalChanges]  # type: ignore[misc]


class Strict(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class NewStudy(Schema):
    category: str = Field("", max_length=MAX_CATEGORY, description="Needed unless a photo is sent.")
    marketplace: str = Field(max_length=40, examples=["US"], description=f"One of {', '.join(MARKETPLACES)}.")
    language: Language = Field("en", description="Of the report.")
    asins: list[str] = Field([], max_length=MAX_ASINS)
    own_asin: str | None = None
    platforms: list[Platform] = Field([], description="Collect posts only from these.")
    since: Day = None
    until: Day = None
    questions: list[str] = Field([], description="Up to five, for the report to answer.")
    depth: Depth = Field("standard", description="How much to collect from live sources.")
    use_models: bool = Field(True, description="False keeps the evidence away from language models.")
    automatic_gates: list[Gate] = Field([], description="Approved without asking.")
    budget: Budget | None = Field(None, description="In yuan; at most the installation's.")
    recipients: list[str] = Field([], description="Who is emailed the report after its sign-off.")
    follows: str | None = Field(None, max_length=12, description="The study that this one runs again.")
    columns: list[Annotated[str, Field(pattern="=")]] = Field([], description="MEANING=HEADER, such as text=Body.")
    date_order: DateOrder | None = None
    encoding: str | None = Field(None, max_length=40)


class Paging(Schema):
    offset: int = Field(0, ge=0, le=LARGEST_ID)
    limit: int = Field(50, ge=1, le=500)

    @property
    def part(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class Page(BaseModel, Generic[T]):
    count: int = Field(description="Of all that match.")
    items: list[T]


class StudyFilters(Paging):
    q: str = Field("", max_length=200, description="Part of the category.")
    state: State | None = None
    waiting: bool | None = None


class EvidenceFilters(Paging):
    """A record that does not state a value matches no filter on it."""

    fact: str | None = Field(None, description="A fact's id in the report: the records that it counts.")
    aspect: str | None = None
    polarity: Polarity | None = Field(None, description="Of a mention of that aspect, or of any.")
    q: str = Field("", max_length=200, description='Words, and "phrases", that must all occur.')
    record: str | None = Field(None, description="An evidence id.")
    kind: Kind | None = None
    product: str | None = None
    variant: str | None = None
    stars: int | None = Field(None, ge=1, le=5)
    since: Day = None
    until: Day = None
    verified: bool | None = None
    vine: bool | None = None


class Study(BaseModel):
    id: str
    category: str
    marketplace: str
    owner: str
    state: State
    waiting: bool = Field(description="For a person, at a gate or after an escalation.")
    resting: bool = Field(description="Waiting or ended: nothing changes until someone acts.")
    score: float | None
    cost: float = Field(description="In yuan, so far.")
    budget: float
    created: datetime.datetime
    ended: datetime.datetime | None
    url: str = Field(description="Its page in the dashboard.")


class StepProgress(BaseModel):
    name: str
    label: str
    status: str
    done: int
    total: int = Field(description="0 where the step counts nothing.")


class OpenGate(BaseModel):
    """Its other fields are what the gate shows, and differ by gate."""

    model_config = ConfigDict(extra="allow")
    gate: str
    step_id: int = Field(description="Names this visit to the gate. A decision quotes it.")


class Decided(BaseModel):
    gate: str
    user: str | None = Field(description="Null for an automatic decision.")
    approved: bool
    reason: str
    changes: list[str] = Field(description="What it changed, in words.")
    created: datetime.datetime


class StudyDetail(Study):
    steps: list[StepProgress]
    gate: str | None = Field(description="The gate at which it waits.")
    warnings: list[str]
    errors: list[str]
    decisions: list[Decided]


class NewDecision(Strict):
    step_id: int = Field(ge=1, le=LARGEST_ID)
    approved: bool = Field(strict=True)
    reason: str = Field("", max_length=4000, description="Needed for a rejection.")
    changes: Changes = Field({}, description="Of the open gate's kind, which validates them.")
    look_again: bool = Field(False, description="Apply the changes, and open the gate again on the result.")


class Resumption(Strict):
    budget: Budget | None = Field(None, description="A new budget, in yuan.")


class NewFeedback(Strict):
    text: str = Field(min_length=1, max_length=LONGEST_FEEDBACK)
    block_id: str = Field("", max_length=300, description="The part of the report that it is about.")


class Feedback(BaseModel):
    id: int = Field(description="Of the bad case that it became.")


class Quota(BaseModel):
    used: float
    limit: int | None


class Caller(BaseModel):
    username: str
    role: str
    studies: Quota = Field(description="In this calendar month, UTC.")
    yuan: Quota
