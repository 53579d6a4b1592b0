"""What a spot check does to the shares of praise and complaint, and what it shows of the engine."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tools import statistics
from tools.facts.basis import CHECKED, HIGH, LOW, POSTS, REVIEWS, TAUGHT, Basis
from tools.facts.corpus import Mask
from tools.facts.tags import family_of
from tools.report.facts import Measure, Selection, tagged
from tools.statistics import Estimate

OPINIONS = {"positive", "negative", "opinion"}
FEWEST_IN_BAND = 30  # labelled reviews


@dataclass(frozen=True)
class Agreement:
    share: Estimate
    agreed: int
    opinions: int


def is_corrected(basis: Basis, measure: Measure) -> bool:
    """Labels say which reviews praise or complain of an aspect. They say nothing of posts, facets or phrases."""
    of = measure.of
    labelled = len(of.having) == 1 and not of.lacking and {*map(family_of, of.tags)} <= OPINIONS
    return bool(basis.spot and basis.spot.corrects and labelled and not basis.corpus.count(measure.among & POSTS))


def corrected(basis: Basis, measure: Measure, coded: Estimate) -> Estimate:
    """A product, a period or a persona has too few labels of its own, so its odds move as those of the whole do."""
    whole = _whole(basis, measure.among)
    if (basis.corpus.select(whole) == basis.corpus.select(measure.among)).all():
        return _estimated(basis, measure.of, whole, statistics.checked_share)
    was, now = _coded(basis, measure.of, whole), _estimated(basis, measure.of, whole, statistics.share_in_hand)
    ends = ((coded.value, now.value), (coded.low, now.low), (coded.high, now.high))
    return Estimate(*(_moved(share, was, end) for share, end in ends))


def agreement(basis: Basis, of: Selection, *, on_coded: bool) -> Agreement | None:
    """Over pairs of a review and a tag: the engine's (precision) or the person's (recall)."""
    checks = [_check(basis, tagged(tag))[basis.corpus.select(CHECKED)] for tag in sorted(of.tags)]
    coded, truth = np.array([check.coded for check in checks]), np.array([check.truth for check in checks])
    if not (given := coded if on_coded else truth).any():
        return None
    agreed, reviews = (coded & truth)[given], np.nonzero(given)[1]
    # One review's opinions are not independent, so each review is a cluster.
    share = statistics.share(agreed, statistics.Sample(np.ones(len(reviews)), reviews))
    return Agreement(share, int(agreed.sum()), len(reviews))


def _whole(basis: Basis, among: Selection) -> Selection:
    """The engine errs differently in low and in high ratings, so a band with enough labels is corrected by itself."""
    bands = [REVIEWS & band for band in (LOW, HIGH) if band.having[0] in among.having]
    return next((band for band in bands if basis.corpus.count(band & CHECKED) >= FEWEST_IN_BAND), REVIEWS)


def _estimated(
    basis: Basis, of: Selection, among: Selection, estimate: Callable[[statistics.SpotCheck], Estimate]
) -> Estimate:
    """Reviews that taught the engine could not be drawn, so they count as coded, and the margins are the rest's."""
    select, drawable = basis.corpus.select, among.without(*TAUGHT.tags)
    found = estimate(check := _check(basis, of)[select(drawable)])
    # A sample that holds no case shows that it is rare, not that nobody says it: take the middle of what it allows.
    value = found.value or min(_coded(basis, of, drawable), statistics.share_in_hand(check).high / 2)
    part = float(basis.sample.weights[select(drawable)].sum() / basis.sample.weights[select(among)].sum())
    shift = (1 - part) * (_coded(basis, of, among & TAUGHT) - value)
    return Estimate(*(min(max(end + shift, 0.0), 1.0) for end in (value, found.low, found.high)))


def _check(basis: Basis, of: Selection) -> statistics.SpotCheck:
    return statistics.SpotCheck(basis.corpus.select(of), basis.corpus.select(CHECKED), _truth(basis, of), basis.sample)


def _coded(basis: Basis, of: Selection, among: Selection) -> float:
    rows = basis.corpus.select(among)
    return statistics.share(basis.corpus.select(of)[rows], basis.sample[rows]).value


def _truth(basis: Basis, of: Selection) -> Mask:
    assert basis.spot
    wanted, truth = of.tags, np.zeros(len(basis.corpus.records), dtype=bool)
    for key, tags in basis.spot.opinions.items():
        either = [f"opinion:{tag.partition(':')[2]}" for tag in tags]
        truth[basis.corpus.row_of[key]] = not wanted.isdisjoint([*tags, *either])
    return truth


def _moved(share: float, was: float, now: float) -> float:
    hit, miss = share * now * (1 - was), (1 - share) * was * (1 - now)
    return hit / (hit + miss) if hit + miss else now
