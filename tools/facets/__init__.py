"""What a text says beside its opinions: who uses the product, where and why, what fails, what is wished for."""

from tools.facets.extraction import find_facets
from tools.facets.labels import Narrative, Theme, is_breakdown, label, narrative, theme, values

__all__ = ["Narrative", "Theme", "find_facets", "is_breakdown", "label", "narrative", "theme", "values"]
