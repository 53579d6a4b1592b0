"""An answer as data, for the command and the API."""

from pydantic import BaseModel, Field

from agents.desk.calls import Call
from insight.desk.models import Turn
from insight.desk.telling import Told
from tools.report.facts import Fact


class Cited(BaseModel):
    evidence_id: str
    text: str


class Result(BaseModel):
    answer: str = Field(description="In Chinese if the question was.")
    quotes: list[Cited]
    answered: bool = Field(description="False if the evidence has no answer, or the desk asks what you mean.")
    study: str | None
    notes: list[str] = Field(description="The method, and caveats.")
    facts: list[Fact] = Field(description="Each figure, with its base, its interval and its recipe.")
    call: Call | None = Field(description="How the question was read.")
    offer: Call | None = Field(description="Feedback to send, or a study to start. The desk does neither by itself.")
    handed_over: bool


def result_of(turn: Turn) -> Result:
    told = Told(turn, turn.spoken)
    return Result(
        answer=told.text(),
        quotes=[Cited.model_validate(each) for each in turn.cited],
        answered=told.answer.answered,
        study=turn.task_id,
        notes=[*map(told.wording.text, told.answer.notes)],
        facts=[*told.answer.facts.values()],
        call=turn.call,
        offer=told.answer.offer,
        handed_over=turn.handovers.exists(),
    )
