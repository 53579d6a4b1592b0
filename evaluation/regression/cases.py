"""What must hold in an eval case, and whether it did."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from agents.evaluator import Evaluation
from agents.levers import holds
from agents.llm import errors
from agents.runner import Outcome
from evaluation.regression.comparison import Result
from tools.report.sentences import Sentence, say

OUTAGES = (
    errors.AccountError,
    errors.BudgetError,
    errors.UnavailableError,
    errors.TimedOutError,
    errors.ThrottledError,
)
LONGEST_REASON = 400


class Expected(BaseModel):
    """Beside these, every case requires that no check finds a defect, and that no model's answer is discarded."""

    model_config = ConfigDict(extra="forbid")

    says: list[str] = []
    never_says: list[str] = []
    block: str = ""  # of a report: only this part is read
    raises: list[str] = []  # codes of checks
    never_raises: list[str] = []
    least_score: float | None = None


def because(status: Literal["failed", "broken"], message: str) -> Result:
    return Result(status=status, reasons=[_verbatim(message)])


def judge(expected: Expected, outcomes: Sequence[Outcome[Any]], lines: Sequence[str]) -> Result:
    """`lines` are those of the last step's artifact."""
    discarded = [problem for outcome in outcomes for problem in outcome.discarded]
    if outage := next((each for each in discarded if each.code in [kind.__name__ for kind in OUTAGES]), None):
        return because("broken", outage.message)
    faults = [*(defect for outcome in outcomes for defect in outcome.defects), *discarded]
    reasons = [*(_verbatim(fault.message) for fault in faults), *_unmet(expected, outcomes, "\n|\n".join(lines))]
    return Result(status="failed" if reasons else "passed", reasons=reasons[:10])


def _unmet(expected: Expected, outcomes: Sequence[Outcome[Any]], text: str) -> Iterator[Sentence]:
    yield from (say("It does not say “{words}”.", words=each) for each in expected.says if not holds(text, each))
    yield from (say("It says “{words}”.", words=each) for each in expected.never_says if holds(text, each))
    problems = {problem.code: problem for outcome in outcomes for problem in outcome.problems}
    yield from (say("No check reports {code}.", code=code) for code in expected.raises if code not in problems)
    for problem in (problems[code] for code in expected.never_raises if code in problems):
        yield problem.sentence or _verbatim(problem.message)
    last, least = outcomes[-1].artifact, expected.least_score
    if isinstance(last, Evaluation) and least and last.score < least:
        yield say("It scores {score}, under {least}.", score=str(last.score), least=str(least))


def _verbatim(message: str) -> Sentence:
    return say("{phrase}.", phrase=message[:LONGEST_REASON].removesuffix("."))
