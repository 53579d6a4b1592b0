"""Correcting mentions. The unit is a passage: a correction says all that it mentions."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from agents.artifacts import Scope
from insight.accounts.models import User
from insight.labels.keeping import correction_add, current, named_by
from insight.labels.models import Correction, Kind, place_of
from insight.workflow.models import Task, locked
from tools.analysis.clauses import clauses_of
from tools.errors import InsightError
from tools.facts.tags import value_of
from tools.records import Evidence, Passage


@dataclass(frozen=True)
class Reading:
    """A passage, as the engine coded it and as it stands."""

    place: str
    text: str
    coded: list[str]
    tags: list[str]


def corrections_of(task: Task, records: Sequence[Evidence]) -> list[Correction]:
    return list(current(task, Kind.PASSAGE).filter(evidence_id__in=[record.id for record in records]))


def readings(record: Evidence, corrections: Sequence[Correction]) -> dict[str, Reading]:
    """By place, in reading order: the passages of its mentions, and the clauses that have none."""
    clauses = [Passage(field=clause.field, start=clause.start, end=clause.end) for clause in clauses_of(record)]
    return _read(record, corrections, [each for each in clauses if not any(map(each.overlaps, record.mentions))])


def mentioning(record: Evidence, corrections: Sequence[Correction]) -> list[Reading]:
    """Cutting a page of transcripts into clauses is slow, and only a corrected text needs it."""
    corrected = any(each.evidence_id == record.id for each in corrections)
    found = readings(record, corrections) if corrected else _read(record, [], [])
    return [each for each in found.values() if each.coded or each.tags]


def mention_correct(task: Task, user: User, record: Evidence, *, place: str, old: str, new: str) -> None:
    """Either tag may be empty, to add or to remove a mention. A passage takes one side on an aspect."""
    aspects = task.artifact(Scope).aspects
    with locked(task.pk):
        reading = _reading(task, record, place)
        kept = [tag for tag in reading.tags if tag != old and value_of(tag) != value_of(new)]
        tags = sorted([*kept, new] if new else kept)
        named = named_by(tags, aspects)
        passage_restore(task, record, place)
        if tags != reading.coded:
            said = {"place": place, "text": reading.text, "was": reading.coded, "tags": tags}
            correction_add(task, user, named, kind=Kind.PASSAGE, evidence_id=record.id, **said)


def passage_restore(task: Task, record: Evidence, place: str) -> None:
    current(task, Kind.PASSAGE).filter(evidence_id=record.id, place=place).update(replaced=True)


def _read(record: Evidence, corrections: Sequence[Correction], bare: Sequence[Passage]) -> dict[str, Reading]:
    corrected = {each.place: each.tags for each in corrections if each.evidence_id == record.id}
    coded: dict[str, set[str]] = {}
    for mention in record.mentions:
        coded.setdefault(place_of(mention), set()).add(f"{mention.polarity}:{mention.aspect}")
    found = {}
    for passage in sorted([*record.mentions, *bare], key=lambda each: (each.field == "text", each.start)):
        tags = sorted(coded.get(place := place_of(passage), ()))
        found[place] = Reading(place, passage.within(record), tags, corrected.get(place, tags))
    return found


def _reading(task: Task, record: Evidence, place: str) -> Reading:
    if not (reading := readings(record, corrections_of(task, [record])).get(place)):
        raise InsightError(_("Choose the passage that says it."))
    return reading
