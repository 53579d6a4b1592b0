"""Which of a study's topics, products and groups a question names, and what else it speaks of."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache

from agents.desk.dossier import SIGNS, Dossier
from agents.desk.words import heard, patterns, table
from tools import facets
from tools.analysis.library import entries
from tools.facts.tags import family_of, value_of
from tools.keywords.matching import WORD, is_unspaced, singular

CATEGORY, KNOWN = "§", "¤"  # stand for the category's name and for a subject, while the other words are read
ASIN = re.compile(r"(?<![a-z\d])b0[a-z\d]{8}(?![a-z\d])")
YEAR = re.compile(r"(?<![a-z\d])(?:19|20)\d\d(?![a-z\d])")
SPAN_WORDS = {"since": ("since {}", "{}年以来", "{}年起"), "after": ("after {}", "{}年以后", "{}年之后")}
SPAN_WORDS |= {"before": ("before {}", "{}年以前", "{}年之前")}
PIECES = re.compile(r" (?:and|or|&) |, |[与和或、]")
ARTICLE = re.compile(r"^(?:an?|the) ")
# Where two phrases are equally long, the lower rank wins.
GROUP, NAME, CUE, DETAIL = range(4)


@dataclass
class Subjects:
    rest: str  # the question, with a mark in place of each
    topics: list[str] = field(default_factory=list)  # the surest first
    groups: list[str] = field(default_factory=list)  # in the question's order


def subjects_in(text: str, dossier: Dossier, ignoring: Collection[str] = ()) -> Subjects:
    """The longest phrases first, so that "noise cancelling" is not also "noise"."""
    found: list[tuple[int, int, str]] = []
    phrases = [each for each in _phrases(text, dossier) if each[0].strip("*") and each[0].strip("*")[:2] in text]
    phrases = [each for each in phrases if each[2] not in ignoring]
    for phrase, rank, key in sorted(phrases, key=lambda each: (-len(each[0].strip("*")), each[1])):
        for match in _pattern(phrase).finditer(text):
            found.append((rank, match.start(), key))
            text = text[: match.start()] + (KNOWN if key else CATEGORY) * len(match[0]) + text[match.end() :]
    return Subjects(
        rest=re.sub(f"([{CATEGORY}{KNOWN}])[{CATEGORY}{KNOWN}]*", r"\1", text),
        topics=list(dict.fromkeys(key for rank, _, key in sorted(found) if key and rank != GROUP)),
        groups=list(dict.fromkeys(key for rank, _, key in sorted(found) if key and rank == GROUP)),
    )


def unknown_words(text: str) -> list[str]:
    """Runs of words that are neither a subject, nor a sign of what is asked, nor common to any question."""
    signs = [hint for name, hint in patterns("hints").items() if name not in ("products", "groups", "manual")]
    spans = [found.span() for hint in (*signs, patterns("screen")["safety"]) for found in hint.finditer(text)]
    text = "".join("," if any(start <= at < end for start, end in spans) else c for at, c in enumerate(text))
    text = WORD.sub(lambda word: "," if word[0] in _plain() or word[0].isdigit() else word[0], text)
    runs = (run.strip(" '-") for run in re.split(r"[^\w' -]", _plain_chinese().sub(",", text)))
    return [run for run in runs if len(run) > (1 if is_unspaced(run) else 2)]


def without(group: str, text: str) -> str:
    for name in table("names")[group].split(", "):
        text = _pattern(name).sub(KNOWN, text)
    return text


def _phrases(text: str, dossier: Dossier) -> Iterator[tuple[str, int, str]]:
    brief, draft = dossier.draft.brief, dossier.draft
    for name in filter(None, (brief.category, brief.category_zh, *draft.scope.keywords[:1])):
        yield from ((each, GROUP, "") for each in (heard(name), *heard(name).split()[-1:]))
    yield from ((phrase, GROUP, "") for phrase in table("plain")["misleading"].split())
    yield from _groups(text, dossier)
    for name in dossier.aspects:
        yield from _aspect(dossier, name)
    for tag in dossier.tags("part", "failure"):
        yield from ((phrase, DETAIL, tag) for phrase in _labels(tag))
    for failure, names in table("failures").items():
        yield from ((name, DETAIL, f"failure:{failure}") for name in names.split(", "))


def _groups(text: str, dossier: Dossier) -> Iterator[tuple[str, int, str]]:
    for key, names in table("names").items():
        yield from ((name, GROUP, key) for name in names.split(", "))
    for family in SIGNS:
        # Those who ask about parents mean people with children, and not gifts for one's own.
        tags = (f"{family}:{value}" for value in facets.values(family) if value != "parents")
        yield from ((phrase, GROUP, tag) for tag in tags for phrase in _labels(tag))
    yield from ((asin, GROUP, f"product:{asin.upper()}") for asin in ASIN.findall(text))
    yield from ((heard(name), GROUP, f"product:{name}") for name in dossier.product_ids if len(name) > 4)
    yield from ((name, GROUP, f"brand:{name}") for name in dossier.brands if name not in _plain() and len(name) > 2)
    yield from ((year, GROUP, f"year:{year}") for year in YEAR.findall(text))
    for span, forms in SPAN_WORDS.items():
        yield from ((form.format(year), GROUP, f"{span}:{year}") for form in forms for year in YEAR.findall(text))
    for name in {"reddit", "youtube", "tiktok", "instagram", *map(value_of, dossier.tags("platform"))} - {"amazon"}:
        yield name, GROUP, f"platform:{name}"
    yield "twitter", GROUP, "platform:x"
    for tag in countries if len(countries := dossier.tags("country")) > 1 else ():
        yield from ((heard(name), GROUP, tag) for _, name in dossier.draft.label(tag))


def _aspect(dossier: Dossier, name: str) -> Iterator[tuple[str, int, str]]:
    """A verdict's cues, such as "overall" or "works", are in any question."""
    draft, key = dossier.draft, f"aspect:{name}"
    aspect = draft.aspects[name]
    for whole in map(heard, (name, aspect.name_zh)):
        yield from ((phrase, NAME, key) for phrase in (whole, *PIECES.split(whole)) if len(phrase) > 1)
    if aspect.scope != "general" and name not in draft.too_general:
        cues = (cue for entry in entries() if name in dossier.heirs[entry.name] for cue in entry.cues)
        yield from ((heard(cue), CUE, key) for cue in cues if cue not in _plain())
    yield from ((word, CUE, key) for word in table("aspects").get(name, "").split(", "))


