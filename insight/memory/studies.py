"""A category study in the knowledge base: what it leaves there, and what a later one gets back."""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import QuerySet

from agents.artifacts import Scope
from agents.brief import Brief
from agents.recalled import EarlierStudy, Note
from insight.accounts.permissions import may_act, tasks_for
from insight.memory.knowledge import knowledge_add
from insight.memory.models import Entry, Kind, Name
from insight.memory.names import named_in, names_of
from insight.studies.models import brief_of
from insight.workflow.models import DELIVERED, Task
from insight.workflow.pins import pinned
from tools.keywords.matching import key
from tools.language import LOCALES, Label
from tools.report.tree import Report
from tools.report.wording import Wording

MOST_STUDIES, MOST_WEIGHED = 3, 200
PIN = "earlier:"


def study_remember(task: Task, brief: Brief, report: Report, scope: Scope, hidden: Sequence[str]) -> int:
    category = Label(en=brief.category, zh=brief.category_zh or brief.category)
    aspects = [Label(en=a.name, zh=a.name_zh) for a in scope.aspects if a.scope == "product" and a.name not in hidden]
    if entered := knowledge_add(task, category, [*_claims(report), _aspect_list(category, aspects)]):
        names = names_of(brief, scope.keywords)
        with transaction.atomic():
            task.category_names.all().delete()
            Name.objects.bulk_create(Name(task=task, key=k, own=k in names.own) for k in names.own | names.others)
    return entered


def earlier_studies(task: Task, brief: Brief, keywords: Sequence[str], hints: Sequence[str]) -> list[EarlierStudy]:
    """Pinned for the category. One that was withdrawn since, or that the owner may no longer read, drops out."""
    keys = pinned(task, PIN + brief.category, lambda: _related(task, brief, keywords, hints))
    found = tasks_for(task.owner, "read").filter(withdrawn=None).in_bulk(keys)
    return [_recalled(found[each], citable=may_act(task.owner, found[each])) for each in keys if each in found]


def drawn_on(task: Task, brief: Brief, among: QuerySet[Task]) -> QuerySet[Task]:
    return among.filter(pk__in=task.pins.get(PIN + brief.category, []), withdrawn=None)


def _claims(report: Report) -> Iterator[Entry]:
    en, zh = (Wording(report.facts, language, report.currency).text for language in LOCALES)
    for kind, claims in ((Kind.FINDING, report.findings), (Kind.PERSONA, report.personas)):
        for claim in claims:
            extent = {"en": en(claim.extent), "zh": zh(claim.extent)} if claim.extent else None
            details = {"tags": [tag for group in claim.support.having[:1] for tag in group], "extent": extent}
            yield Entry(kind=kind, text=en(claim.text), text_zh=zh(claim.text), block_id=claim.id, details=details)


def _aspect_list(category: Label, aspects: list[Label]) -> Entry:
    details = {"category": category.model_dump(), "aspects": [aspect.model_dump() for aspect in aspects]}
    en, zh = ", ".join(aspect.en for aspect in aspects), "、".join(aspect.zh for aspect in aspects)
    return Entry(kind=Kind.ASPECTS, text=en, text_zh=zh, details=details)


def _related(task: Task, brief: Brief, keywords: Sequence[str], hints: Sequence[str]) -> list[str]:
    """Of one category on one marketplace, only the newest study, unless this one reruns another."""
    known = tasks_for(task.owner, "read").filter(state=DELIVERED).exclude(pk=task.pk).defer("pins")
    names = names_of(brief, keywords)
    closest_first = (
        Name.objects.filter(task=task.input.get("follows") or ""),
        Name.objects.filter(task__title__iexact=brief.category, task__input__brief__marketplace=brief.marketplace),
        Name.objects.filter(key__in=named_in(hints) - names.own, own=True),
        Name.objects.filter(key__in=names.own, own=True),
        Name.objects.filter(names.related),
    )
    chosen: dict[tuple[str, str], str] = {}
    for rows in closest_first:
        for other in known.filter(pk__in=rows.values("task"))[:MOST_WEIGHED]:
            chosen.setdefault((key(other.title), brief_of(other).marketplace), other.pk)
    return list(dict.fromkeys(chosen.values()))[:MOST_STUDIES]


def _recalled(task: Task, *, citable: bool) -> EarlierStudy:
    entries, brief = list(task.knowledge.defer("vector").order_by("pk")), brief_of(task)
    findings, personas = (
        [Note(text=entry.label, **entry.details) for entry in entries if entry.kind == kind]
        for kind in (Kind.FINDING, Kind.PERSONA)
    )
    listed = next(entry.details for entry in entries if entry.kind == Kind.ASPECTS)
    dated = {"id": task.pk, "marketplace": brief.marketplace, "date": brief.date, "citable": citable}
    return EarlierStudy.model_validate(dated | listed | {"findings": findings, "personas": personas})
