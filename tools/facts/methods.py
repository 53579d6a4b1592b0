"""The ways to measure a selection. Every number in a report comes from one of these, by name."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tools import statistics
from tools.facts import checking, confidence
from tools.facts.basis import REVIEWS, Basis
from tools.records import Facet
from tools.report.facts import Counted, Measure, Selection, Unit, tagged
from tools.statistics import Estimate


@dataclass(frozen=True)
class Reading:
    """`hits` and `base` default to the records that the measure selects."""

    unit: Unit
    value: Estimate | float
    hits: int | None = None
    base: int | None = None
    counted: Counted | None = None
    uses_weights: bool = True
    uncorrected: float | None = None


Method = Callable[[Basis, Measure], Reading | None]
METHODS: dict[str, Method] = {}


def method(function: Method) -> Method:
    METHODS[function.__name__] = function
    return function


@method
def count(basis: Basis, measure: Measure) -> Reading:
    return Reading("count", basis.corpus.count(measure.of & measure.among), uses_weights=False)


@method
def distinct(basis: Basis, measure: Measure) -> Reading:
    """How many products, threads or platforms the records come from."""
    return Reading(
        "count", len(basis.corpus.counts(measure.arguments[0], measure.of & measure.among)), uses_weights=False
    )


@method
def total(basis: Basis, measure: Measure) -> Reading | None:
    """The sum of `likes` or `views`, over the records that state it."""
    values = [getattr(record, measure.arguments[0]) for record in basis.corpus.matching(measure.among)]
    stated = [value for value in values if value is not None]
    return Reading("count", sum(stated), len(stated), len(stated), uses_weights=False) if stated else None


@method
def share(basis: Basis, measure: Measure) -> Reading:
    rows = basis.corpus.select(measure.among)
    return _checked(basis, measure, statistics.share(basis.corpus.select(measure.of)[rows], basis.sample[rows]))


@method
def product_share(basis: Basis, measure: Measure) -> Reading:
    """One product's share, pulled toward that of all the products in `against`."""
    rows = basis.corpus.select(measure.against or REVIEWS)
    sample, hits = basis.sample[rows], basis.corpus.select(measure.of)[rows]
    shares = statistics.shrink(sample.totals(sample.weights * hits), sample.totals(sample.weights))
    own = float(shares[sample.codes[basis.corpus.select(measure.among)[rows]][0]])
    return _checked(basis, measure, Estimate(own, math.nan, math.nan))


@method
def precision(basis: Basis, measure: Measure) -> Reading | None:
    """Of the engine's opinions with these tags in the spot check's reviews, the share that the person gave too."""
    return _agreed(checking.agreement(basis, measure.of, on_coded=True))


@method
def recall(basis: Basis, measure: Measure) -> Reading | None:
    """Of the person's opinions with these tags, the share that the engine gave too."""
    return _agreed(checking.agreement(basis, measure.of, on_coded=False))


@method
def rating(basis: Basis, measure: Measure) -> Reading:
    rows = basis.corpus.select(measure.among)
    return Reading("rating", statistics.mean(basis.corpus.ratings[rows], basis.sample[rows]))


@method
def months(basis: Basis, measure: Measure) -> Reading | None:
    """The median of the durations that the selected passages state, one for each record."""
    corpus, stated = basis.corpus, {}
    for record in corpus.matching(measure.of & measure.among):
        for passage in corpus.passages(measure.of, record):
            if isinstance(passage, Facet) and passage.months is not None:
                stated[corpus.row_of[record.id]] = passage.months
    if not stated:
        return None
    middle = statistics.median(np.array(list(stated.values())), basis.sample[np.array(list(stated))])
    return Reading("months", middle, len(stated), len(stated))


@method
def penalty(basis: Basis, measure: Measure) -> Reading:
    return Reading("stars", basis.star_effects(measure.among)[measure.arguments[0]].penalty)


@method
def reward(basis: Basis, measure: Measure) -> Reading:
    return Reading("stars", basis.star_effects(measure.among)[measure.arguments[0]].reward)


@method
def stake(basis: Basis, measure: Measure) -> Reading:
    return Reading("stars", basis.star_effects(measure.among)[measure.arguments[0]].stake)


@method
def odds(basis: Basis, measure: Measure) -> Reading:
    return Reading("ratio", _compared(statistics.odds_ratio, basis, measure))


@method
def gap(basis: Basis, measure: Measure) -> Reading:
    return Reading("points", _compared(statistics.difference, basis, measure))


@method
def tone_gap(basis: Basis, measure: Measure) -> Reading:
    """How much more negative one kind of text is than the other about an aspect, each against its own base tone."""
    (aspect, kind), opinions = measure.arguments, basis.opinions
    kept = basis.corpus.select(measure.among)[opinions.records]
    records, aspects = opinions.records[kept], opinions.aspects[kept]
    about, other = aspects == basis.specific.index(aspect), ~basis.corpus.select(tagged(f"kind:{kind}"))[records]
    return Reading("points", statistics.tone_gap(opinions.negative[kept], about, other, basis.sample[records], aspects))


