"""`apply`: a codebook and records in, mentions out. A record's mentions depend on nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tools.analysis.codebook import POLARITIES, Codebook, Progress
from tools.analysis.corpus import Corpus, read_corpus
from tools.analysis.corrected import as_corrected
from tools.analysis.scoring import COMPLAINT, NEITHER, PRAISE
from tools.analysis.selection import GENERAL
from tools.analysis.verdicts import LIKELIEST, Verdicts, verdicts_on
from tools.analysis.wording import OTHER_PRODUCT, SEEKING, SUPPOSING, THIS_PRODUCT
from tools.records import Mention, Record

BATCH_CHARACTERS = 300_000

# The chance of praise, or of complaint, that a clause needs. Reviews judge; most of a thread is other talk.
SURE_IN_REVIEW, SURE_IN_POST = 0.6, 0.8
AGAINST = 0.2  # more, where the rest of the review takes the other side
UNBACKED = 0.12  # more, where no listed word bears a post's tone out
SURE_AT_LAST = 0.25  # for the strongest clause of a review that would otherwise say nothing
NEUTRAL_FROM, PLAIN = 0.8, 0.4  # the chances of its aspect, and of no opinion, that a neutral mention needs
EASED, WELL_CHECKED = 0.27, 200  # less, for tone and aspect in a review, once people have labelled so many
FURTHER, UNCLEAR = 0.5, 0.25  # the least chance of an aspect that is named, and that of a verdict with no clear aspect


def apply(codebook: Codebook, records: Sequence[Record], progress: Progress | None = None) -> list[list[Mention]]:
    coded: list[list[Mention]] = []
    for batch in _batches(records):
        coded += _code(codebook, read_corpus(batch))
        if progress:
            progress(len(coded), len(records))
    return coded


def _batches(records: Sequence[Record]) -> Iterator[Sequence[Record]]:
    start = characters = 0
    for end, record in enumerate(records, 1):
        characters += len(record.text) + len(record.title or "")
        if characters >= BATCH_CHARACTERS or end == len(records):
            yield records[start:end]
            start, characters = end, 0


def _code(codebook: Codebook, corpus: Corpus) -> list[list[Mention]]:
    coded: list[list[Mention]] = [[] for _ in corpus.records]
    if not corpus.clauses or not codebook.aspects:
        return coded
    verdicts, ours = verdicts_on(codebook, corpus), ~_about_others(corpus)
    # A question, or a statement of what the writer seeks, is no opinion whatever its words.
    asking = np.array([clause.asks for clause in corpus.clauses]) | corpus.distinct.stances[corpus.rows, SEEKING]
    asking |= corpus.in_posts & corpus.distinct.stances[corpus.rows, SUPPOSING]
    judged = _judged(codebook, corpus, verdicts, verdicts.tones[:, :NEITHER].max(axis=1) * (ours & ~asking))
    tones = np.where(judged.any(axis=1), verdicts.tones[:, :NEITHER].argmax(axis=1), NEITHER)
    plain = ours & corpus.in_posts & (asking | (verdicts.tones[:, NEITHER] >= PLAIN))
    chances = np.where(tones[:, None] == NEITHER, _noted(codebook, verdicts) * plain[:, None], judged)
    sure = np.where(asking, 0.5, verdicts.tones[np.arange(len(tones)), tones]) * verdicts.trust
    _as_taught(codebook, corpus, chances, tones, sure)
    rows, columns = np.nonzero(chances)
    confidences = (chances[rows, columns] * sure[rows]).round(3)
    for row, column, confidence in zip(rows.tolist(), columns.tolist(), confidences.tolist(), strict=True):
        field, start, end, *_ = corpus.clauses[row]
        aspect, polarity = codebook.aspects[column].name, POLARITIES[tones[row]]
        mention = Mention(field=field, start=start, end=end, aspect=aspect, polarity=polarity, confidence=confidence)
        coded[corpus.owners[row]].append(mention)
    as_corrected(codebook, corpus, verdicts, coded)
    return coded


def _as_taught(codebook: Codebook, corpus: Corpus, chances: np.ndarray, tones: np.ndarray, sure: np.ndarray) -> None:
    """A lesson must hold, however little the model learned from it."""
    lessons = defaultdict(list)
    for lesson in codebook.lessons:
        lessons[lesson.text].append(lesson)
    for row, clause in enumerate(corpus.clauses):
        if own := lessons.get(clause.text):
            tone = min((lesson.tone for lesson in own), key=POLARITIES.index)
            aspects = {lesson.aspect for lesson in own if lesson.tone == tone}
            chances[row] = [aspect.name in aspects for aspect in codebook.aspects]
            chances[row] *= tone != "neutral" or corpus.in_posts[row]
            tones[row], sure[row] = POLARITIES.index(tone), 1


def _about_others(corpus: Corpus) -> np.ndarray:
    """In "my old one was quiet and it dried fast", neither clause is about this product."""
    about, elsewhere = [], False
    for clause, stance in zip(corpus.clauses, corpus.distinct.stances[corpus.rows].tolist(), strict=True):
        elsewhere = stance[OTHER_PRODUCT] or (elsewhere and not clause.opens and not stance[THIS_PRODUCT])
        about.append(elsewhere)
    return np.array(about, bool)


def _judged(codebook: Codebook, corpus: Corpus, verdicts: Verdicts, sure: np.ndarray) -> np.ndarray:
    """The chance of each aspect that a clause praises or complains of, and zero for the others."""
    eased = _eased(codebook)
    likely = verdicts.aspects > LIKELIEST - eased * ~corpus.in_posts[:, None]
    about = np.maximum(verdicts.aspects * likely, FURTHER * verdicts.named)
    in_review = SURE_IN_REVIEW - eased + AGAINST * _against_the_rest(corpus, verdicts)
    needed = np.where(corpus.in_posts, SURE_IN_POST + UNBACKED * ~verdicts.backed, in_review)
    judged: np.ndarray = about * (sure >= needed)[:, None]
    silent = np.bincount(corpus.owners, judged.sum(axis=1))[corpus.owners] == 0
    strongest = np.zeros(len(corpus.records))
    np.maximum.at(strongest, corpus.owners, sure)
    at_last = silent & ~corpus.in_posts & (sure >= np.maximum(SURE_AT_LAST, strongest[corpus.owners]))
    general = UNCLEAR * np.array([GENERAL in codebook.detectors[aspect.name].entries for aspect in codebook.aspects])
    judged[at_last] = np.where(about[at_last].any(axis=1, keepdims=True), about[at_last], general)
    return judged


def _eased(codebook: Codebook) -> float:
    """Labelled reviews take the boldness out of the chances, so that lower ones can be believed."""
    reviews = sum(correction.whole for correction in codebook.corrections)
    return EASED * min(reviews / WELL_CHECKED, 1)


def _against_the_rest(corpus: Corpus, verdicts: Verdicts) -> np.ndarray:
    """From 0 to 1: how clearly the other clauses of its text take the other side."""
    lean = verdicts.tones[:, PRAISE] - verdicts.tones[:, COMPLAINT]
    rest = np.bincount(corpus.owners, lean)[corpus.owners] - lean
    return np.asarray(np.clip(-np.sign(lean) * rest, 0, 1))


def _noted(codebook: Codebook, verdicts: Verdicts) -> np.ndarray:
    """What a post merely asks or states about an aspect still shows what people care about."""
    particular = np.array([aspect.scope != "general" for aspect in codebook.aspects])
    noted: np.ndarray = verdicts.aspects * (verdicts.named & (verdicts.aspects >= NEUTRAL_FROM) & particular)
    return noted
