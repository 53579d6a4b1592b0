"""What S1 to S4 hand to one another, and what they need of their workspace."""

import datetime
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol, cast

from agents.artifacts import Artifact, Teaching
from agents.brief import Brief
from agents.context import Context, Workspace
from agents.llm import Image
from tools.amazon_keyword_mapper import KeywordMap
from tools.analysis import Codebook
from tools.keywords.idioms import Platform
from tools.records import Evidence, Kind, Product, Record
from tools.report.sentences import Sentence
from tools.social_keyword_gen import SocialKeywords
from tools.sources.interfaces import Catalogue, ReviewSource, SocialPlatform
from tools.tallies import Removal, Source


@dataclass(frozen=True)
class LiveSources:
    catalogue: Catalogue | None = None
    reviews: ReviewSource | None = None
    social: Mapping[Platform, SocialPlatform] | None = None


class Collector(Workspace, Protocol):
    def live(self) -> AbstractContextManager[LiveSources]:
        """Those that have a key, and that this study may pay for."""

    def uploaded(self, kind: Kind) -> list[Record]:
        """As read, with the sites' own ids: only so can they be told from the same records collected live."""

    def store(self, records: Sequence[Record]) -> str:
        """Returns a reference to them, for an artifact to hold."""

    def records(self, reference: str, kind: Kind) -> list[Record]:
        """Ordered by id."""

    def rest(self, reference: str, kind: str, without: str, window: slice) -> list[Record]:
        """Some of the records that `without` lacks. Windows that follow one another give each record once."""

    def coded(self, references: Sequence[str]) -> list[Evidence]:
        """With their mentions and facets, ordered by id."""

    def photo(self, reference: str) -> Image: ...


def union(references: Iterable[str]) -> str:
    """One reference to several stored sets that share no record."""
    return "+".join(references)


def sets_in(references: Iterable[str]) -> list[str]:
    return union(references).split("+")


def collector(context: Context) -> Collector:
    return cast(Collector, context.workspace)


def search_name(brief: Brief) -> str:
    """A note in brackets, as in "kettle (spring review)", is shown with the category but is no part of its name."""
    return " ".join(re.sub(r"[(（][^()（）]*[)）]", " ", brief.category).split()) or brief.category


class Gathered(Artifact):
    """Stored records, with what it takes to account for every row behind them."""

    records: str
    sources: list[Source] = []
    removals: list[Removal] = []
    gaps: list[Sentence] = []


class Intake(Gathered):
    """The uploaded files, each record once. `removals` are those of reading."""

    products: list[Product]
    cleaning: list[Removal]  # counted afresh where live records join them

    def cleaning_of(self, kind: Kind) -> list[Removal]:
        return [removal for removal in self.cleaning if removal.kind == kind]

    def has(self, kind: Kind) -> bool:
        return any(source.kind == kind for source in self.sources)


class AmazonKeywords(Artifact, KeywordMap):
    category: str | None = None  # the model's name for a photo or a Chinese name; the later steps use it
    category_zh: str | None = None
    narrower: list[str] = []  # to choose from, where the category is too broad

    def named(self, brief: Brief) -> Brief:
        names = {"category": self.category, "category_zh": self.category_zh}
        return brief.model_copy(update={field: name for field, name in names.items() if name})


class SocialTerms(Artifact, SocialKeywords):
    pass


class Reviews(Gathered):
    wanted: bool
    products: list[Product]
    left_out_countries: list[str | None] = []  # first seen among the live reviews
    short_asins: list[str] = []  # to export by hand
    falls_short: bool = False


class Posts(Gathered):
    wanted: bool
    by_platform: dict[str, int]
    failed_platforms: dict[Platform, str] = {}  # each with its error
    transcripts_wanted: int = 0
    transcripts_obtained: int = 0


class Coded(Gathered):
    codebook: Codebook | None  # None: there was nothing to fit it on
    count: int
    with_mentions: int
    by_aspect: dict[str, int]
    by_polarity: dict[str, int]
    newest: datetime.date | None
    teaching: Teaching | None = None
    left: int = 0  # gathered records that chunks are still to go through; until then the counts are of the first set


class CodedReviews(Coded):
    pass


class CodedPosts(Coded):
    pass
