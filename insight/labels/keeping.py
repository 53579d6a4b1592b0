"""Writing a correction down."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from insight.accounts.models import User
from insight.labels.models import Correction
from insight.labels.packs import category_of
from insight.studies.decided import settled_brief
from insight.workflow.models import Task
from tools.errors import InsightError
from tools.facts.tags import value_of
from tools.records import Aspect

SIDES = ("positive", "negative")


def correction_add(task: Task, user: User, aspects: Iterable[Aspect], **fields: Any) -> None:
    """An aspect's examples are other texts of the study, which nobody chose to hand on."""
    described = [aspect.model_dump(exclude={"examples"}) for aspect in aspects]
    category = category_of(settled_brief(task))
    Correction.objects.create(task=task, user=user, category=category, aspects=described, **fields)


def current(task: Task, kind: str) -> QuerySet[Correction]:
    return Correction.objects.filter(task=task, kind=kind, replaced=False)


def named_by(tags: Sequence[str], aspects: Sequence[Aspect]) -> list[Aspect]:
    known = {f"{side}:{aspect.name}" for side in (*SIDES, "neutral") for aspect in aspects}
    if not known.issuperset(tags):
        raise InsightError(_("This study has no such aspect or opinion. Reload the page, and choose again."))
    return [aspect for aspect in aspects if aspect.name in map(value_of, tags)]
