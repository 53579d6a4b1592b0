"""What people, and the evaluator, have decided so far at a study's gates."""

from functools import reduce
from operator import or_

from django.db.models import QuerySet

from agents.brief import Brief
from agents.collection import AmazonKeywords
from agents.edits import Edits, Feedback
from agents.plan import Choices
from insight.studies.models import brief_of
from insight.workflow.models import Decision, Task

EDITING_GATES = ("persona_gate", "rewrite", "final_gate")


def settled_brief(task: Task) -> Brief:
    """With the narrower category that a person chose, and the names that S1 found."""
    brief, found = brief_of(task), task.latest(AmazonKeywords)
    brief.category = choices_of(task).category or brief.category
    return found.named(brief) if found else brief


def choices_of(task: Task) -> Choices:
    """People's latest choices, which outlast a rejection."""
    made = decisions(task, "keyword_gate", "export_gate").exclude(user=None).select_related("step")
    latest = {decision.step.name: decision.changes for decision in made if decision.changes}
    return Choices.model_validate(latest.get("keyword_gate", {}) | latest.get("export_gate", {}))


def decisions(task: Task, *gates: str) -> QuerySet[Decision]:
    return Decision.objects.filter(step__task=task, step__name__in=gates)


def edits_of(task: Task) -> Edits:
    return reduce(or_, (Edits.model_validate(each.changes) for each in decisions(task, *EDITING_GATES)), Edits())


def feedback_of(task: Task) -> Feedback:
    """The evaluator's advice, and people's reasons for rejecting a chapter."""
    advised = [Feedback.model_validate(each.changes.get("feedback", {})) for each in decisions(task, "rewrite")]
    rejected = [each for each in decisions(task, "final_gate") if "chapter" in each.changes]
    return reduce(or_, advised + [Feedback(advice={d.changes["chapter"]: [d.reason]}) for d in rejected], Feedback())
