"""Shares, means and medians, and how two groups differ. Records whose value is NaN are left out."""

import math
from dataclasses import dataclass

import numpy as np

from tools.statistics.jackknife import Error, jackknife
from tools.statistics.sample import Bools, Estimate, Floats, Numbers, Sample, dot

UNKNOWN = Estimate(math.nan, -math.inf, math.inf)
NO_COMPARISON = Estimate(0.0, -math.inf, math.inf, 1.0)
SPARSE_CELL = 10  # So few records say too little about their own variance, and the binomial one is a floor.


@dataclass(frozen=True)
class Average:
    value: float
    error: Error
    size: float  # the number of equally weighted records that would be as precise


def average(values: Numbers, weights: Floats, sample: Sample) -> Average:
    total = weights.sum()
    leverage = weights / total
    value = float((weights * values).sum() / total)
    return Average(value, jackknife(leverage * (values - value), leverage, sample), 1 / dot(leverage, leverage))


def share(hits: Bools, sample: Sample) -> Estimate:
    """Wilson's interval, on the number of independent records that the clusters are worth."""
    if not sample.weights.any():
        return Estimate(0.0, 0.0, 1.0)
    found = average(hits, sample.weights, sample)
    return wilson(found.value, slack_of(found))


def slack_of(share: Average) -> float:
    """The squared critical value over the effective number of records."""
    value, error = share.value, share.error
    return error.critical**2 * error.variance / (value * (1 - value)) if 0 < value < 1 else 1.96**2 / share.size


def wilson(value: float, slack: float) -> Estimate:
    centre = (value + slack / 2) / (1 + slack)
    margin = math.sqrt(slack * value * (1 - value) + slack**2 / 4) / (1 + slack)
    return Estimate(value, min(max(centre - margin, 0.0), value), max(min(centre + margin, 1.0), value))


def mean(values: Numbers, sample: Sample) -> Estimate:
    values, sample = _known(values, sample)
    if len(sample) < 2:
        return Estimate(float(values[0]), -math.inf, math.inf) if len(sample) else UNKNOWN
    found = average(values, sample.weights, sample)
    return found.error.around(found.value)


def median(values: Numbers, sample: Sample) -> Estimate:
    """Woodruff's interval: the values at the ends of the interval for the share below the median."""
    values, sample = _known(values, sample)
    if not len(sample):
        return UNKNOWN
    middle = (_quantile(values, sample, 0.5 - 1e-9) + _quantile(values, sample, 0.5 + 1e-9)) / 2
    sides = (average(side, sample.weights, sample).error.around(0.5) for side in (values < middle, values <= middle))
    margin = max(side.high - 0.5 for side in sides)
    return Estimate(
        middle, _quantile(values, sample, 0.5 - 1e-9 - margin), _quantile(values, sample, 0.5 + 1e-9 + margin)
    )


def difference(values: Numbers, group: Bools, sample: Sample) -> Estimate:
    """The group's mean less that of the rest."""
    group = group[_is_known(values, sample)]
    values, sample = _known(values, sample)
    if group.all() or not group.any():
        return NO_COMPARISON
    inside, outside = (average(values, sample.weights * side, sample) for side in (group, ~group))
    squares = sample.weights**2
    spread = np.average((values - np.average(values, weights=sample.weights)) ** 2, weights=squares)
    null_variance = float(spread) * (1 / inside.size + 1 / outside.size)
    error = inside.error - outside.error
    # A small group with no hits shows no variance, yet its interval must have a width.
    return error.at_least(null_variance / 2).tested(inside.value - outside.value, null_variance)


def pooled_odds_ratio(hits: Bools, group: Bools, sample: Sample) -> Estimate:
    """The odds of a hit in the group over those in the rest. Half a record in each cell keeps it finite."""
    if not (sample.weights[group].any() and sample.weights[~group].any()):
        return Estimate(1.0, 0.0, math.inf, 1.0)
    inside, outside = (average(hits, sample.weights * side, sample) for side in (group, ~group))
    first, second = ((side.value * side.size + 0.5) / (side.size + 1) for side in (inside, outside))
    one, other = first * (1 - first), second * (1 - second)
    error = inside.error * (1 / one) - outside.error * (1 / other)
    if np.bincount(2 * group + hits, minlength=4).min() < SPARSE_CELL:
        error = error.at_least(1 / (one * inside.size) + 1 / (other * outside.size))
    log = error.around(math.log(first / (1 - first) * (1 - second) / second))
    return exponential(Estimate(log.value, log.low, log.high, difference(hits, group, sample).p_value))


def exponential(log: Estimate) -> Estimate:
    value, low, high = (math.exp(min(end, 700)) for end in (log.value, log.low, log.high))
    return Estimate(value, low, high, log.p_value)


def _is_known(values: Numbers, sample: Sample) -> Bools:
    return np.asarray(np.isfinite(values) & (sample.weights > 0))


def _known(values: Numbers, sample: Sample) -> tuple[Numbers, Sample]:
    known = _is_known(values, sample)
    return (values, sample) if known.all() else (values[known], sample[known])


def _quantile(values: Numbers, sample: Sample, level: float) -> float:
    level = min(max(level, 0), 1)
    return float(np.quantile(values.astype(float), level, weights=sample.weights, method="inverted_cdf"))
