"""How badly some clauses' logits fit what a teacher said: each gives its value, and its slope for each logit."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from tools.analysis.scoring import NEITHER, TONES

Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]

NOTICED = 0.6  # the chance that a person labels an opinion that is there
UNSTATED = 0.002  # the chance of a label that no clause accounts for
LABEL_WEIGHT = 2.0  # of a label against the lack of one: rare aspects would otherwise learn to keep quiet


def of_clauses(wanted: np.ndarray) -> Loss:
    """`wanted` has a 1 in the column of each clause's tone, and in that of its aspect if that is known."""

    def loss(logits: np.ndarray) -> tuple[float, np.ndarray]:
        logs = np.hstack([log_softmax(part, axis=1) for part in np.hsplit(logits, [TONES])])
        weights = np.hstack([part.sum(axis=1, keepdims=True) + 0 * part for part in np.hsplit(wanted, [TONES])])
        return -(wanted * logs).sum(), np.exp(logs) * weights - wanted

    return loss


def of_reviews(owners: np.ndarray, said: np.ndarray, means: np.ndarray) -> Loss:
    """A review bears a label if any of its clauses does, and nobody says which.

    `means` is the chance that each aspect, and "none of them", is labelled as each aspect of `said`.
    """
    reviews = sparse.csr_array((np.ones(len(owners)), (owners, np.arange(len(owners)))), (len(said), len(owners)))
    present, absent = LABEL_WEIGHT * said[:, :, :NEITHER], 1 - said[:, :, :NEITHER]

    def loss(logits: np.ndarray) -> tuple[float, np.ndarray]:
        tones, aspects = (softmax(part, axis=1) for part in np.hsplit(logits, [TONES]))
        about = aspects @ means + 1e-12
        bears = NOTICED * about[:, :, None] * tones[:, None, :NEITHER]
        flat = np.log1p(-bears).reshape(len(owners), present.shape[1] * NEITHER)
        silent = (reviews @ flat).reshape(present.shape) - UNSTATED
        pull = (absent - present / np.expm1(-silent))[owners] * bears / (1 - bears)
        pulls = np.hstack([np.pad(pull.sum(axis=1), [(0, 0), (0, 1)]), aspects * (pull.sum(axis=2) / about @ means.T)])
        slope = pulls - np.hstack([tones, aspects]) * pull.sum(axis=(1, 2))[:, None]
        return -(present * np.log(-np.expm1(silent)) + absent * silent).sum(), slope

    return loss
