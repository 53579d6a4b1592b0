"""Which categories are related. Names decide, since the encoder puts "clothes dryer" nearest to "hair dryer"."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Q

from agents.brief import Brief
from agents.collection import search_name
from tools.keywords.matching import is_unspaced, key, words
from tools.keywords.names import head_of

# Words that make a variety of a product, where "hair" or "clothes" before "dryer" makes another product.
VARIETY = re.compile(
    r"^(?:(?:electric|manual|automatic|smart|digital|wireless|wired|cordless|bluetooth|rechargeable|portable|travel"
    r"|compact|mini|small|large|folding|foldable|professional|premium|budget|waterproof)\s+"
    r"|电动|智能|无线|蓝牙|便携式?|旅行|迷你|家用|折叠)+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Names:
    own: set[str]
    others: set[str]  # broader names, and keywords

    @property
    def related(self) -> Q:
        """For `Name` rows. One side must use the other's own name: two kinds of dryer only share a broader one."""
        return Q(key__in=self.own) | Q(key__in=self.others, own=True)


def names_of(brief: Brief, keywords: Iterable[str]) -> Names:
    own = [name for name in (search_name(brief), brief.category_zh) if name]
    own += [VARIETY.sub("", name) for name in own]
    others = [*keywords, *(broader for name in own for broader in _broader(name))]
    return Names(_keys(own), _keys(others) - _keys(own))


def named_in(hints: Sequence[str]) -> set[str]:
    """The key of every run of words in the hints, any of which may be a category's name."""
    parts = [_parts(hint) for hint in hints]
    return _keys(_joined(p[a:b]) for p in parts for a in range(len(p)) for b in range(a + 1, min(a + 9, len(p) + 1)))


def _broader(name: str) -> list[str]:
    """Such as "hair dryer" and "dryer" for "ionic hair dryer", or "bed" for "bed for dogs"."""
    spaced = words(name)
    parts = _parts(" ".join(spaced[: spaced.index(head_of(name)) + 1])) if spaced else []
    return [ending for start in range(len(parts)) if len(ending := _joined(parts[start:])) > 1]


def _parts(text: str) -> list[str]:
    return [part for word in words(text) for part in (word if is_unspaced(word) else [word])]


def _joined(parts: list[str]) -> str:
    return ("" if all(map(is_unspaced, parts)) else " ").join(parts)


def _keys(names: Iterable[str]) -> set[str]:
    return {key(name) for name in names} - {""}
