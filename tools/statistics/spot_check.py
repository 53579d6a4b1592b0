"""Shares corrected by a person's labels on a random part of the records.

The estimate is prediction-powered: the labelled mean, plus λ times what the engine finds more in all records than in
the labelled ones. As the engine says yes or no, the power-tuned λ is the rate of true hits among its hits less that
among the rest, and the estimate is the mix of those two rates. Each rate has Wilson's interval, which stays honest with
no hit at all, where the usual normal interval has no width.
"""

import math
from dataclasses import dataclass

from scipy.special import betaincinv

from tools.statistics.averages import average, slack_of, wilson
from tools.statistics.sample import Bools, Estimate, Floats, Sample, dot

Z_SQUARED = 1.96**2
FEW = 2


@dataclass(frozen=True, eq=False)
class SpotCheck:
    """One row a record. Every record had the same chance of being labelled, whatever its weight."""

    coded: Bools  # the engine's hits
    labelled: Bools  # which records a person labelled
    truth: Bools  # that person's hits; read only where labelled
    sample: Sample

    def __getitem__(self, rows: Bools) -> "SpotCheck":
        """`rows` must not depend on the person's labels."""
        return SpotCheck(self.coded[rows], self.labelled[rows], self.truth[rows], self.sample[rows])


def checked_share(check: SpotCheck) -> Estimate:
    """The category's share, as in `share`: the error of the labels, and that of having only these products."""
    found, weights = share_in_hand(check), check.sample.weights
    if not weights.any():
        return found
    drawn = wilson(found.value, slack_of(average(check.coded, weights, check.sample)))
    return _joined(found.value, (1, found), (1, drawn))


def share_in_hand(check: SpotCheck) -> Estimate:
    """The share that the person would find by labelling all of these records."""
    weights = check.sample.weights
    if not weights.any():
        return Estimate(0.0, 0.0, 1.0)
    part = float(weights[check.coded].sum() / weights.sum())
    hits, rest = _true_rate(check[check.coded], 1.0), _true_rate(check[~check.coded], 0.0)
    return _joined(part * hits.value + (1 - part) * rest.value, (part, hits), (1 - part, rest))


def _true_rate(check: SpotCheck, otherwise: float) -> Estimate:
    """With no label among these records, the engine is taken at its word, and the interval is all there is."""
    rows = check.labelled
    unlabelled = 1 - rows.sum() / max(len(rows), 1)
    return _rate(check.truth[rows], check.sample.weights[rows], unlabelled) or Estimate(otherwise, 0.0, 1.0)


def _rate(hits: Bools, weights: Floats, unlabelled: float) -> Estimate | None:
    if not (total := float(weights.sum())):
        return None
    value = min(float(weights[hits].sum()) / total, 1)
    if not unlabelled:
        return Estimate(value, value, value)
    size = total**2 / dot(weights, weights) / unlabelled
    found = wilson(value, Z_SQUARED / size)
    low = _exact_low(value, size) if 0 < hits.sum() <= FEW else found.low
    high = 1 - _exact_low(1 - value, size) if 0 < (~hits).sum() <= FEW else found.high
    return Estimate(value, low, high)


def _exact_low(value: float, size: float) -> float:
    """Clopper and Pearson's bound. Wilson's makes too much of one or two hits."""
    return float(betaincinv(value * size, (1 - value) * size + 1, 0.025)) if value else 0.0


def _joined(value: float, *parts: tuple[float, Estimate]) -> Estimate:
    """Independent errors add in squares, each side by itself (Zou and Donner's MOVER)."""
    below = math.hypot(*(scale * (part.value - part.low) for scale, part in parts))
    above = math.hypot(*(scale * (part.high - part.value) for scale, part in parts))
    return Estimate(value, max(value - below, 0.0), min(value + above, 1.0))
