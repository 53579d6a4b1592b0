"""What a few words are about, by the library alone: for text that belongs to no corpus, such as a question."""

from functools import lru_cache
from typing import NamedTuple

from tools.analysis import scoring
from tools.analysis.encoder import embed
from tools.analysis.features import features


class Glance(NamedTuple):
    aspects: dict[str, float]  # the cosine with each of the library's
    praise: float  # chances
    complaint: float


@lru_cache(maxsize=256)
def glance(text: str) -> Glance:
    heads, vector = scoring.heads(), embed([text])
    tones = scoring.tone_chances(vector @ heads["tone"].T + heads["tone_bias"], features([text]).tone_words)[0]
    cosines = dict(zip(heads["names"].tolist(), (heads["aspects"] @ vector[0]).tolist(), strict=True))
    return Glance(cosines, float(tones[scoring.PRAISE]), float(tones[scoring.COMPLAINT]))