@method
def trend(basis: Basis, measure: Measure) -> Reading | None:
    """The yearly factor in a rate: for each record or, so that shorter reviews cannot pass for progress, `opinions`."""
    rows = basis.corpus.select(measure.among & tagged("is:dated"))
    years = basis.corpus.dates[rows].astype(float) / 365.25
    # A thread lasts days, so posts are compared within their platform and not within their thread.
    levels = np.where(basis.corpus.select(REVIEWS), basis.corpus.clusters, basis.platforms)[rows]
    said = basis.mentions[rows].sum(axis=1) if measure.arguments == ("opinions",) else None
    factor = statistics.trend(basis.corpus.select(measure.of)[rows], years, basis.sample[rows], said, levels)
    return Reading("ratio", factor) if factor else None


@method
def attention(basis: Basis, measure: Measure) -> Reading:
    """The aspect's share of opinions. Each text has one voice to spread over its own, however long it is."""
    rows = basis.corpus.select(measure.among)
    return Reading("share", statistics.mean(_attention(basis, measure)[rows], basis.sample[rows]))


@method
def attention_gap(basis: Basis, measure: Measure) -> Reading:
    return Reading("points", _compared(statistics.difference, basis, measure, _attention(basis, measure)))


@method
def season(basis: Basis, measure: Measure) -> Reading | None:
    """The peak month's volume over an average month's, if `of` selects that month."""
    found = peak(basis, measure.among)
    return Reading("ratio", found.ratio) if found and measure.of == tagged(f"month:{found.month:02}") else None


def peak(basis: Basis, among: Selection) -> statistics.Season | None:
    """A thread counts once, or a single argument would make a season."""
    rows, clusters = basis.corpus.select(among), basis.corpus.clusters
    weights = np.where(basis.corpus.select(REVIEWS), basis.sample.weights, 1 / np.bincount(clusters)[clusters])
    return statistics.seasonality(basis.corpus.dates[rows], statistics.Sample(weights, clusters)[rows])


@method
def steadiness(basis: Basis, measure: Measure) -> Reading:
    held = confidence.steadiness(basis, measure.of, measure.among)
    return Reading(
        "share",
        held,
        round(held * statistics.comparisons.RESAMPLES),
        statistics.comparisons.RESAMPLES,
        "resamples",
        False,
    )


@method
def source_weight(basis: Basis, measure: Measure) -> Reading:
    return Reading("weight", confidence.source_weights(basis)[measure.arguments[0]], uses_weights=False)


@method
def rows(basis: Basis, measure: Measure) -> Reading:
    """Rows that were read, or removed, among all that were read. Further arguments pick sources or filters."""
    read = [source.rows for source in basis.sources]
    counts = read if measure.arguments[0] == "read" else [removal.count for removal in basis.removals]
    value = sum([counts[int(index)] for index in measure.arguments[1:]] or counts)
    return Reading("count", value, value, sum(read), "rows", False)


@method
def price(basis: Basis, measure: Measure) -> Reading | None:
    """The `min`, `median` or `max` price of the products that the records are about."""
    listings = [basis.listings[tag] for tag in basis.corpus.counts("product:", measure.among)]
    prices = [listing.price for listing in listings if listing.price is not None]
    if not prices:
        return None
    return Reading(
        "price", float(getattr(np, measure.arguments[0])(prices)), len(prices), len(prices), "products", False
    )


@method
def brand_share(basis: Basis, measure: Measure) -> Reading:
    sizes, counted = brand_sizes(basis)
    hits = sum(sizes[brand] for brand in measure.arguments)
    return Reading("share", hits / sizes.total(), hits, sizes.total(), counted, False)


def brand_sizes(basis: Basis) -> tuple[Counter[str], Counted]:
    """By units sold where every branded product states them, and by reviews otherwise."""
    reviews = basis.corpus.counts("product:", REVIEWS)
    branded = {tag: listing for tag, listing in sorted(basis.listings.items()) if listing.brand}
    by_sales = all(listing.sales for listing in branded.values())
    sizes: Counter[str] = Counter()
    for tag, listing in branded.items():
        sizes[listing.brand or ""] += (listing.sales or 0) if by_sales else reviews[tag]
    return sizes, "units" if by_sales else "reviews"


def _checked(basis: Basis, measure: Measure, coded: Estimate) -> Reading:
    if checking.is_corrected(basis, measure):
        return Reading("share", checking.corrected(basis, measure, coded), uncorrected=coded.value)
    return Reading("share", coded)


def _agreed(found: checking.Agreement | None) -> Reading | None:
    return Reading("share", found.share, found.agreed, found.opinions, "opinions", False) if found else None


def _attention(basis: Basis, measure: Measure) -> np.ndarray:
    said = basis.mentions.sum(axis=1)
    return np.asarray(basis.mentions[:, basis.specific.index(measure.arguments[0])] / np.where(said, said, np.nan))


def _compared(
    estimate: Callable[..., Estimate], basis: Basis, measure: Measure, values: np.ndarray | None = None
) -> Estimate:
    group = basis.corpus.select(measure.among)
    rows = group | basis.corpus.select(measure.against or Selection())
    values = basis.corpus.select(measure.of) if values is None else values
    return estimate(values[rows], group[rows], basis.sample[rows])
