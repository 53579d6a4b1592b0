"""What `fit` learns about a category. It holds all that `apply` needs, and round-trips through JSON."""

import base64
import hashlib
from collections.abc import Callable, Mapping

import numpy as np
from pydantic import BaseModel, ConfigDict

from tools.records import Aspect, Polarity

Progress = Callable[[int, int], None]
POLARITIES: tuple[Polarity, ...] = ("positive", "negative", "neutral")


class Array(BaseModel):
    dtype: str
    shape: tuple[int, ...]
    base64: str

    @classmethod
    def of(cls, values: np.ndarray, dtype: str = "<f2") -> "Array":
        return cls(dtype=dtype, shape=values.shape, base64=base64.b64encode(values.astype(dtype).tobytes()).decode())

    def values(self) -> np.ndarray:
        """Widened, so that rounding in a matrix product cannot make a result depend on its batch."""
        stored = np.frombuffer(base64.b64decode(self.base64), self.dtype).reshape(self.shape)
        return stored.astype(np.float64) if stored.dtype.kind == "f" else stored


class WordWeights(BaseModel):
    buckets: Array  # the columns of the bag that have weights
    weights: Array


class Student(BaseModel):
    """A linear imitation of the encoder's scores."""

    words: WordWeights
    dense: Array
    mean: Array
    taught: Array  # fingerprints of the clauses that the encoder read; it codes those itself


class Detector(BaseModel):
    """How one aspect is recognised."""

    direction: Array  # in the encoder's space; a merged aspect has a row for each of its parts
    entries: list[str] = []  # the library's aspects that it stands for, whose cues name it
    cues: list[str] = []  # its own
    split_from: list[str] = []  # the library's aspects whose cues do not count in a clause that names this one


class Revision(Aspect):
    """An aspect as it should be. It renames one, merges several or adds to them; two that replace one split it."""

    replaces: list[str] = []


class Lesson(BaseModel):
    """What one clause says. A clause on two aspects takes two lessons; narrative is neutral, with no aspect."""

    model_config = ConfigDict(frozen=True)

    text: str
    aspect: str | None
    tone: Polarity


class Opinion(BaseModel):
    model_config = ConfigDict(frozen=True)

    aspect: str  # its English name, which the next study need not have found
    polarity: Polarity


class Correction(BaseModel):
    """All that a person says a text mentions, which may be nothing.

    After a spot check the text is a whole review's. After one mention was changed, removed or added, it is that
    mention's clause, and `opinions` also holds those on the clause that the person let stand.
    """

    model_config = ConfigDict(frozen=True)

    text: str
    title: str | None = None  # of a whole review
    whole: bool = False
    opinions: tuple[Opinion, ...] = ()

    def renamed(self, names: Mapping[str, str]) -> "Correction":
        """An opinion whose aspect has no new name goes."""
        opinions = (Opinion(aspect=names[x.aspect], polarity=x.polarity) for x in self.opinions if x.aspect in names)
        return self.model_copy(update={"opinions": tuple(dict.fromkeys(opinions))})

    def lessons(self) -> list[Lesson]:
        said = [Lesson(text=self.text, aspect=opinion.aspect, tone=opinion.polarity) for opinion in self.opinions]
        return said or [Lesson(text=self.text, aspect=None, tone="neutral")]


class Taught(BaseModel):
    """What lessons and corrections add to the encoder's scores."""

    words: WordWeights
    meaning: Array
    bias: Array


class Codebook(BaseModel):
    category: str
    aspects: list[Aspect]
    detectors: dict[str, Detector] = {}  # by aspect name
    student: Student | None = None  # None where the encoder could read the whole corpus
    stars: WordWeights | None = None  # a column for each fold, learned from the other folds' stars
    lessons: list[Lesson] = []  # these very clauses are coded as taught
    corrections: list[Correction] = []  # people's, oldest first; they outrank the lessons
    settled: list[str] = []  # aspects that people named, which no model may change
    taught: Taught | None = None


def fingerprint(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="ignore"), digest_size=7).digest())