@cache
def _labels(tag: str) -> list[str]:
    label = facets.label(family_of(tag), value_of(tag))
    pieces = [ARTICLE.sub("", piece) for name in (label.en, label.zh) for piece in PIECES.split(heard(name))]
    pieces += [piece.removesuffix("ing") + "er" for piece in pieces if piece.endswith("ing")]  # hiking, hiker
    return [piece for piece in pieces if len(piece) > 1 and piece not in _plain()]


@lru_cache(maxsize=4096)
def _pattern(phrase: str) -> re.Pattern[str]:
    """`*` ends a stem, as in the coder's cues."""
    if is_unspaced(phrase):
        return re.compile(re.escape(phrase.strip("*")))
    *first, last = re.split(r"[ -]", phrase)
    ending = (
        re.escape(last[:-1]) + "[a-z]*"
        if last.endswith("*")
        else f"(?:{re.escape(last)}|{re.escape(singular(last))})s?"
    )
    return re.compile(rf"(?<![a-z\d]){'[ -]?'.join([*map(re.escape, first), ending])}(?![a-z\d])")


@cache
def _plain() -> frozenset[str]:
    return frozenset(word for words in table("plain").values() for word in words.split())


@cache
def _plain_chinese() -> re.Pattern[str]:
    return re.compile("|".join(sorted(table("plain")["zh"].split(), key=len, reverse=True)))
