"""`learn`: clauses and reviews labelled by a model or a person in, a better codebook out."""

from collections.abc import Sequence

import numpy as np
import scipy  # loads a submodule at its first use, which keeps the optimisers out of start-up

from tools.analysis import losses, scoring
from tools.analysis.codebook import POLARITIES, Array, Codebook, Lesson, Taught, WordWeights
from tools.analysis.encoder import embed
from tools.analysis.features import features
from tools.analysis.fitting import retaught
from tools.analysis.matching import labelled, overlap
from tools.analysis.scoring import TONES
from tools.errors import InsightError
from tools.records import Record

# How freely each kind of feature may move the scores, as the spread of its weights.
MEANING, WORDS, BIAS = 3.0, 4.0, 0.3
TONE = 0.1  # times those: tone differs less between categories than aspects do
MOST_PASSAGES = 500  # the newest


def learn(codebook: Codebook, records: Sequence[Record], lessons: Sequence[Lesson]) -> Codebook:
    """`records` are those that it was fitted on. Lessons add up, and new ones on a clause replace the old."""
    if unknown := sorted({x.aspect for x in lessons if x.aspect} - {aspect.name for aspect in codebook.aspects}):
        raise InsightError(f"There is no aspect called {unknown[0]!r}. Add it first, or choose a listed one.")
    texts = {lesson.text for lesson in lessons}
    kept = {*lessons, *(lesson for lesson in codebook.lessons if lesson.text not in texts)}
    learner = codebook.model_copy(update={"lessons": sorted(kept, key=repr), "taught": None})
    learner.taught = _taught(learner)
    return retaught(learner, records)


def _taught(codebook: Codebook) -> Taught | None:
    parts = [part for part in (_from_clauses(codebook), _from_reviews(codebook)) if part]
    if not parts:
        return None
    clauses = features([text for texts, _ in parts for text in texts])
    buckets, scores = np.unique(clauses.bag.indices), scoring.encoder_scores(codebook, clauses)
    tones = scoring.tone_logits(scores, clauses.tone_words)
    logits = np.hstack([tones, scoring.aspect_logits(scores, scoring.cues(codebook, clauses))])
    words, vectors = clauses.bag[:, buckets], embed(list(clauses.texts)).astype(np.float64)
    kernel = WORDS**2 * (words @ words.T).toarray() + MEANING**2 * vectors @ vectors.T + BIAS**2
    dual = _shift(kernel, logits, parts)
    dual = np.hstack([dual[:, :TONES], (dual[:, TONES:-1] - dual[:, -1:]) / scoring.SHARPNESS])
    return Taught(
        words=WordWeights(buckets=Array.of(buckets, "<i4"), weights=Array.of(WORDS**2 * words.T @ dual)),
        meaning=Array.of(MEANING**2 * vectors.T @ dual),
        bias=Array.of(BIAS**2 * dual.sum(axis=0)),
    )


Part = tuple[list[str], losses.Loss]  # some clauses, and how to judge their logits


def _from_clauses(codebook: Codebook) -> Part | None:
    passages = [correction for correction in codebook.corrections if not correction.whole][-MOST_PASSAGES:]
    lessons = [*codebook.lessons, *(lesson for passage in passages for lesson in passage.lessons())]
    columns = {aspect.name: TONES + column for column, aspect in enumerate(codebook.aspects)}
    wanted = np.zeros((len(lessons), TONES + len(columns) + 1))
    for row, lesson in enumerate(lessons):
        wanted[row, POLARITIES.index(lesson.tone)] = 1
        # Narrative may well touch on an aspect, so it teaches tone alone.
        wanted[row, columns.get(lesson.aspect or "", -1)] = bool(lesson.aspect) or lesson.tone != "neutral"
    return ([lesson.text for lesson in lessons], losses.of_clauses(wanted)) if lessons else None


def _from_reviews(codebook: Codebook) -> Part | None:
    """An aspect that the person never used is not marked down: it counts as those that its clauses were given."""
    used = {opinion.aspect for review in codebook.corrections if review.whole for opinion in review.opinions}
    rows = [row for row, aspect in enumerate(codebook.aspects) if aspect.name in used]
    theirs = [codebook.aspects[row] for row in rows]
    reviews = labelled(codebook.corrections, [aspect.name for aspect in theirs])
    if not theirs or not reviews.corpus.clauses:
        return None
    means = np.pad(overlap(codebook, theirs, reviews)[0], [(0, 1), (0, 0)])
    means[rows] = np.eye(len(rows))
    texts = [clause.text for clause in reviews.corpus.clauses]
    return texts, losses.of_reviews(reviews.corpus.owners, reviews.said, means)


def _shift(kernel: np.ndarray, logits: np.ndarray, parts: list[Part]) -> np.ndarray:
    """Regression that starts from the untaught logits, so that a few labels change little else.

    It is solved in the space that the clauses span, which is far smaller than that of the features.
    """
    root = scipy.linalg.cholesky(kernel + 1e-3 * np.eye(len(kernel)), lower=True)
    freedom = np.where(np.arange(logits.shape[1]) < TONES, TONE, 1)
    ends = np.cumsum([len(texts) for texts, _ in parts])[:-1]

    def total(flat: np.ndarray) -> tuple[float, np.ndarray]:
        moved = np.split(logits + root @ flat.reshape(logits.shape) * freedom, ends)
        values, slopes = zip(*(loss(own) for (_, loss), own in zip(parts, moved, strict=True)), strict=True)
        return sum(values) + flat @ flat / 2, flat + (root.T @ np.vstack(slopes) * freedom).ravel()

    options = {"ftol": 1e-5, "maxiter": 100}
    best = scipy.optimize.minimize(total, np.zeros(logits.size), jac=True, method="L-BFGS-B", options=options).x
    return np.asarray(scipy.linalg.solve_triangular(root.T, best.reshape(logits.shape)) * freedom)
