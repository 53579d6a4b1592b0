"""The opinions under a text of the evidence explorer, and their editor."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from agents.artifacts import Scope
from insight.accounts.permissions import task_named, user_of
from insight.labels import mentions, wording
from insight.labels.mentions import Reading
from insight.labels.models import place_of
from insight.reports.explorer import Shown, records_at
from insight.reports.index import index_of
from insight.workflow.models import Task
from tools.errors import InsightError
from tools.records import Aspect, Evidence

MOST_LISTED = 8  # passages; a transcript has hundreds
OPPOSITES = {"positive": ["negative"], "negative": ["positive"], "neutral": ["positive", "negative"]}


def listed(task: Task, items: Sequence[Shown]) -> list[dict[str, Any]]:
    """For each text, the opinions on its marked passages, and all that were corrected."""
    aspects, corrections = task.artifact(Scope).aspects, mentions.corrections_of(task, [item.record for item in items])
    return [_listed(item, mentions.mentioning(item.record, corrections), aspects) for item in items]


def opinions(request: HttpRequest, task_id: str, record_id: str) -> HttpResponse:
    task, error = task_named(request, task_id, "act"), None
    record, aspects = _record(task, record_id), task.artifact(Scope).aspects
    if request.method == "POST":
        try:
            _change(request, task, record)
        except InsightError as refusal:
            error = refusal
    corrections = mentions.corrections_of(task, [record])
    context = {
        "task": task,
        "error": error,
        "answered": True,
        "saved": request.method == "POST" and not error,
        "said": {"id": record.id, "passages": _chips(mentions.mentioning(record, corrections), aspects)},
        "editor": _editor(request, mentions.readings(record, corrections), aspects),
    }
    return render(request, "labels/opinions.html" if "HX-Request" in request.headers else "labels/text.html", context)


def _listed(item: Shown, said: list[Reading], aspects: Sequence[Aspect]) -> dict[str, Any]:
    marked = [place_of(m) for m in item.record.mentions if any(map(m.overlaps, item.marked[:MOST_LISTED]))]
    kept = [each for each in said if each.place in marked or each.tags != each.coded]
    return {"id": item.record.id, "passages": _chips(kept, aspects), "more": len(kept) < len(said)}


def _record(task: Task, record_id: str) -> Evidence:
    index = index_of(task)
    if not (found := records_at(index, np.flatnonzero(index.columns["id"] == record_id.encode()))):
        raise Http404
    return found[0]


def _change(request: HttpRequest, task: Task, record: Evidence) -> None:
    place, old, new = (request.POST.get(name, "").replace("\0", "") for name in ("place", "old", "new"))
    if "undo" in request.POST:
        mentions.passage_restore(task, record, place)
    else:
        mentions.mention_correct(task, user_of(request), record, place=place, old=old, new=new)


def _chips(readings: Sequence[Reading], aspects: Sequence[Aspect]) -> list[dict[str, Any]]:
    return [
        {
            "reading": each,
            "opinions": wording.opinions(each.tags, aspects),
            "gone": wording.opinions([tag for tag in each.coded if tag not in each.tags], aspects),
        }
        for each in readings
    ]


def _editor(request: HttpRequest, readings: dict[str, Reading], aspects: Sequence[Aspect]) -> dict[str, Any] | None:
    """For the mention that the address names, or for a new one."""
    reading, old = readings.get(request.GET.get("place", "")), request.GET.get("old", "")
    if reading and old in reading.tags:
        side, _, name = old.partition(":")
        others = wording.opinions([f"{other}:{name}" for other in OPPOSITES[side]], aspects)
        return {"reading": reading, "old": old, "others": others, "choices": wording.choices(aspects)}
    if "add" in request.GET:
        bare = next((place for place, each in readings.items() if not each.tags), next(iter(readings), ""))
        return {"readings": readings.values(), "chosen": bare, "choices": wording.choices(aspects)}
    return None
