"""Bad cases put straight into the database."""

import random
from datetime import timedelta

from django.utils import timezone

from insight.quality.models import BadCase
from tests.insight.quality.remarks import TUNING, UNSEEN
from tests.insight.studies.staged import CATEGORIES, unsaved

FAILURES = [
    ("shortfall", "few-reviews", "Too few reviews: {n}, where a full study has 50."),
    ("shortfall", "old-data", "The newest review is from 2023-04-{n}."),
    ("shortfall", "category-broad", "“{name}” is broad. These would give sharper findings: small {name}."),
    ("low_score", "low-sufficiency", "The report scored 3.{n}, under 4."),
    ("failure", "RejectedProseError", "finding-{n}.why: 'A {name} for all' It has a forbidden term: for all"),
    ("failure", "RejectedProseError", "logic.lead: 'Buyers love the {name}' It has subjective filler: love"),
    ("failure", "UnavailableError", "Claude did not answer in {n} s."),
    ("failure", "NoTextColumnError", "{name}.csv has no column of text."),
    ("failure", "wrong-quote", "A quote from r{n} lies outside its text."),
    ("failure", "InsightError", "The task has cost ¥6{n}.20, and nothing is left. Raise INSIGHT_BUDGET."),
]


def case(owner, reason, source="failure", code="KeyError", *, days_ago=0, task=None, **fields):
    if not task:
        (task := unsaved(owner, fields.pop("title", "kettle"), pins=fields.pop("pins", {}), state="delivered")).save()
    created = timezone.now() - timedelta(days=days_ago)
    return BadCase.objects.create(
        task=task,
        trace_id=task.trace_id,
        step="writing",
        source=source,
        code=code,
        reason=reason,
        created=created,
        **fields,
    )


def busy_weeks(owner, weeks, a_week=300, **fields):
    """A fifth of the cases are people's words."""
    chance, remarks = random.Random(0), [text for texts in (TUNING | UNSEEN).values() for text in texts]
    for _ in range(weeks * a_week):
        name = chance.choice(CATEGORIES)
        source, code, reason = chance.choice(FAILURES)
        if chance.random() < 0.2:
            source, code, reason = "feedback", "feedback", chance.choice(remarks)
        reason = reason.format(n=chance.randint(10, 28), name=name)
        case(owner, reason, source, code, days_ago=chance.uniform(0, 7 * weeks), title=name, **fields)
