"""Everything that a selection can ask of a record, as `family:value` tags.

| Tag | The record |
|---|---|
| `kind:review`, `platform:x`, `product:B0…`, `thread:…`, `country:US`, `stars:4`, `id:…` | has that value |
| `year:2026`, `quarter:2026 Q1`, `month:01` | is from that period |
| `is:rated`, `is:dated`, `is:verified`, `is:vine`, `is:transcript` | is so |
| `spot:labelled`, `spot:skipped`, `spot:taught` | had that part in a spot check (marked by the corpus) |
| `positive:Noise`, `negative:Noise`, `opinion:Noise` | praises that aspect, complains of it, or does either |
| `leans:negative/Noise` | complains of that aspect more often than it praises it |
| `place:travel`, `has:place` | has that facet, or any of its kind |
| `issue:Noise/rattles/`, `issue:Noise/rattles/fan` | names that failure, and part, in a complaint about that aspect |
| `fault:rattles` | names that failure in any complaint |
| `word:ionic` | holds that word or phrase, singular or plural (resolved by the corpus) |
| `says:negative:Noise/high pitched` | has that phrase in a passage with that tag (resolved by the corpus) |
"""

from collections import defaultdict
from collections.abc import Iterator

from tools.records import Evidence, Facet, Mention, Passage

HAZARD = "hazard-"  # before a safety incident that stands as a failure
FAULTS = ("failure", "safety", "hint")  # the kinds of facet that can name a complaint
Tagging = tuple[str, Passage | None]


def issue_tag(aspect: str, failure: str, part: str = "") -> str:
    return f"issue:{aspect}/{failure}/{part}"


def says_tag(within: str, phrase: str) -> str:
    return f"says:{within}/{phrase}"


def value_of(tag: str) -> str:
    return tag.partition(":")[2]


def family_of(tag: str) -> str:
    return tag.partition(":")[0]


def tags_of(record: Evidence) -> Iterator[Tagging]:
    """Each tag, with the passage that earned it where there is one."""
    yield from ((tag, None) for tag in _field_tags(record))
    for mention in record.mentions:
        yield from _mention_tags(mention, record.facets)
    yield from ((tag, None) for tag in _leanings(record))
    for facet in record.facets:
        yield f"{facet.kind}:{facet.value}", facet
        yield f"has:{facet.kind}", facet


def _field_tags(record: Evidence) -> Iterator[str]:
    values = {
        "kind": record.kind,
        "platform": record.platform or "unknown",
        "product": record.product if record.kind == "review" else None,
        "thread": record.thread_id if record.kind == "post" else None,
        "country": record.country,
        "stars": record.rating and int(record.rating + 0.5),
    }
    if day := record.date:
        values |= {"year": day.year, "quarter": f"{day.year} Q{(day.month + 2) // 3}", "month": f"{day.month:02}"}
    yield from (f"{family}:{value}" for family, value in values.items() if value)
    states = {
        "rated": record.rating,
        "dated": record.date,
        "verified": record.verified,
        "vine": record.vine,
        "transcript": record.form == "transcript",
    }
    yield from (f"is:{state}" for state, holds in states.items() if holds)


def _leanings(record: Evidence) -> Iterator[str]:
    """A long review or a transcript has some praise and some complaint for nearly everything."""
    balance: dict[str, int] = defaultdict(int)
    for mention in record.mentions:
        balance[mention.aspect] += (mention.polarity == "positive") - (mention.polarity == "negative")
    yield from (f"leans:{'positive' if net > 0 else 'negative'}/{aspect}" for aspect, net in balance.items() if net)


def _mention_tags(mention: Mention, facets: list[Facet]) -> Iterator[Tagging]:
    if mention.polarity == "neutral":
        return
    yield f"{mention.polarity}:{mention.aspect}", mention
    yield f"opinion:{mention.aspect}", mention
    yield f"has:{mention.polarity}", mention
    if mention.polarity == "negative":
        inside = [facet for facet in facets if facet.kind in (*FAULTS, "part") and facet.overlaps(mention)]
        parts = [facet for facet in inside if facet.kind == "part"]
        for failure in (facet for facet in inside if facet.kind in FAULTS):
            name = HAZARD + failure.value if failure.kind == "safety" else failure.value
            # The clause is what gets quoted, and the failure knows how long the product had lasted.
            clause = failure.model_copy(update={"start": mention.start, "end": mention.end})
            yield f"fault:{name}", clause
            yield issue_tag(mention.aspect, name), clause
            if parts and failure.kind != "safety":
                nearest = min(parts, key=lambda part: abs(part.start - failure.start))
                yield issue_tag(mention.aspect, name, nearest.value), clause
