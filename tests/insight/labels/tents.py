"""Studies of tents, coded by construction."""

from agents.artifacts import Scope
from agents.collection import CodedReviews
from agents.context import ContextPack
from agents.edits import AspectChange, Edits
from insight.labels.packs import add_labels
from insight.studies.evidence import study_evidence
from insight.studies.models import brief_of
from insight.workflow.models import Decision, Step
from tests import coded
from tests.in_memory import Workspace
from tests.insight.reports.stored import stored_study
from tools.report.tree import Report

EMPTY = {"currency": "USD", "chapters": [], "facts": {}, "findings": [], "personas": [], "limitations": []}
NAME = {"en": "Tent", "zh": "帐篷"}


def stored(owner, category="camping tent", count=70):
    """Its report is empty."""
    task = stored_study(owner, Report(title=NAME, subtitle=NAME, **EMPTY), {r.id: r for r in coded.reviews(count)})
    task.input["brief"]["category"] = category
    task.save()
    scope = Workspace(coded.reviews(count), coded.ASPECTS).artifacts["Scope"]
    task.checkpoints(Scope).update(data=scope.model_dump_json())
    return task


def labels_of(task, output=CodedReviews):
    """As the step that makes `output` gets them."""
    scope = {"Scope": str(task.checkpoints(Scope).get().pk)} if output is not CodedReviews else {}
    pack = ContextPack(agent="S", brief=brief_of(task), artifacts=scope, output_schema=f"{output.__name__} v1")
    add_labels(task, pack)
    return pack.labels


def decide(task, user, old, *names):
    new = [coded.ASPECTS[1].model_copy(update={"name": name, "examples": ["A buyer's words."]}) for name in names]
    step = Step.objects.create(task=task, name="persona_gate", position=0, superseded=True)
    changes = Edits(aspect_changes=[AspectChange(old=old, new=new)]).model_dump()
    Decision.objects.create(step=step, user=user, approved=True, changes=changes)


def saying(task, words):
    """The first review that has these words, and their mention if there is one."""
    review = next(review for review in study_evidence(task) if words in review.text)
    return review, next((mention for mention in review.mentions if words in mention.within(review)), None)
