"""The phrases that set one group of passages apart: buyers' own words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tools.keywords.matching import LETTER, UNSPACED, lower, singular

FEWEST_SOURCES = 3
PHRASE = range(2, 5)  # words
LIFT = 2  # times as common as in the background
CANDIDATES = 10  # for each phrase wanted, and never under a hundred
HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
RUN = re.compile(rf"{LETTER}[^\W{UNSPACED}]*(?:[ '-][^\W{UNSPACED}]+)*|[{UNSPACED}]+")
# A few words and a colon, as a shop's review form puts before each answer.
HEADING = re.compile(rf"([{UNSPACED}]{{2,8}}|^{LETTER}{{2,20}}(?: {LETTER}{{1,20}}){{0,3}}) ?[:：]")
FILLERS = """
a about actually after again all almost already also although always am an and another any anything are aren't around
as at back be because been before being bit both bought but buy by came can can't come comes could couldn't did didn't
do does doesn't doing don't even ever every for from get gets getting go goes going gonna got had has have having he
her here him his how however i i'd i'll i'm i've if im in into is isn't it it's its just kind know like lot love loved
loves make makes many maybe me might more most much my myself need now of off on once one ones only or other our out
over own pretty product quite really right said say see seem seems she should since so some something still such sure
than that that's the their them then there there's these they they're thing things think this those though thought
through to two um uh until up us use used using very want was wasn't way we we're well went were what when where
whether which while who why will wish with won't would wouldn't yeah yet you you'll you're your aber als auch auf das
dem den der die ein eine einen es für habe hat ich im ist man mit sehr sich sie sind und von war zu avec ce c'est dans
de des du elle en est et il je la le les mais pour que qui très un une al con del el las lo los muy para pero por se
una y che di e ho ma molto per è
"""
EDGES = frozenset(FILLERS.split())
OPENINGS = EDGES - {"my", "your", "her", "his", "our", "their"}  # "hair quickly" is a fragment
CLOSINGS = EDGES - {"in", "more", "much", "pretty", "quite", "really", "so", "very"}  # and so is "dries my hair"
OPENERS = frozenset(["too", "not", "no", "nicht", "pas", "trop", "non"])
# Particles, and the long vowel mark, which cannot begin a word.
BAD_START = re.compile("[\u3040-\u309fー的了是也都就还很和我在有]")
BAD_END = re.compile("[がのはをにもでとしっ的了是也都就还很和我在有不太挺非]$")
INTENSIFIERS = ("非常", "特别", "比较", "十分", "超级")  # before an adjective, which must follow


def contains(text: str, phrase: str) -> bool:
    return _finder(phrase).search(lower(text)) is not None


def distinctive(passages: Sequence[tuple[str, str]], backgrounds: Sequence[Sequence[str]], limit: int) -> list[str]:
    """Phrases that are rare in every background. Each text is paired with its source; a phrase needs three sources."""
    sources: dict[str, set[str]] = defaultdict(set)
    neighbours: dict[str, Counter[str]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    headings = _headings(passages)
    for source, text in passages:
        for phrase, before, after in _phrases(HEADING.sub(":", lower(text)) if headings else lower(text)):
            if not (before or after) or HAS_UNSPACED.match(phrase):
                sources[phrase].add(source)
            uses[phrase] += 1
            neighbours[phrase].update(filter(None, (before and f"<{before}", after and f">{after}")))
    whole = [
        phrase
        for phrase, found in sources.items()
        if len(found) >= FEWEST_SOURCES and max(neighbours[phrase].values(), default=0) < 0.7 * uses[phrase]
    ]
    others, size = [lower("\n".join(texts)) for texts in backgrounds], sum(len(text) for _, text in passages)

    def score(phrase: str) -> float:
        expected = max((text.count(phrase) * size / len(text) for text in others if text), default=0)
        return math.sqrt(len(sources[phrase])) * math.log(uses[phrase] / (expected + 0.5) / LIFT)

    whole = [phrase for phrase in whole if not (phrase.endswith(INTENSIFIERS) or any(phrase in h for h in headings))]
    common = sorted(whole, key=lambda phrase: (-len(sources[phrase]), phrase))[: CANDIDATES * max(limit, 10)]
    ranked = sorted((-score(phrase), phrase) for phrase in common)
    return unlike([phrase for rank, phrase in ranked if rank < 0], limit)


def _headings(passages: Sequence[tuple[str, str]]) -> list[str]:
    """Those that several writers share. They are the form's words, and name only a topic wherever else they stand."""
    written = {(heading, source) for source, text in passages for heading in HEADING.findall(lower(text))}
    return [heading for heading, count in Counter(heading for heading, _ in written).items() if count >= FEWEST_SOURCES]


def _phrases(text: str) -> Iterator[tuple[str, str, str]]:
    """Each candidate with the words on either side: one that always has the same neighbour is a fragment."""
    for run in RUN.findall(text):
        unspaced = bool(HAS_UNSPACED.match(run))
        units, gap, sizes = (list(run), "", range(3, 8)) if unspaced else (run.split(), " ", PHRASE)
        for start, first in enumerate(units):
            if BAD_START.match(first) if unspaced else first in EDGES:
                continue
            for end in (start + size for size in sizes if start + size <= len(units)):
                last = units[end - 1]
                if not (BAD_END.match(last) if unspaced else last in EDGES or last in OPENERS):
                    before, after = units[start - 1] if start else "", units[end] if end < len(units) else ""
                    yield (
                        gap.join(units[start:end]),
                        "" if before in OPENINGS else before,
                        "" if after in CLOSINGS else after,
                    )


def unlike(ranked: list[str], limit: int) -> list[str]:
    chosen: list[str] = []
    for phrase in ranked:
        pieces = _pieces(phrase)
        if all(len(pieces & _pieces(other)) * 2 < min(len(pieces), len(_pieces(other))) + 0.5 for other in chosen):
            chosen.append(phrase)
    return chosen[:limit]


def _pieces(phrase: str) -> set[str]:
    if HAS_UNSPACED.match(phrase):
        return set(phrase)
    return {singular(word)[:4] for word in phrase.split() if word not in EDGES | OPENERS}


@lru_cache(maxsize=1024)
def _finder(phrase: str) -> re.Pattern[str]:
    return re.compile(re.escape(phrase) if HAS_UNSPACED.match(phrase) else rf"\b{re.escape(phrase)}\b")
