"""Once a day, a small model classes what the rules only guessed at, and what people wrote."""

from collections import defaultdict
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Left
from django.utils import timezone

from agents.triage import Case, Ruling, ask_for_classes
from insight.levers.spending import Purse
from insight.quality.models import FROM_PEOPLE, BadCase, Judge, Round
from insight.quality.sorting import reclass, regrouping, sort_cases, unchosen

MOST_NOTES = 3
MOST_A_DAY = 300
TRIED_FOR = timedelta(days=7)
LONGEST_TEXT = 600


def classify_daily() -> None:
    """The installation pays, at most one task's model budget a day. No task's budget or owner's quota is touched."""
    sort_cases()  # first, so that its failure does not use up the day
    today, new = Round.objects.get_or_create(name=f"classes {timezone.localdate()}")
    if not new:
        return
    notes: list[str] = []
    for providers, cases in _undecided().items():
        purse = Purse(providers, settings.LLM.budget - today.yuan, "INSIGHT_LLM_BUDGET")
        if gateway := purse.gateway():
            rulings, errors = ask_for_classes(gateway, cases)
            _apply(rulings)
            today.yuan += purse.spent
            notes += map(str, errors)
    today.note = " ".join(list(dict.fromkeys(notes))[:MOST_NOTES])
    today.save()


def _undecided() -> dict[tuple[str, ...], list[Case]]:
    """By the providers that their task was allowed, since no other may see its texts."""
    doubtful = Q(judge=Judge.GUESS) | Q(judge=Judge.RULE, source__in=FROM_PEOPLE)
    cases = BadCase.objects.filter(
        doubtful, group__chosen=False, task__pins__has_key="providers", created__gt=timezone.now() - TRIED_FOR
    )
    texts = Left("reason", LONGEST_TEXT), Left("failed_output", LONGEST_TEXT)
    found = defaultdict(list)
    rows = cases.values_list("pk", "task__pins", "source", "step", *texts)[:MOST_A_DAY]
    for pk, pins, source, step, reason, output in rows:
        found[tuple(pins["providers"])].append(Case(case=pk, source=source, step=step, reason=reason, output=output))
    return found


def _apply(rulings: list[Ruling]) -> None:
    """A researcher may have classed the case, or its kind, while the model was answering."""
    for ruling in rulings:
        with regrouping():
            case = BadCase.objects.filter(pk=ruling.case, group__chosen=False)
            if unchosen(case).update(fault=ruling.fault, judge=Judge.MODEL, why=ruling.why):
                reclass(case.values_list("group", flat=True))
