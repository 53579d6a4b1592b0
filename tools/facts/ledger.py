"""Computes each fact once, from its measure."""

import math

import numpy as np

from tools.facts.basis import POSTS, Basis
from tools.facts.corpus import Mask
from tools.facts.methods import METHODS
from tools.report.facts import Counted, Fact, Measure, Quote
from tools.statistics import Estimate

EXAMPLES = 6
DIGITS = 6  # Beyond these, sums differ from one processor to another.


class Ledger:
    def __init__(self, basis: Basis) -> None:
        self.basis = basis
        self.facts: dict[str, Fact] = {}

    def fact(self, measure: Measure) -> Fact | None:
        """None where the evidence cannot give that number."""
        if (key := measure.id) not in self.facts and (fact := self._compute(measure)):
            self.facts[key] = fact
        return self.facts.get(key)

    def examples(self, measure: Measure) -> list[Quote]:
        """Ids are hashes, so the first few records are a random sample."""
        corpus, selection = self.basis.corpus, measure.of & measure.among
        quotes = []
        for row in np.flatnonzero(corpus.select(selection))[:EXAMPLES]:
            record = corpus.records[row]
            passages = corpus.passages(selection, record)
            field, start, end = (passages[0].field, passages[0].start, passages[0].end) if passages else ("text", 0, 0)
            quotes.append(Quote(evidence_id=record.id, field=field, start=start, end=end))
        return quotes

    def _compute(self, measure: Measure) -> Fact | None:
        rows = self.basis.corpus.select(measure.among)
        if not rows.any() or not (reading := METHODS[measure.method](self.basis, measure)):
            return None
        found = reading.value
        estimate = found if isinstance(found, Estimate) else Estimate(found, math.nan, math.nan)
        if not math.isfinite(estimate.value):
            return None
        bounded = math.isfinite(estimate.low) and math.isfinite(estimate.high)
        return Fact(
            id=measure.id,
            measure=measure,
            unit=reading.unit,
            value=round(estimate.value, DIGITS),
            hits=self.basis.corpus.count(measure.of & measure.among) if reading.hits is None else reading.hits,
            base=int(rows.sum()) if reading.base is None else reading.base,
            counted=reading.counted or self._counted(rows),
            interval=(round(estimate.low, DIGITS), round(estimate.high, DIGITS)) if bounded else None,
            p_value=None if estimate.p_value is None else float(f"{estimate.p_value:.3g}"),
            weighted=reading.uses_weights and bool((self.basis.sample.weights[rows] != 1).any()),
            corrected=reading.uncorrected is not None,
            uncorrected=reading.uncorrected and round(reading.uncorrected, DIGITS),
        )

    def _counted(self, rows: Mask) -> Counted:
        posts = self.basis.corpus.select(POSTS)[rows]
        return "posts" if posts.all() else "texts" if posts.any() else "reviews"
