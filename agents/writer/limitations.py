"""What this study lacks. Each shortfall is named on the first screen, and none removes any evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from agents.study import EVERYTHING, shown
from agents.writer.draft import Draft
from tools.facts.basis import POSTS, RATED, REVIEWS
from tools.report.facts import Selection, tagged
from tools.report.sentences import Sentence, Slot, say

DOMINANT = 0.5


@dataclass(frozen=True)
class Limitation:
    text: Sentence
    brief: Sentence | None = None  # for the first screen


def limitations(draft: Draft) -> list[Limitation]:
    gaps = [Limitation(gap, say("collection fell short")) for gap in draft.scope.gaps]
    stated = [
        Limitation(say("Stated by the person who let the study go on: {text}", text=text), say("a stated limitation"))
        for text in draft.stated_limitations
    ]
    return [*stated, *_reviews(draft), *_posts(draft), *_dates(draft), *gaps, *_insight(draft), *_always(draft)]


def period(draft: Draft, among: Selection) -> Slot | None:
    dates = draft.corpus.dates[draft.corpus.select(among & tagged("is:dated"))]
    return say("{first} to {last}", first=str(dates.min()), last=str(dates.max())) if len(dates) else None


def is_stale(draft: Draft) -> bool:
    dates = draft.corpus.dates[draft.corpus.select(draft.core & tagged("is:dated"))]
    age = np.timedelta64(round(30.44 * draft.brief.thresholds.recent_months), "D")
    return bool(len(dates)) and bool(dates.max() < np.datetime64(draft.brief.date) - age)


def dominant_product(draft: Draft) -> str | None:
    products = draft.corpus.counts("product:", REVIEWS)
    return next((tag for tag, count in products.items() if count > DOMINANT * sum(products.values())), None)


def _reviews(draft: Draft) -> Iterator[Limitation]:
    if not draft.has_reviews:
        yield Limitation(say("There are no reviews, so nothing here comes from known owners."), say("no reviews"))
        return
    if draft.corpus.count(REVIEWS) < draft.brief.thresholds.reviews:
        text = say("With only {reviews}, every share is rough.", reviews=draft.how_many(REVIEWS))
        yield Limitation(text, say("few reviews"))
    if draft.stratified:
        text = say(
            "The reviews look collected star by star, or capped, and the true star mix is unknown. So shares are given "
            "within bands of stars, and there is no category-wide share, average rating or stars at stake. "
            "Add each product's star mix to get them."
        )
        yield Limitation(text, say("reviews sampled by star"))
    elif not draft.corpus.count(REVIEWS & RATED):
        yield Limitation(say("The reviews have no stars, so complaints are ranked by frequency."), say("no ratings"))
    if not draft.basis.listings:
        text = say("The reviews name no product, so they may all be about one, and products cannot be compared.")
        yield Limitation(text, say("no product named"))
    elif product := dominant_product(draft):
        count = shown(draft.fact("count", tagged(product)), "full")
        text = say(
            "{product} alone has {count}, so it may pass for the category.", product=draft.label(product), count=count
        )
        yield Limitation(text, say("mostly one product"))


def _posts(draft: Draft) -> Iterator[Limitation]:
    if not draft.has_posts:
        text = say("There are no social posts, so the middle circle is empty and no second source checks the reviews.")
        yield Limitation(text, say("no social posts"))
        return
    if draft.corpus.count(POSTS) < draft.brief.thresholds.posts:
        text = say("With only {posts}, the social picture is rough.", posts=draft.how_many(POSTS, EVERYTHING))
        yield Limitation(text, say("few posts"))
    if len(draft.corpus.counts("platform:", POSTS)) < draft.brief.thresholds.platforms:
        platforms = shown(draft.fact("distinct", EVERYTHING, POSTS, "platform:"))
        yield Limitation(say("The posts come from only {count} platforms.", count=platforms), say("few platforms"))


def _dates(draft: Draft) -> Iterator[Limitation]:
    if not (dates := period(draft, draft.core)):
        yield Limitation(say("The texts have no dates, so their age and any trend are unknown."), say("no dates"))
    elif is_stale(draft):
        text = say("The evidence runs from {dates}; products and expectations may have moved since.", dates=dates)
        yield Limitation(text, say("old data"))


def _insight(draft: Draft) -> Iterator[Limitation]:
    if len(draft.chains) < draft.brief.thresholds.aspects:
        yield Limitation(say("Few aspects have enough opinions to report on."), say("few aspects"))
    if len(draft.personas) < draft.brief.thresholds.personas:
        text = say("Too few people say who they are, or where they use it, for a full set of personas.")
        yield Limitation(text, say("few personas"))


def _always(draft: Draft) -> Iterator[Limitation]:
    if draft.basis.spot:
        yield Limitation(say("The spot check takes one person's labels as the truth, and another would differ."))
    yield Limitation(
        say(
            "A local model codes each clause, and some of its codes are wrong. "
            "Click any number to read the texts behind it."
        )
    )
    yield Limitation(say("People who write reviews and posts are not a random sample of buyers."))
