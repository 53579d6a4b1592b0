"""What people said in earlier studies of a category, in the form that `fit` takes."""

from pydantic import BaseModel, ConfigDict

from tools.analysis.codebook import Revision
from tools.records import Aspect, Polarity


class Opinion(BaseModel):
    model_config = ConfigDict(frozen=True)

    aspect: str  # its English name, which the next study need not have found
    polarity: Polarity


class Correction(BaseModel):
    """All that a person says a text mentions, which may be nothing.

    After a spot check the text is a whole review's. After one mention was changed, removed or added, it is that
    mention's passage, and `opinions` also holds those on the passage that the person let stand.
    """

    model_config = ConfigDict(frozen=True)

    text: str
    title: str | None = None  # of a whole review
    whole: bool = False
    opinions: tuple[Opinion, ...] = ()


class Guidance(BaseModel):
    revisions: list[Revision] = []  # renames and merges, oldest first; what this study lacks is passed over
    corrections: list[Correction] = []  # oldest first; a later one on a text replaces the earlier
    aspects: list[Aspect] = []  # describes those that corrections name, in case this study does not find them
