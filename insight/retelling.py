"""Errors and definitions are stored as finished English. A Chinese page finds their messages in the catalogue again."""

import re
from functools import cache

from babel.messages.mofile import read_mo
from django.utils.translation import gettext

from insight.language import page_language
from tools.language import CATALOGUES, LOCALES

SLOT = re.compile(r"\{(\w+)\}")
SENTENCE_END = re.compile(r"(?<=\.) ")
COUNTED = re.compile(r"(?P<reason>[^.]+): (?P<count>[\d,]+)\.")
FEWEST_LETTERS = 8  # a message such as "{one} and {other}" would fit any sentence
MOST_SENTENCES = 3  # in one message
LONGEST = 1500  # characters; what is longer quotes a service or a model


def retold(english: str) -> str:
    """A sentence that no message fits stays as it is."""
    if page_language() == "en" or len(english) > LONGEST:
        return english
    sentences, told = SENTENCE_END.split(english), ""
    while sentences:
        count, text = _opening(sentences)
        told, sentences = told + text, sentences[count:]
    return told.removesuffix(" ")


def _opening(sentences: list[str]) -> tuple[int, str]:
    for count in range(min(len(sentences), MOST_SENTENCES), 0, -1):
        if text := _translated(" ".join(sentences[:count])):
            return count, text
    return 1, f"{sentences[0]} "


def _translated(english: str) -> str | None:
    if english and (whole := gettext(english)) != english:
        return whole
    for message, parts in _messages():
        if slots := _slots(english, parts):
            return gettext(message).format_map({name: retold(text) for name, text in slots.items()})
    if counted := COUNTED.fullmatch(english):
        return gettext("{reason}: {count}.").format(reason=retold(counted["reason"]), count=counted["count"])
    return None


def _slots(english: str, parts: list[str]) -> dict[str, str] | None:
    """`parts` alternate between a message's own words and its slots' names. Only a closing slot may span sentences."""
    if not (english.startswith(parts[0]) and english.endswith(parts[-1])):
        return None
    rest, slots = english[len(parts[0]) : len(english) - len(parts[-1])], {}
    for name, words in zip(parts[1:-2:2], parts[2:-1:2], strict=True):
        slots[name], found, rest = rest.partition(words)
        if not found or ". " in slots[name]:
            return None
    return None if parts[-1] and ". " in rest else slots | {parts[-2]: rest}


@cache
def _messages() -> list[tuple[str, list[str]]]:
    """Those with slots, the most particular first."""
    with (CATALOGUES / LOCALES["zh"] / "LC_MESSAGES" / "django.mo").open("rb") as file:
        ids = [each.id for each in read_mo(file) if isinstance(each.id, str) and SLOT.search(each.id)]
    usable = [each for each in ids if _letters(each) >= FEWEST_LETTERS and "}{" not in each]
    return [(each, SLOT.split(each)) for each in sorted(usable, key=_letters, reverse=True)]


def _letters(message: str) -> int:
    return sum(map(str.isalpha, SLOT.sub("", message)))
