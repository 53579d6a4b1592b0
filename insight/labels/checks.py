"""A spot check, from the draw to the report."""

import hashlib

from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import BaseModel

from agents.artifacts import Scope
from agents.writer.spot_check import spot_check
from insight.accounts.models import User
from insight.labels.keeping import correction_add, current, named_by
from insight.labels.models import Kind, SpotCheck
from insight.labels.packs import taken_up
from insight.studies.decided import settled_brief
from insight.studies.evidence import evidence_sets, records_in, records_named
from insight.studies.workspace import study_of
from insight.workflow.declaration import Verdict
from insight.workflow.models import DELIVERED, Step, Task, locked
from insight.workflow.services import gate_decide, open_gate
from tools.errors import InsightError
from tools.records import Record
from tools.report.facts import Fact
from tools.report.sentences import say
from tools.report.tree import Block

ASPECTS_SETTLED = ("writing", "rendering", "evaluating", "final_review", DELIVERED)
DRAWN_FOR_EACH = 3  # wanted review, so that skipped ones can be replaced


class Result(BaseModel):
    """The report's part on the spot check, for a page beside a report that may never hold it."""

    blocks: list[Block]
    facts: dict[str, Fact]


def check_of(task: Task) -> SpotCheck | None:
    return SpotCheck.objects.filter(scope__in=task.checkpoints(Scope).values("pk")).first()


def is_open(task: Task) -> bool:
    return task.state in ASPECTS_SETTLED and not task.withdrawn


def sign_off(task: Task) -> Step | None:
    gate = open_gate(task)
    return gate if gate and gate.name == "final_gate" else None


def check_start(task: Task, *, size: int) -> None:
    """The order is seeded by the task and the ids, so starting twice draws the same reviews."""
    if not is_open(task):
        raise InsightError(_("A spot check starts once the personas and aspects are confirmed."))
    reviews = records_in(evidence_sets(task), "review")
    taught = _taught(task, reviews)
    ids = sorted({r.id for r in reviews} - taught, key=lambda key: hashlib.sha256(f"{task.pk} {key}".encode()).digest())
    if not ids:
        raise InsightError(_("This study has no review to draw: it has none, or all of them taught its engine."))
    draw = {"size": min(size, len(ids)), "drawn": ids[: DRAWN_FOR_EACH * size], "taught": sorted(taught)}
    SpotCheck.objects.get_or_create(scope_id=task.checkpoints(Scope).only("pk").latest("pk").pk, defaults=draw)


def review_at(task: Task, check: SpotCheck, at: int) -> Record:
    return records_named(evidence_sets(task), [check.drawn[at]])[0]


def check_answer(task: Task, user: User, *, at: int, tags: list[str] | None) -> None:
    """Reviews are answered in the order drawn, so that nobody picks the easy ones. `None` skips one."""
    named = named_by(tags or [], task.artifact(Scope).aspects)
    with locked(task.pk):
        check = _unfinished(task)
        if not 0 <= at < len(check.answers) + (not check.complete):
            raise InsightError(_("That review is not the next one. Go on from here."))
        check.answers[at : at + 1] = [None if tags is None else sorted(set(tags))]
        check.save(update_fields=["answers"])
        review = review_at(task, check, at)
        current(task, Kind.REVIEW).filter(evidence_id=review.id).update(replaced=True)
        if tags is not None:
            said = {"title": review.title or "", "text": review.text, "tags": check.answers[at]}
            correction_add(task, user, named, kind=Kind.REVIEW, evidence_id=review.id, **said)


def check_finish(task: Task) -> None:
    """No figure is shown before this and no answer changes after it, so nobody stops at a figure that they like."""
    check, study = _unfinished(task), study_of(task)
    if not check.may_finish:
        raise InsightError(_("Too few reviews are labelled to measure anything. Label more, then finish."))
    study.measure_with(check.labels)
    result = Result(blocks=spot_check(study), facts=study.ledger.facts).model_dump(mode="json")
    with locked(task.pk):
        if _unfinished(task).answers != check.answers:
            raise InsightError(_("Someone labelled another review meanwhile. Finish again."))
        SpotCheck.objects.filter(pk=check.pk).update(result=result)


@transaction.atomic
def check_apply(task: Task, user: User) -> None:
    """A decision at gate 3, which has the report written again and then opens once more."""
    if not (gate := sign_off(task)):
        raise InsightError(_("A spot check enters a report only while that waits for its sign-off."))
    check = check_of(task)
    if not (check and check.result) or check.applied:
        raise InsightError(_("There is no finished spot check that the report lacks."))
    changes = {"summary": [say("Added the spot check.").model_dump(mode="json")], "reopened": True}
    gate_decide(task.pk, step_id=gate.pk, verdict=Verdict(True, changes=changes), user=user, again_from="writing")
    SpotCheck.objects.filter(pk=check.pk).update(applied=True)


def _unfinished(task: Task) -> SpotCheck:
    if not (check := check_of(task)) or check.result or not is_open(task):
        raise InsightError(_("No spot check is under way, so nothing was changed."))
    return check


def _taught(task: Task, reviews: list[Record]) -> set[str]:
    """By text too, since another export can give the same review another id."""
    rows = taken_up(task, settled_brief(task)).exclude(kind=Kind.ASPECT)
    ids, texts = (set(rows.values_list(name, flat=True)) for name in ("evidence_id", "text"))
    return {review.id for review in reviews if review.id in ids or review.text in texts}
