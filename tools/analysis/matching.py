"""Which of a codebook's aspects mean which of a person's, from their names and from the reviews that were labelled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from tools.analysis import scoring
from tools.analysis.clauses import clauses_of
from tools.analysis.codebook import POLARITIES, Codebook, Correction
from tools.analysis.corpus import Corpus, read_corpus
from tools.analysis.encoder import embed
from tools.analysis.features import features
from tools.analysis.library import entries
from tools.analysis.scoring import NEITHER, TONES
from tools.records import Aspect, Record

MOST_CLAUSES = 2_500  # of the newest labelled reviews, some 400 of them
SHARPNESS, UNLIKE, CUE = 12, 0.4, 0.2  # from likeness of names to chances; the likeness of strangers; a cue's worth
ROUNDS = 30
# The share of an aspect's mentions that must bear the person's name, and their number, to rename it or to merge it.
RENAMED, MERGED = (0.25, 0.5), (0.4, 2.0)
SAME_NAME = 0.8  # the cosine from which no labels are needed


@dataclass(frozen=True)
class Labelled:
    """Whole reviews, and whether each was said to praise, and to complain of, each of some aspects."""

    corpus: Corpus
    said: np.ndarray  # review, aspect, polarity


def labelled(corrections: Sequence[Correction], names: Sequence[str]) -> Labelled:
    newest = [correction for correction in reversed(corrections) if correction.whole]
    records = [Record(id="", kind="review", text=review.text, title=review.title) for review in newest]
    sizes = np.cumsum([len(clauses_of(record)) for record in records])
    reviews = newest[: np.searchsorted(sizes, MOST_CLAUSES, "right")]
    said = np.zeros((len(reviews), len(names), len(POLARITIES)))
    for row, review in enumerate(reviews):
        for opinion in (opinion for opinion in review.opinions if opinion.aspect in names):
            said[row, names.index(opinion.aspect), POLARITIES.index(opinion.polarity)] = 1
    return Labelled(read_corpus(records[: len(reviews)]), said)


def heirs(codebook: Codebook, theirs: Sequence[Aspect]) -> dict[str, list[str]]:
    """For each of their aspects that the codebook lacks, those of its own that it takes over, which may be none.

    An aspect that people chose themselves is never taken over, nor a discovery, which they may not have been offered.
    """
    library = {entry.name for entry in entries()}
    taken: dict[str, list[str]] = {aspect.name: [] for aspect in theirs if aspect.name not in codebook.detectors}
    if not taken:
        return taken
    shares, counts = overlap(codebook, theirs, labelled(codebook.corrections, [aspect.name for aspect in theirs]))
    alike = _names_alike(codebook, theirs) >= SAME_NAME
    scopes: dict[str, str] = {}
    for row in np.argsort(-counts.max(axis=1), kind="stable"):
        ours, column = codebook.aspects[row], shares[row].argmax()
        if (name := theirs[column].name) not in taken or name in library or ours.name in codebook.settled:
            continue
        share, count = MERGED if taken[name] else RENAMED
        shown = shares[row, column] >= share and counts[row, column] >= count and codebook.detectors[ours.name].entries
        if (alike[row, column] or shown) and scopes.setdefault(name, ours.scope) == ours.scope:
            taken[name].append(ours.name)
    return taken


def overlap(codebook: Codebook, theirs: Sequence[Aspect], reviews: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """How often a mention of each of our aspects is labelled as each of theirs: as a share, and in reviews.

    By expectation-maximisation, so that a label which another mention explains is no evidence. Counting what meets
    what would tie every aspect to the commonest label. The names count as one review.
    """
    prior, seen, said = _by_name(codebook, theirs), _seen(codebook, reviews.corpus), reviews.said.max(axis=2)
    shares, unexplained = np.full(prior.shape, 0.2), (said.sum(axis=0) + 1e-3) / (2 * len(said) + 1)
    for _ in range(ROUNDS):
        credit = said / (1 - (1 - unexplained) * np.prod(1 - seen[:, :, None] * shares, axis=1) + 1e-9)
        counts = shares * (seen.T @ credit)
        shares = np.minimum((counts + prior) / (seen.sum(axis=0)[:, None] + 1), 0.99)
        unexplained = unexplained * credit.sum(axis=0) / max(len(said), 1)
    return shares, counts


def _seen(codebook: Codebook, corpus: Corpus) -> np.ndarray:
    """The chance that each review judges each aspect."""
    seen, clauses = np.zeros((len(corpus.records), len(codebook.aspects))), corpus.distinct
    if corpus.clauses:
        scores = scoring.encoder_scores(codebook, clauses)
        judging = 1 - scoring.tone_chances(scores, clauses.tone_words)[:, [NEITHER]]
        chances = scoring.aspect_chances(scores, scoring.cues(codebook, clauses)) * judging
        np.maximum.at(seen, corpus.owners, chances[corpus.rows])
    return seen


def _by_name(codebook: Codebook, theirs: Sequence[Aspect]) -> np.ndarray:
    """Each of their names is compared with ours, and is also read as if it were a clause."""
    names = features([aspect.name for aspect in theirs])
    read = scoring.encoder_scores(codebook, names)[:, TONES:].T
    likeness = (_names_alike(codebook, theirs) + read) / 2 + CUE * scoring.cues(codebook, names).T
    chances: np.ndarray = softmax(SHARPNESS * np.pad(likeness, [(0, 0), (0, 1)], constant_values=UNLIKE), axis=1)
    return chances[:, :-1]


def _names_alike(codebook: Codebook, theirs: Sequence[Aspect]) -> np.ndarray:
    return np.asarray(embed([aspect.name for aspect in codebook.aspects]) @ embed([x.name for x in theirs]).T)
