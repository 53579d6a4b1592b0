"""Retrieval from the evidence, the report's findings and the manual: the five nearest, reranked to three."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from agents.desk.calls import Answer
from agents.desk.dossier import Dossier
from agents.desk.reading import manual_pages
from tools.analysis import embed
from tools.keywords.matching import is_unspaced, singular, words
from tools.language import Label, Language
from tools.report.wording import Wording

NEAREST, KEPT = 5, 3
# The cosine with one of a page's questions: for any question, and for one that asks how or what a term means.
SURELY_THE_MANUAL, PROBABLY_THE_MANUAL = 0.88, 0.66


class Passage(BaseModel):
    source: Literal["evidence", "report", "manual", "definition"]
    name: str = ""  # for the tool that reads it
    text: str


def manual_page_for(question: str, asked_how: bool) -> str | None:
    asks = [(name, ask) for name, page in manual_pages().items() for ask in page.asks]
    cosines = embed([ask for _, ask in asks]) @ embed([question])[0]
    needed = PROBABLY_THE_MANUAL if asked_how else SURELY_THE_MANUAL
    return asks[cosines.argmax()][0] if cosines.max() >= needed else None


def passages_for(
    question: str, language: Language, dossier: Dossier, draft: Answer, definitions: Sequence[Label]
) -> list[Passage]:
    """Words in common decide among the nearest, since the encoder blurs names."""
    passages = [*_of_the_study(dossier, draft, language), *_of_the_product(language, definitions)]
    cosines = embed([passage.text for passage in passages]) @ embed([question])[0]
    asked = _terms(question)
    scores = {at: cosines[at] + len(asked & _terms(passages[at].text)) / len(asked or [""]) for at in _best(cosines)}
    return [passages[at] for at in sorted(scores, key=lambda at: -scores[at])[:KEPT]]


def _best(cosines: np.ndarray) -> list[int]:
    return [int(at) for at in np.argsort(-cosines, kind="stable")[:NEAREST]]


def _of_the_study(dossier: Dossier, draft: Answer, language: Language) -> Iterator[Passage]:
    report = dossier.report
    wording = Wording(report.facts, language, report.currency)
    for claim in (*report.findings, *report.personas):
        yield Passage(source="report", name=claim.id, text=wording.text(claim.text))
    for quote in (*draft.cited, *report.quotes()):
        yield Passage(source="evidence", text=dossier.quoted(quote))


def _of_the_product(language: Language, definitions: Sequence[Label]) -> Iterator[Passage]:
    yield from (Passage(source="manual", name=key, text=page.text.of(language)) for key, page in manual_pages().items())
    yield from (Passage(source="definition", text=text.of(language)) for text in definitions)


def _terms(text: str) -> set[str]:
    """Chinese has no spaces, so it gives pairs of characters."""
    found = words(text)
    pairs = {word[at : at + 2] for word in found if is_unspaced(word) for at in range(len(word) - 1)}
    return pairs | {singular(word) for word in found if len(word) > 3 and not is_unspaced(word)}
