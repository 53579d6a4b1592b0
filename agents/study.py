"""One study's evidence as the analysts and the writer see it: facts on request, and names in both languages."""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

from babel import Locale

from agents.artifacts import Recoding, Scope
from agents.context import Context
from tools import facets
from tools.facts import Corpus
from tools.facts.basis import HIGH, LOW, POSTS, RATED, REVIEWS, Basis
from tools.facts.ledger import Ledger
from tools.facts.tags import family_of, value_of
from tools.language import LOCALES, Label
from tools.records import Evidence
from tools.report.citations import platform_name, shortened
from tools.report.facts import Fact, Measure, Selection, tagged
from tools.report.sentences import Figure, Show
from tools.report.spot_labels import SpotLabels

EVERYTHING = Selection()
FEWEST_VOICES = 3
FEWEST_IN_BAND = 10
FEWEST_RATED = 30
TOO_GENERAL = ("Performance", "Features", "Match with the listing")  # "works great" is nothing to put on a listing
PRICE = "Price and value"  # "A waste of money" follows from another fault, and no design fixes it.


class Study:
    def __init__(self, context: Context) -> None:
        self.brief, self.edits, self.scope = context.pack.brief, context.pack.edits, context.read(Scope)
        self.labels, self.basis = context.pack.labels, _shared_basis(context.workspace.evidence(), self.scope)
        self.measure_with(self.labels.spot_check)
        self.has_reviews, self.has_posts = (bool(self.corpus.count(kind)) for kind in (REVIEWS, POSTS))
        self.core = REVIEWS if self.has_reviews else POSTS
        self.stratified = self.basis.sampling == "stratified"
        self.aspects = {aspect.name: aspect for aspect in self.scope.aspects}
        self.too_general, self.price = self.now_called(TOO_GENERAL), self.now_called([PRICE])

    def measure_with(self, spot_check: SpotLabels | None) -> None:
        self.basis = self.basis.with_spot_check(spot_check)
        self.corpus, self.ledger = self.basis.corpus, Ledger(self.basis)
        self.corrected = bool(self.basis.spot and self.basis.spot.corrects)

    @cached_property
    def ranking(self) -> Literal["stake", "odds", "share"]:
        """The best way that this sample allows to say which complaints matter."""
        low, high = (self.corpus.count(REVIEWS & band) for band in (LOW, HIGH))
        if self.stratified:
            return "odds" if min(low, high) >= FEWEST_IN_BAND else "share"
        return "stake" if low and high and self.corpus.count(REVIEWS & RATED) >= FEWEST_RATED else "share"

    def shown(self, scope: str = "product") -> list[str]:
        hidden = self.edits.hidden_aspects
        return sorted(name for name, aspect in self.aspects.items() if aspect.scope == scope and name not in hidden)

    def band(self, polarity: str) -> Selection:
        """Where shares of praise or complaint mean something: a sample drawn star by star has none for the whole."""
        if not self.stratified:
            return self.core
        bands = (LOW, HIGH) if polarity == "negative" else (HIGH, LOW)
        return next((REVIEWS & band for band in bands if self.corpus.count(REVIEWS & band)), REVIEWS)

    def find(
        self,
        method: str,
        of: Selection = EVERYTHING,
        among: Selection | None = None,
        *arguments: str,
        against: Selection | None = None,
    ) -> Fact | None:
        among = self.core if among is None else among
        return self.ledger.fact(Measure(method=method, of=of, among=among, against=against, arguments=arguments))

    def fact(
        self,
        method: str,
        of: Selection = EVERYTHING,
        among: Selection | None = None,
        *arguments: str,
        against: Selection | None = None,
    ) -> Fact:
        """For a measure that the caller knows the evidence can give."""
        if fact := self.find(method, of, among, *arguments, against=against):
            return fact
        raise LookupError(f"The evidence gives no {method} of {of} among {among}.")

    def stars(self, method: str, aspect: str, among: Selection = REVIEWS) -> Fact:
        """An aspect's `penalty`, `reward` or `stake`."""
        return self.fact(method, praise(aspect) if method == "reward" else complaint(aspect), among & RATED, aspect)

    def weight(self, aspect: str, among: Selection = EVERYTHING) -> Fact | None:
        """What complaints about the aspect are ranked by."""
        if self.ranking == "stake":
            return self.find("stake", complaint(aspect), REVIEWS & among & RATED, aspect)
        if self.ranking == "odds":
            return self.find("odds", complaint(aspect), REVIEWS & among & LOW, against=REVIEWS & among & HIGH)
        return self.find("share", complaint(aspect), self.band("negative") & among)

    def trend(self, aspect: str) -> Fact | None:
        return self.find("trend", complaint(aspect), self.band("negative"), "opinions")

    def common(self, prefix: str, among: Selection, limit: int, fewest: int = FEWEST_VOICES) -> list[str]:
        """The commonest tags with this prefix that enough different people stand behind."""
        tags = [tag for tag, count in self.corpus.counts(prefix, among).items() if count >= fewest and value_of(tag)]
        return [tag for tag in tags[: 3 * limit] if self.corpus.voices(tagged(tag) & among) >= FEWEST_VOICES][:limit]

    def name(self, aspect: str) -> Label:
        """Lower case, for running text; with "&", so that a list of names can still use "and"."""
        first, *rest = aspect.replace(" and ", " & ").split(" ", 1)
        english = " ".join([first.lower() if first[1:].islower() else first, *rest])
        return Label(en=english, zh=self.aspects[aspect].name_zh)

    def label(self, tag: str) -> Label:
        family, value = family_of(tag), value_of(tag)
        if family == "product":
            name = self._product_name(tag)
            return Label(en=f"product {name}", zh=f"产品{name}") if name.isdigit() else Label.verbatim(name)
        if family == "thread":
            titles = (record.thread_title or record.title for record in self.corpus.matching(tagged(tag)))
            return Label.verbatim(shortened(next(filter(None, titles), value)))
        if family == "platform":
            return (
                Label(en="unnamed source", zh="未注明来源")
                if value == "unknown"
                else Label.verbatim(platform_name(value))
            )
        if family == "country":
            return country_name(value)
        return Label.verbatim(value) if family in ("year", "quarter") else facets.label(family, value)

    def has_heir(self, aspect: str) -> bool:
        """Whether the study has this aspect, under its name or a later one."""
        return not self.aspects.keys().isdisjoint(self.now_called([aspect]))

    def now_called(self, aspects: Sequence[str]) -> list[str]:
        """An earlier study's merge is passed over where this one lacks its parts, so the old names count too."""
        carried = Recoding(records="", aspects=[], applied=self.labels.carried.renames).heirs(aspects)
        names = list(dict.fromkeys([*aspects, *carried]))
        return self.scope.recoding.heirs(names) if self.scope.recoding else names

    def _product_name(self, tag: str) -> str:
        listing = self.basis.listings[tag]
        if not listing.title:
            return " ".join(filter(None, (listing.brand, listing.id)))
        name = shortened(listing.title, 44)
        alike = [other for other in self.basis.listings.values() if (other.title or "")[:30] == listing.title[:30]]
        return f"{name} ({listing.id})" if len(alike) > 1 and name != listing.title else name


