"""Choosing quotes that are whole, typical, readable alone and on the side that they are quoted for."""

import re

import numpy as np

from agents.levers import in_force
from tools import analysis
from tools.facts import Corpus
from tools.facts.phrases import HAS_UNSPACED
from tools.records import Evidence, Mention, Passage, Polarity
from tools.report.facts import Quote, Selection

ALIKE = 0.6  # A second quote should add something to the first.
CONSIDERED, SPARE = 200, 6  # texts that are rated, and those beyond the wanted number that the encoder reads
SHORTEST, LONGEST = 35, 230  # in Latin letters; a Chinese or Japanese character counts as three
STARS = {"negative": (1, 2), "neutral": (3,), "positive": (4, 5)}
BOUNDARY = re.compile(r"[.!?]+[\"”’)]*\s+|(?<=[a-z\d)])[.!?]+(?=[A-Z])|[。！？\n]+\s*")
UNREADABLE = re.compile(r"â€|Ã.|ðŸ|https?://|\]\(|\*\*|#\w|(?i:fuck|shit)")  # garble, links, markup, swearing
SUPPOSED = re.compile(r"\b(if|unless|would|might|hope|hoping|haven't|said|says?|supposed)\b|[\"“”]", re.I)
LEANS_ON_CONTEXT = re.compile(r"(and|but|or|so|which|that|because|also|then|however|though|plus|he|she)\b|\W", re.I)


class Quoter:
    """Remembers what it has quoted, so that a chapter repeats nothing."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._used: set[str] = set()

    def begin_chapter(self) -> None:
        self._used.clear()

    def pick(self, selection: Selection, count: int, side: Polarity | None = None, heading: str = "") -> list[Quote]:
        """A cue word can stand in a sentence about something else, so a quote should also resemble its heading."""
        shortlist = self._ranked(selection, side)[: count + (SPARE if side else 3 * SPARE)]
        if not shortlist:
            return []
        vectors = analysis.embed([passage.within(record) for _, record, passage in shortlist])
        scores = np.array([score for score, _, _ in shortlist]) + 2 * vectors @ vectors.mean(axis=0)
        if heading:
            scores += 2 * vectors @ analysis.embed([heading])[0]
        quotes: list[Quote] = []
        while len(quotes) < count and scores.max() > -np.inf:
            best = int(scores.round(4).argmax())
            _, record, passage = shortlist[best]
            scores[best] = -np.inf
            scores -= 1.5 * np.maximum(vectors @ vectors[best] - ALIKE, 0)
            scores -= [0.3 * (other.product == record.product) for _, other, _ in shortlist]
            quote = _whole(record, passage, side)
            if self._used.isdisjoint(marks := {record.id, quote.within(record).casefold()}):
                self._used |= marks
                quotes.append(quote)
        return quotes

    def _ranked(self, selection: Selection, side: Polarity | None) -> list[tuple[float, Evidence, Passage]]:
        best = []
        for record in self.corpus.matching(selection)[:CONSIDERED]:
            if record.id not in self._used and (passages := self._quotable(selection, record)):
                scored = [(_fitness(record, passage, side), record, _clause(record, passage)) for passage in passages]
                best.append(max(scored, key=lambda candidate: candidate[0]))
        return sorted(best, key=lambda candidate: -candidate[0])

    def _quotable(self, selection: Selection, record: Evidence) -> list[Passage]:
        passages, levers = self.corpus.passages(selection, record), in_force()
        if not levers.forbidden:
            return list(passages)
        return [p for p in passages if not levers.forbidden_in(_sentence(record, _clause(record, p)).within(record))]


def _fitness(record: Evidence, passage: Passage, side: Polarity | None) -> float:
    quote = _whole(record, passage, side)
    text = quote.within(record)
    faults = [
        not SHORTEST <= _length(text) <= LONGEST,
        _length(text) < SHORTEST / 2,
        bool(LEANS_ON_CONTEXT.match(text)),
        bool(UNREADABLE.search(text)),
        text.endswith(("?", "？", "...", "…", ":", "：")),
        quote != _sentence(record, passage),
        any(facet.kind == "comparison" and facet.overlaps(quote) for facet in record.facets),
        bool(side and record.rating and record.rating not in STARS[side]),
        bool(side and SUPPOSED.search(text)),
        len({mention.aspect for mention in record.mentions if mention.overlaps(quote)}) > 2,
        len({facet.value for facet in record.facets if facet.kind == "failure" and facet.overlaps(quote)}) > 1,
    ]
    mentions = [passage] if isinstance(passage, Mention) else record.mentions
    sure = [m.confidence for m in mentions if m.overlaps(passage) and side in (None, m.polarity)]
    return max(sure, default=0.5) - 0.4 * sum(faults)


def _whole(record: Evidence, passage: Passage, side: Polarity | None) -> Quote:
    """The sentence around the passage, unless it is too long or also argues the other side."""
    sentence = _sentence(record, passage)
    sides = {mention.polarity for mention in record.mentions if mention.overlaps(sentence)} - {"neutral", side}
    if _length(sentence.within(record)) <= LONGEST and not (side and sides):
        return sentence
    clause = _clause(record, passage)
    return Quote(evidence_id=record.id, field=clause.field, start=clause.start, end=clause.end)


def _clause(record: Evidence, passage: Passage) -> Passage:
    """A facet marks only its cue, which is too little to read."""
    around = [mention for mention in record.mentions if mention.overlaps(passage)]
    if not around:
        sentence = _sentence(record, passage)
        return sentence if _length(sentence.within(record)) <= 2 * LONGEST else passage
    start, end = min(part.start for part in (passage, *around)), max(part.end for part in (passage, *around))
    return Passage(field=passage.field, start=start, end=end)


def _sentence(record: Evidence, passage: Passage) -> Quote:
    text = (record.title or "") if passage.field == "title" else record.text
    earlier = BOUNDARY.finditer(text, max(0, passage.start - 3 * LONGEST), passage.start)
    start = max((boundary.end() for boundary in earlier), default=0)
    closing = BOUNDARY.search(text, max(passage.start, passage.end - 1))
    body = text[start : closing.end() if closing else len(text)]
    start, end = start + len(body) - len(body.lstrip()), start + len(body.rstrip())
    return Quote(evidence_id=record.id, field=passage.field, start=start, end=end)


def _length(text: str) -> int:
    return len(text) + 2 * len(HAS_UNSPACED.findall(text))
