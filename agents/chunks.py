"""S4 on a large study: the texts beyond the first set are coded in chunks, which any worker can take.

A record's mentions depend on the codebook alone, so the result is the same however the texts are cut.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from agents import voc
from agents.collection import Coded, CodedPosts, CodedReviews, Posts, Reviews, collector, union
from agents.context import Context
from agents.plan import Plan
from agents.runner import Agent

C = TypeVar("C", bound=Coded)
CODED: dict[str, type[Coded]] = {"review": CodedReviews, "post": CodedPosts}


class Chunk(Coded):
    """It carries no codebook."""


def chunk_starts(first: Coded) -> range:
    return range(0, first.left, voc.CHUNK_RECORDS)


def chunk_coder(kind: str, start: int) -> Agent[Chunk]:
    needs = (Reviews, Plan, CodedReviews) if kind == "review" else (Posts, CodedPosts)
    return Agent("S4", needs, Chunk, partial(_code_chunk, kind, slice(start, start + voc.CHUNK_RECORDS)))


def chunk_joiner(kind: type[C], chunks: Sequence[Chunk]) -> Agent[C]:
    needs = (Reviews, CodedReviews, CodedPosts)
    return Agent("S4", needs, kind, lambda context: joined(context.read(kind), chunks))


def joined(first: C, chunks: Sequence[Coded]) -> C:
    parts: list[Coded] = [first, *chunks]
    totals = {
        "records": union(part.records for part in parts),
        "left": 0,
        "count": sum(part.count for part in parts),
        "with_mentions": sum(part.with_mentions for part in parts),
        "by_aspect": sum((Counter(part.by_aspect) for part in parts), Counter[str]()),
        "by_polarity": sum((Counter(part.by_polarity) for part in parts), Counter[str]()),
        "newest": max((part.newest for part in parts if part.newest), default=None),
    }
    return first.model_copy(update=totals)


def _code_chunk(kind: str, window: slice, context: Context) -> Chunk:
    first, gathered = context.read(CODED[kind]), context.read(Reviews) if kind == "review" else context.read(Posts)
    records = collector(context).rest(gathered.records, kind, first.records, window)
    if kind == "review":
        records, _counted_with_the_first = voc.selected(context, records)
    return Chunk(**voc.code(context, records, first.codebook) | {"codebook": None})