def country_name(code: str) -> Label:
    return Label(**{language: Locale.parse(name).territories.get(code, code) for language, name in LOCALES.items()})


def complaint(aspect: str) -> Selection:
    return tagged(f"negative:{aspect}")


def praise(aspect: str) -> Selection:
    return tagged(f"positive:{aspect}")


def opinion(aspect: str) -> Selection:
    return tagged(f"opinion:{aspect}")


def leaning(side: str, aspect: str) -> Selection:
    return tagged(f"leans:{side}/{aspect}")


def shown(fact: Fact, show: Show = "value") -> Figure:
    return Figure(fact=fact.id, show=show)


def if_known(fact: Fact | None, show: Show = "value") -> Figure | None:
    return shown(fact, show) if fact else None


class SharedEvidence(list[Evidence]):
    """Seven steps in a row read the same evidence, so it carries its index, and the two are let go together."""

    def __init__(self, records: Iterable[Evidence]) -> None:
        super().__init__(records)
        self._indexing = threading.Lock()
        self._indexed: tuple[Scope, Basis] | None = None

    def basis(self, scope: Scope) -> Basis:
        with self._indexing:
            if not self._indexed or self._indexed[0] != scope:
                self._indexed = scope, Basis(Corpus(self), scope.aspects, scope.products, scope.sources, scope.removals)
            return self._indexed[1]


def _shared_basis(evidence: Sequence[Evidence], scope: Scope) -> Basis:
    return (evidence if isinstance(evidence, SharedEvidence) else SharedEvidence(evidence)).basis(scope)
