"""Guards against reading too much into many comparisons, small cells and one lucky sample."""

from collections.abc import Callable, Sequence

import numpy as np

from tools.statistics.sample import Floats, Ints, Sample

RESAMPLES = 200
PRIOR_SIZES = (2.0, 500.0)  # The mean counts as between this few and this many records in each cell.


def corrected(p_values: Sequence[float | None] | Floats) -> list[float]:
    """Benjamini and Hochberg's p-values, in the order given. A missing one counts as 1.

    Where nothing is real, they claim anything as seldom as Bonferroni's. Where much is, as with stars, they miss less.
    """
    values = np.nan_to_num(np.array(p_values, dtype=float), nan=1.0)
    # SciPy has this too, but importing scipy.stats would be a sixth of the program's start-up.
    falling = np.argsort(values)[::-1]
    values[falling] = np.minimum.accumulate(values[falling] * (len(values) / np.arange(len(values), 0, -1)))
    return [float(value) for value in values]


def shrink(hits: Ints | Floats, totals: Ints | Floats) -> Floats:
    """Each cell's share, pulled toward the overall share: most where it is small and the cells are alike."""
    total = totals.sum()
    if not total:
        return np.zeros(len(totals))
    overall = hits.sum() / total
    prior = _prior_size(hits[totals > 0], totals[totals > 0], overall)
    return np.asarray((hits + prior * overall) / (totals + prior))


def stability(score: Callable[[Floats], bool], sample: Sample, seed: int) -> float:
    """The share of cluster resamples in which `score`, given the resample's weights, still holds."""
    if not len(sample):
        return 0.0
    units = np.unique(sample.clusters, return_inverse=True)[1]
    if not units.any():
        units = np.arange(len(sample))
    count = units.max() + 1
    random = np.random.default_rng(seed)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    return sum(bool(score(sample.weights * times[units])) for times in draws) / RESAMPLES


def _prior_size(hits: Ints | Floats, totals: Ints | Floats, overall: float) -> float:
    """The beta prior's weight in records, by the method of moments."""
    fewest, most = PRIOR_SIZES
    room = totals.sum() - (totals**2.0).sum() / totals.sum() - (len(totals) - 1)
    if not 0 < overall < 1 or room <= 0:
        return most
    chi_square = ((hits - totals * overall) ** 2 / totals).sum() / (overall * (1 - overall))
    correlation = (chi_square - (len(totals) - 1)) / room
    return max(float(1 / max(correlation, 1 / (most + 1)) - 1), fewest)
