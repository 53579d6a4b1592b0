"""S4: aspect sentiment and facets. Reviews come first; posts are coded with their codebook once both are in."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from agents.aspects import as_people_named, revise_aspects
from agents.collection import Coded, CodedPosts, CodedReviews, Posts, Reviews, collector, search_name
from agents.context import Context
from agents.llm import ModelError
from agents.plan import Plan
from agents.runner import Agent
from agents.teaching import teach
from tools.analysis import Codebook
from tools.analysis.fitting import sampled
from tools.consumer_insight import Request, consumer_insight
from tools.facets import find_facets
from tools.records import Evidence, Kind, Mention, Record
from tools.report.sentences import say
from tools.tallies import Removal

C = TypeVar("C", bound=Coded)
LARGE_RECORDS, CHUNK_RECORDS = 20_000, 3_000


def code_reviews(context: Context) -> CodedReviews:
    gathered = collector(context).records(context.read(Reviews).records, "review")
    reviews, removals = selected(context, gathered)
    return CodedReviews(**_code_first(context, reviews, None, len(gathered)), removals=removals)


def code_posts(context: Context) -> CodedPosts:
    posts = collector(context).records(context.read(Posts).records, "post")
    return CodedPosts(**_code_first(context, posts, context.read(CodedReviews).codebook, len(posts)))


def selected(context: Context, reviews: Sequence[Record]) -> tuple[list[Record], list[Removal]]:
    plan = context.read(Plan)
    plan.left_out_countries += context.read(Reviews).left_out_countries
    return plan.select(reviews)


def improve_reviews(context: Context, drafted: CodedReviews) -> CodedReviews:
    return _taught(context, drafted, "review")


def improve_posts(context: Context, drafted: CodedPosts) -> CodedPosts:
    """The reviews' codebook, where there is one, was taught already."""
    return drafted if context.read(CodedReviews).codebook else _taught(context, drafted, "post")


def _taught(context: Context, drafted: C, kind: Kind) -> C:
    if not (codebook := drafted.codebook):
        return drafted
    records, teaching = collector(context).records(drafted.records, kind), None
    try:
        context.models.require_provider()
        codebook = revise_aspects(context.models, codebook, records, drafted.by_aspect)
        codebook = as_people_named(codebook, records, context.pack.labels.guidance.revisions)
    except ModelError as error:
        context.fell_back(say("the names of the aspects"), error)
    try:
        context.models.require_provider()
        codebook, teaching = teach(context, codebook, records)
    except ModelError as error:
        context.fell_back(say("the labelling of opinions"), error)
    if codebook is drafted.codebook:
        return drafted
    return drafted.model_copy(update=code(context, records, codebook) | {"teaching": teaching})


def _code_first(context: Context, records: list[Record], codebook: Codebook | None, gathered: int) -> dict[str, Any]:
    """Of many records, only those that the codebook learns from, whose vectors this process will hold."""
    if len(records) <= LARGE_RECORDS:
        return code(context, records, codebook)
    first = records[:CHUNK_RECORDS] if codebook else sampled(records)
    return code(context, first, codebook) | {"left": gathered - len(first)}


def code(context: Context, records: Sequence[Record], codebook: Codebook | None) -> dict[str, Any]:
    workspace = collector(context)
    found: list[list[Mention]] = []
    if records:
        request = Request(category=search_name(context.pack.brief))
        given = {"records": records, "codebook": codebook, "guidance": context.pack.labels.guidance}
        coding = context.call(consumer_insight, request, **given, progress=workspace.progress)
        codebook, found = coding.codebook, coding.mentions
    evidence = [
        Evidence(**vars(record), mentions=mentions, facets=find_facets(record))
        for record, mentions in zip(records, found, strict=True)
    ]
    return {
        "records": workspace.store(evidence),
        "codebook": codebook,
        "count": len(records),
        "with_mentions": sum(map(bool, found)),
        "by_aspect": Counter(mention.aspect for mentions in found for mention in mentions),
        "by_polarity": Counter(mention.polarity for mentions in found for mention in mentions),
        "newest": max((record.date for record in records if record.date), default=None),
    }


PROMPTS, PART = ("aspects", "lessons"), say("the labelling of opinions")
REVIEW_CODING = Agent("S4", (Reviews, Plan), CodedReviews, code_reviews, improve_reviews, PROMPTS, PART)
POST_CODING = Agent("S4", (Posts, CodedReviews), CodedPosts, code_posts, improve_posts, PROMPTS, PART)
