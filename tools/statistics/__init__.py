"""Estimates whose intervals allow for products and threads differing from one another.

See docs/reference/statistics.md.
"""

from tools.statistics.averages import difference, mean, median, share
from tools.statistics.comparisons import corrected, shrink, stability
from tools.statistics.odds import odds_ratio
from tools.statistics.sample import Estimate, Sample
from tools.statistics.spot_check import SpotCheck, checked_share, share_in_hand
from tools.statistics.stars import KanoClass, StarEffect, kano, star_effects
from tools.statistics.stratification import looks_stratified, star_weights
from tools.statistics.timing import Season, seasonality, trend
from tools.statistics.tone import tone_gap

__all__ = [
    "Estimate",
    "KanoClass",
    "Sample",
    "Season",
    "SpotCheck",
    "StarEffect",
    "checked_share",
    "corrected",
    "difference",
    "kano",
    "looks_stratified",
    "mean",
    "median",
    "odds_ratio",
    "seasonality",
    "share",
    "share_in_hand",
    "shrink",
    "stability",
    "star_effects",
    "star_weights",
    "tone_gap",
    "trend",
]
