"""The guard: reasons why free wording may not enter a report. It needs no model, and gives none for honest prose."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from agents.levers import in_force
from agents.prose.placeholders import PLACEHOLDER, ids_in
from tools.language import Label, Language, gettext_noop

MARK = "§"  # stands for an id while the words around it are read
HAN = re.compile("[一-鿿]")
SENTENCES = re.compile(r"(?<=[.!?。])\s*")
CLAUSES = re.compile(r"[,.:;!?。]|\b(?:but|and|while|yet)\b|但")
CAPITALISED = re.compile(r"(?<![A-Za-z'’-])[A-Z][A-Za-z]+")
PLAIN_NAMES = """Amazon Reddit YouTube TikTok Instagram Christmas Black Friday Prime Day KANO Golden Insight LED USB
    FAQ QA QC SKU PM January February March April May June July August September October November December""".split()  # noqa: SIM905
REASONS = {
    "unknown-id": gettext_noop("It uses an id that was not offered here: {found}"),
    "statistic": gettext_noop("It has a number of its own: {found}"),
    "amount": gettext_noop("It has a word of amount or rank that no fact supplies: {found}"),
    "direction": gettext_noop("It has a word of direction that no fact supplies: {found}"),
    "quotation": gettext_noop("It has a quotation of its own: {found}"),
    "markup": gettext_noop("It has a link, markup or a hidden character: {found}"),
    "forbidden": gettext_noop("It has a forbidden term: {found}"),
    "filler": gettext_noop("It has subjective filler: {found}"),
    "language": gettext_noop("It is not in the report's language: {found}"),
    "length": gettext_noop("It is empty, or over this many characters: {found}"),
    "name": gettext_noop("It names a brand, product or source without an id: {found}"),
    "grave": gettext_noop("It makes a grave charge that the evidence does not: {found}"),
    "binding": gettext_noop("A fact must stand as a clause of its own, with nothing that qualifies it: {found}"),
    "reversed": gettext_noop("It takes the opposite side to the evidence on: {found}"),
    "dropped": gettext_noop("It leaves out something that must stay: {found}"),
}


@dataclass(frozen=True)
class Reason:
    code: str
    found: str

    def __str__(self) -> str:
        return REASONS[self.code].format(found=self.found)


@dataclass(frozen=True)
class Grounds:
    """What the writer was shown, and so may speak of."""

    language: Language
    texts: str | None = None  # None where they are no longer at hand, as in the audit
    brands: Collection[str] = ()
    names: Collection[str] = ()  # the category, aspects and the like, which may hold a digit: "5G reception"
    sides: Mapping[Label, str] = field(default_factory=dict)  # "praise" or "complaint", where an aspect has one


def check_locks(text: str, ids: Collection[str], names: Collection[str] = ()) -> list[Reason]:
    """What binds a person too: no number, quotation, link or id of their own."""
    unknown = [Reason("unknown-id", key) for key in ids_in(text) if key not in ids]
    hidden = [Reason("markup", ascii(c)) for c in text if c == MARK or unicodedata.category(c)[0] == "C"][:1]
    own = _own_words(text, names)
    return [*unknown, *hidden, *_found(own, "statistic", "quotation", "markup", "forbidden")]


def check(text: str, ids: Collection[str], grounds: Grounds, longest: int = 700) -> list[Reason]:
    if not 0 < len(text.strip()) <= longest:
        return [Reason("length", str(longest))]
    own = _own_words(text, grounds.names)
    return [
        *check_locks(text, ids, grounds.names),
        *([Reason("forbidden", term)] if (term := in_force().forbidden_in(text)) else []),
        *_found(own, "amount", "direction", "filler"),
        *_language(own, grounds.language),
        *(_names(own, grounds, grounds.texts) if grounds.texts is not None else ()),
        *(_charges(own, grounds.texts) if grounds.texts is not None else ()),
        *_binding(unicodedata.normalize("NFKC", text)),
        *_reversals(unicodedata.normalize("NFKC", text), grounds),
    ]


def check_tone(text: str) -> list[Reason]:
    """What binds a template too."""
    return list(_found(text, "forbidden", "filler"))


def mentions(text: str, name: Label) -> bool:
    """Loosely, so that "the lid" is a mention of "lid & handle", and "leaking" of "leaks"."""
    stems = [word[: max(4, len(word) - 3)] for word in re.findall(r"\w{3,}", name.en.lower())] or [name.en.lower()]
    pairs = [name.zh[at : at + 2] for at in range(max(1, len(name.zh) - 1))]
    return any(re.search(rf"\b{re.escape(stem)}", text.lower()) for stem in stems) or any(p in text for p in pairs)


@cache
def _patterns(section: str) -> dict[str, re.Pattern[str]]:
    words = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    return {
        name: re.compile(re.sub(r"<([a-z]+)>", lambda part: words["parts"][part[1]], pattern), re.I | re.X)
        for name, pattern in words[section].items()
    }


def _own_words(text: str, names: Collection[str]) -> str:
    """Latin words are set apart from Chinese ones, between which a pattern sees no word boundary."""
    own = PLACEHOLDER.sub(lambda key: MARK + ". " * (key[1][0] == "s"), unicodedata.normalize("NFKC", text))
    for name in sorted(filter(_is_numbered_name, names), key=len, reverse=True):
        own = re.sub(rf"(?<![\dA-Za-z]){re.escape(name)}(?![\dA-Za-z])", MARK, own, flags=re.I)
    return " ".join(re.sub(r"(?<=[一-鿿])(?=[A-Za-z])|(?<=[A-Za-z])(?=[一-鿿])", " ", own).split())


def _is_numbered_name(name: str) -> bool:
    return any(map(str.isdigit, name)) and any(map(str.isalpha, name))


def _found(own: str, *codes: str) -> Iterator[Reason]:
    for code in codes:
        if match := _patterns("never")[code].search(own):
            yield Reason(code, own[max(0, match.start() - 12) : match.end() + 12].replace(MARK, "…").strip())


def _language(own: str, language: Language) -> Iterator[Reason]:
    letters = [letter for letter in own if letter.isalpha()]
    han = sum(bool(HAN.match(letter)) for letter in letters)
    strange = any(not HAN.match(letter) and "LATIN" not in unicodedata.name(letter, "") for letter in letters)
    if strange or (han > 0 if language == "en" else han < 0.3 * len(letters)):
        yield Reason("language", language)


def _names(own: str, grounds: Grounds, texts: str) -> Iterator[Reason]:
    known = {*PLAIN_NAMES, *CAPITALISED.findall(texts + " ".join(grounds.names))}
    for word in CAPITALISED.finditer(own):
        opens = grounds.language == "en" and re.search(r"(^|[.:!?]\s)$", own[: word.start()])
        if word[0] in grounds.brands or not (opens or word[0] in known):
            yield Reason("name", word[0])
    yield from (Reason("name", brand) for brand in grounds.brands if not brand.isascii() and brand in own)


def _charges(own: str, texts: str) -> Iterator[Reason]:
    for pattern in _patterns("grave").values():
        if (charge := pattern.search(own)) and not pattern.search(texts):
            yield Reason("grave", charge[0])


def _binding(text: str) -> Iterator[Reason]:
    """A clause brings its own subject. This keeps the sentence around it from giving it another, or denying it."""
    rules = _patterns("beside_a_fact")
    for sentence in SENTENCES.split(text):
        for found in PLACEHOLDER.finditer(sentence):
            if found[1][0] not in "fws":
                continue
            before = PLACEHOLDER.sub(lambda key: "." if key[1][0] == "s" else MARK, sentence[: found.start()])
            closed = found[1][0] == "s" or rules["after"].match(sentence[found.end() :])
            alone = closed and rules["before"].search(before) and not rules["scope"].search(before)
            if not alone or rules["denial"].search(sentence) or "{p" in sentence:
                yield Reason("binding", found[0])


def _reversals(text: str, grounds: Grounds) -> Iterator[Reason]:
    rules = _patterns("stance")
    for clause in CLAUSES.split(text):
        taken = [side for side in ("praise", "complaint") if rules[side].search(clause)]
        if len(taken) != 1 or rules["hedge"].search(rules[taken[0]].sub("", clause)):
            continue
        named = {name: side for name, side in grounds.sides.items() if mentions(clause, name)}
        if named and taken[0] not in named.values():
            yield Reason("reversed", next(iter(named)).of(grounds.language))
