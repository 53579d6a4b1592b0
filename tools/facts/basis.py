"""What every method measures from: the corpus, the facts about its products, and each record's weight."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from tools import statistics
from tools.facts.corpus import Corpus, Mask, Rows
from tools.records import Aspect, Product
from tools.report.facts import Selection, tagged
from tools.report.spot_labels import SpotLabels
from tools.statistics.stratification import TELLING_SHARE
from tools.tallies import Removal, Source

REVIEWS, POSTS, RATED = tagged("kind:review"), tagged("kind:post"), tagged("is:rated")
LOW, MIDDLING, HIGH = tagged("stars:1", "stars:2"), tagged("stars:3"), tagged("stars:4", "stars:5")
CHECKED, SKIPPED, TAUGHT = tagged("spot:labelled"), tagged("spot:skipped"), tagged("spot:taught")
MIX_KNOWN_FOR = 0.9  # of rated reviews; below this, weights cannot undo sampling by star


@dataclass(frozen=True)
class Opinions:
    """One row for each record and aspect on which the record takes a side."""

    records: Rows
    aspects: Rows
    negative: Mask


@dataclass(eq=False)
class Basis:
    corpus: Corpus
    aspects: Sequence[Aspect]
    products: Sequence[Product] = ()
    sources: Sequence[Source] = ()
    removals: Sequence[Removal] = ()
    spot: SpotLabels | None = None
    _effects: dict[Selection, dict[str, statistics.StarEffect]] = field(default_factory=dict)

    def with_spot_check(self, labels: SpotLabels | None) -> "Basis":
        return replace(self, corpus=self.corpus.with_spot_check(labels), spot=labels) if labels else self

    @cached_property
    def listings(self) -> dict[str, Product]:
        """The facts about each reviewed product, by its tag."""
        known = {name: product for product in self.products for name in (product.title, product.parent_id) if name}
        known |= {product.id: product for product in self.products}
        listings: dict[str, Product] = {}
        for record in self.corpus.matching(REVIEWS):
            if record.product:
                tag = f"product:{record.product}"
                given = known.get(record.product_id or "") or known.get(record.product) or Product(id=record.product)
                if tag not in listings or _rank(given) > _rank(listings[tag]):
                    listings[tag] = given.model_copy(update={"title": given.title or record.product_title})
        return listings

    @cached_property
    def sample(self) -> statistics.Sample:
        clusters = self.corpus.clusters
        return statistics.Sample(statistics.star_weights(self._review_ratings, clusters, self._mixes), clusters)

    @cached_property
    def sampling(self) -> Literal["natural", "weighted", "stratified"]:
        rated = np.isfinite(self._review_ratings)
        unknown = rated & ~np.isin(self.corpus.clusters, list(self._mixes))
        rows = [source.rows for source in self.sources if source.kind == "review"]
        signs = [
            sum(source.rows for source in self.sources if source.by_star) > TELLING_SHARE * sum(rows),
            *(statistics.looks_stratified(self._review_ratings[r], self.corpus.clusters[r]) for r in (rated, unknown)),
        ]
        if unknown.sum() > (1 - MIX_KNOWN_FOR) * rated.sum() and any(signs):
            return "stratified"
        return "weighted" if self._mixes else "natural"

    @cached_property
    def platforms(self) -> Rows:
        """Each record's platform, numbered after the clusters."""
        names = [record.platform or "" for record in self.corpus.records]
        return np.asarray(np.unique(names, return_inverse=True)[1] + self.corpus.clusters.max() + 1)

    @cached_property
    def specific(self) -> list[str]:
        """General verdicts only restate the rating, so no model of ratings or of tone includes them."""
        return sorted(aspect.name for aspect in self.aspects if aspect.scope != "general")

    @cached_property
    def opinions(self) -> Opinions:
        marks = np.stack([self._marks("leans:negative/"), self._marks("leans:positive/")])
        side, records, aspects = np.nonzero(marks)
        return Opinions(records, aspects, side == 0)

    @cached_property
    def mentions(self) -> np.ndarray:
        """How many opinions each record gives on each specific aspect."""
        columns = {name: column for column, name in enumerate(self.specific)}
        counts = np.zeros((len(self.corpus.records), len(columns)), dtype=np.int32)
        for row, record in enumerate(self.corpus.records):
            for mention in record.mentions:
                if mention.polarity != "neutral" and mention.aspect in columns:
                    counts[row, columns[mention.aspect]] += 1
        return counts

    def star_effects(self, among: Selection) -> dict[str, statistics.StarEffect]:
        if among not in self._effects:
            rows = self.corpus.select(among)
            marks = self._marks("negative:")[rows], self._marks("positive:")[rows]
            effects = statistics.star_effects(self.corpus.ratings[rows], *marks, self.sample[rows])
            self._effects[among] = dict(zip(self.specific, effects, strict=True))
        return self._effects[among]

    def _marks(self, prefix: str) -> Mask:
        marks = np.zeros((len(self.corpus.records), len(self.specific)), dtype=bool)
        for column, name in enumerate(self.specific):
            marks[:, column] = self.corpus.select(tagged(prefix + name))
        return marks

    @cached_property
    def _review_ratings(self) -> np.ndarray:
        return np.where(self.corpus.select(REVIEWS), self.corpus.ratings, np.nan)

    @cached_property
    def _mixes(self) -> dict[int, tuple[float, ...]]:
        numbers = dict(zip(self.corpus.cluster_names, self.corpus.clusters.tolist(), strict=True))
        mixes = {numbers[tag]: product.star_mix for tag, product in self.listings.items() if product.star_mix}
        # An export of one product's reviews often names no product.
        if not self.listings and len(self.products) == 1 and self.products[0].star_mix and "product:" in numbers:
            return {numbers["product:"]: self.products[0].star_mix}
        return dict(mixes)


def _rank(product: Product) -> tuple[bool, ...]:
    """Which variant speaks for its parent."""
    return product.ours, product.star_mix is not None, product.price is not None
