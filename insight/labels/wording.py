"""Aspects and opinions as a page shows them."""

import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from insight.language import page_language
from tools.facts.tags import family_of, value_of
from tools.records import Aspect

SIDES = {"positive": _("praise"), "negative": _("complaint"), "neutral": _("neutral")}
KEYS = string.ascii_lowercase + string.digits


@dataclass(frozen=True)
class Choice:
    aspect: Aspect
    name: str
    key: str


def name_of(aspect: Aspect) -> str:
    return aspect.name_zh if page_language() == "zh" else aspect.name


def opinions(tags: Iterable[str], aspects: Iterable[Aspect]) -> list[dict[str, object]]:
    names = {aspect.name: name_of(aspect) for aspect in aspects}
    return [
        {"tag": tag, "side": family_of(tag), "verdict": SIDES[family_of(tag)], "name": names.get(name, name)}
        for tag in tags
        for name in [value_of(tag)]
    ]


def choices(aspects: Sequence[Aspect]) -> list[Choice]:
    """The product's own first. Each has an initial of its English name for a key, where one is free."""
    ordered, keys = sorted(aspects, key=lambda aspect: (aspect.scope != "product", aspect.name)), dict[str, str]()
    for candidates in (_initial, _initials, lambda name: name + KEYS):
        for aspect in (aspect for aspect in ordered if aspect.name not in keys):
            if free := [key for key in candidates(aspect.name.lower()) if key in KEYS and key not in keys.values()]:
                keys[aspect.name] = free[0]
    return [Choice(aspect, name_of(aspect), keys.get(aspect.name, "")) for aspect in ordered]


def _initial(name: str) -> str:
    return name[:1]


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word not in ("and", "of", "the", "with"))
