"""The loop between the writer and the evaluator: when a report is written again, and which round is kept."""

from pydantic import BaseModel

from agents.edits import Edits, Feedback
from agents.evaluator import Evaluation
from agents.prose.judging import NAMES
from agents.writer import Manuscript
from insight.quality.cases import record_case
from insight.quality.models import Source
from insight.studies.decided import decisions, edits_of
from insight.studies.models import brief_of
from insight.workflow.declaration import Verdict
from insight.workflow.models import Decision, Task
from tools.report.sentences import say
from tools.report.wording import Wording

MAX_REWRITES = 2


class Round(BaseModel):
    """One pass of writing and evaluation, by the ids of its checkpoints."""

    manuscript: int
    evaluation: int
    score: float
    feedback: Feedback


def judge(task: Task) -> Verdict:
    """A low score is worth a rewrite only if it changes what the writer is given. The best round is kept."""
    result, edits = task.artifact(Evaluation), edits_of(task)
    task.score = result.score
    task.save(update_fields=["score"])
    if result.score >= (threshold := brief_of(task).thresholds.score):
        return Verdict(approved=True)
    reason = f"The report scored {result.score:.1f}, under {threshold:g}."
    _record_low_score(task, result, reason)
    if kept_round(task) or _only_reworded(task):
        return Verdict(approved=True, reason=reason)
    earlier = [Round.model_validate(each.changes["round"]) for each in _rewrites(task)]
    this, advised = _this_round(task, result), _not_overruled(task, result)
    changes = edits | advised != edits or result.feedback not in (Feedback(), *(each.feedback for each in earlier))
    if changes and len(earlier) < MAX_REWRITES:
        summary = [say("Dropped a weak finding.").model_dump() for _ in advised.dropped_findings]
        advice = {"feedback": result.feedback.model_dump(), "round": this.model_dump(), "summary": summary}
        return Verdict(approved=False, reason=reason, changes=advised.model_dump(exclude_defaults=True) | advice)
    if (best := _best([this, *earlier])) is not this:
        reason += f" An earlier round, which scored {best.score:.1f}, is kept."
        return Verdict(approved=False, reason=reason, changes={"kept": best.model_dump()})
    return Verdict(approved=True, reason=reason)


def kept_round(task: Task) -> Round | None:
    return next(
        (Round.model_validate(each.changes["kept"]) for each in _rewrites(task) if "kept" in each.changes), None
    )


def _record_low_score(task: Task, result: Evaluation, reason: str) -> None:
    """Its weakest dimension tells one kind of low score from another. Unsupported wording outweighs the rest."""
    code, block_id = "low-score", next(iter(result.feedback.distrusted), None)
    judged = [each for each in result.dimensions if each.score is not None]
    if judged := [each for each in judged if not block_id or each.name == NAMES["accuracy"]]:
        weakest, wording = min(judged, key=lambda each: each.score or 0), Wording({}, "en")
        name = wording.text(weakest.name)
        code = f"low-{name.split()[0].lower()}"
        reason += f"\n{name}, {weakest.score:g}: {wording.text(weakest.reason)}"
    step = task.current_steps.get(name="evaluation")
    record_case(step, Source.LOW_SCORE, code=code, reason=reason, block_id=block_id)


def _not_overruled(task: Task, result: Evaluation) -> Edits:
    """A finding that a person brought back stays."""
    restored = {key for each in decisions(task, "final_gate") for key in each.changes.get("restored", ())}
    return Edits(dropped_findings=[key for key in result.edits.dropped_findings if key not in restored])


def _only_reworded(task: Task) -> bool:
    """Then the rest of the report must not change under the person's hands."""
    return task.current_steps.get(name="writing").pk < _last_left(task).step_id


def _last_left(task: Task) -> Decision:
    return decisions(task, "persona_gate", "final_gate").latest("pk")


def _rewrites(task: Task) -> list[Decision]:
    """Since the report last left a gate."""
    return list(decisions(task, "rewrite").filter(approved=False, pk__gt=_last_left(task).pk))


def _this_round(task: Task, result: Evaluation) -> Round:
    manuscript = task.checkpoints(Manuscript).only("pk").get(step__name="writing").pk
    evaluation = task.checkpoints(Evaluation).only("pk").latest("pk").pk
    return Round(manuscript=manuscript, evaluation=evaluation, score=result.score, feedback=result.feedback)


def _best(rounds: list[Round]) -> Round:
    """No score brings back wording that the evidence was found not to support."""
    return max(rounds, key=lambda each: (not each.feedback.distrusted, each.score))
