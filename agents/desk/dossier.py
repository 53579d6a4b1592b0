"""One study as the desk's tools see it: what can be counted, and among whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_, ge, gt, lt
from typing import TYPE_CHECKING

from agents.desk.calls import CannotAnswerError, Side
from agents.study import EVERYTHING, complaint, opinion, praise
from tools.analysis.library import entries
from tools.facts.basis import HIGH, LOW, POSTS, RATED, REVIEWS
from tools.facts.tags import family_of, value_of
from tools.keywords.matching import words
from tools.language import Label
from tools.records import Polarity
from tools.report.facts import Selection, tagged
from tools.report.sentences import Quote, Slot, say, series
from tools.report.tree import Report

if TYPE_CHECKING:  # the writer imports the desk, to answer a brief's questions
    from agents.writer.draft import Draft

SIGNS = ("user", "trait", "place", "purpose")
SPANS = {"since": ge, "after": gt, "before": lt}  # as in the group "since:2020"
KIN = {"user:children": ("user:children", "user:babies")}
POLARITIES: dict[Side, Polarity] = {"complaint": "negative", "praise": "positive"}


@dataclass(frozen=True)
class Topic:
    selection: Selection
    did: Slot  # in the past tense, which suits one text as well as many
    polarity: Polarity | None = None
    aspect: str | None = None


@dataclass(frozen=True)
class Group:
    selection: Selection
    name: Slot | None  # None for the whole study


FIXED_GROUPS = {
    "kind:review": Group(REVIEWS, say("reviews")),
    "kind:post": Group(POSTS, say("posts")),
    "stars:low": Group(LOW, say("reviews with one or two stars")),
    "stars:high": Group(HIGH, say("reviews with four or five stars")),
    "is:verified": Group(tagged("is:verified"), say("verified purchases")),
    "is:vine": Group(tagged("is:vine"), say("Vine reviews")),
    "has:return": Group(tagged("has:return"), say("texts that mention a return")),
}


@dataclass
class Dossier:
    draft: "Draft"
    report: Report

    def topic(self, key: str, side: Side) -> Topic:
        value = value_of(key)
        if family_of(key) == "aspect":
            return self._aspect(value, side)
        if key == "safety":
            return Topic(tagged("has:safety"), say("reported fire, burns, shock or another harm"), "negative")
        if key == "return":
            return Topic(tagged("has:return"), say("mentioned a return"))
        if family_of(key) == "word":
            return Topic(self._held(key), say("said “{words}”", words=value))
        if family_of(key) not in (*SIGNS, "safety", "failure", "part", "motive"):
            raise CannotAnswerError(say("This study has nothing called “{name}”.", name=key))
        selection, name = self._held(*KIN.get(key, [key])), self._labels(key)
        if family_of(key) == "failure":
            return Topic(selection, say("reported that {issue}", issue=say("it {fails}", fails=name)), "negative")
        if family_of(key) == "safety":
            return Topic(selection, say("reported {hazard}", hazard=name), "negative")
        return Topic(selection, say("mentioned {things}", things=name))

    def group(self, keys: Sequence[str], polarity: Polarity | None = None) -> Group:
        """Reviews, unless a key asks for posts. A sample drawn star by star has shares only within a band of stars."""
        parts = [self._part(key) for key in keys]
        selection = reduce(and_, (part.selection for part in parts), EVERYTHING)
        corpus, names = self.draft.corpus, [part.name for part in parts if part.name]
        kind = self.draft.core if corpus.count(selection & self.draft.core) else POSTS
        if kind == REVIEWS and self.draft.stratified and not any(family_of(key) == "stars" for key in keys):
            band = self._part("stars:high" if polarity == "positive" else "stars:low")
            selection, names = selection & band.selection, [*names, *filter(None, [band.name])]
        name = (
            reduce(lambda one, other: say("{group} within {other}", group=one, other=other), names) if names else None
        )
        if not corpus.count(selection & kind):
            raise CannotAnswerError(say("This study has no {group}.", group=name or say("reviews")))
        return Group(selection if kind.having[0] in selection.having else kind & selection, name)

    def marks(self, key: str) -> list[str]:
        """The tags that a text must lack to be outside that group."""
        having = self._part(key).selection.having
        return [
            tag for tags in [each for each in having if each != self.draft.core.having[0]] or having for tag in tags
        ]

    def rated(self, keys: Sequence[str]) -> Group:
        if self.draft.stratified:
            raise CannotAnswerError(say("The reviews were collected star by star, so they give no average rating."))
        group = self.group(keys)
        if not self.draft.corpus.count(group.selection & REVIEWS & RATED):
            raise CannotAnswerError(say("Those texts have no ratings."))
        return Group(group.selection & RATED, group.name)

    @cached_property
    def aspects(self) -> list[str]:
        return [name for scope in ("product", "service", "general") for name in self.draft.shown(scope)]

    def tags(self, *families: str) -> list[str]:
        """Those that any text has, the commonest of each family first."""
        return [tag for family in families for tag in self.draft.corpus.counts(f"{family}:", EVERYTHING)]

    @cached_property
    def brands(self) -> dict[str, list[str]]:
        """Each one's products. Where no brand is given, a title's first word stands for it."""
        found: dict[str, list[str]] = {}
        for tag, product in self.draft.basis.listings.items():
            if name := " ".join(words(product.brand or "") or words(product.title or "")[:1]):
                found.setdefault(name, []).append(tag)
        return found

    @cached_property
    def heirs(self) -> dict[str, list[str]]:
        """What each of the library's aspects is called here, after people's renames."""
        return {entry.name: self.draft.now_called([entry.name]) for entry in entries()}

    @cached_property
    def product_ids(self) -> dict[str, str]:
        """Each id in capitals, with its product's tag. A variant counts as its parent."""
        reviews = self.draft.corpus.matching(REVIEWS)
        pairs = dict.fromkeys((name, each.product) for each in reviews for name in (each.parent_id, each.product_id))
        return {name.upper(): f"product:{product}" for name, product in pairs if name}

    def products_called(self, name: str) -> list[str]:
        return [tag] if (tag := self.product_ids.get(name.upper())) else []

    def quoted(self, quote: Quote) -> str:
        corpus = self.draft.corpus
        return quote.within(corpus.records[corpus.row_of[quote.evidence_id]])

    def _aspect(self, aspect: str, side: Side) -> Topic:
        if aspect not in self.aspects:
            raise CannotAnswerError(say("This study has nothing called “{name}”.", name=aspect))
        name = self.draft.name(aspect)
        selection, did = {
            "complaint": (complaint(aspect), say("complained about {aspect}", aspect=name)),
            "praise": (praise(aspect), say("were satisfied on {aspect}", aspect=name)),
            "either": (opinion(aspect), say("commented on {aspect}", aspect=name)),
        }[side]
        return Topic(selection, did, POLARITIES.get(side), aspect)

    def _part(self, key: str) -> Group:
        family, value = family_of(key), value_of(key)
        if key in FIXED_GROUPS:
            return FIXED_GROUPS[key]
        if persona := next((each for each in self.report.personas if each.id == key), None):
            return Group(persona.support, say("the persona “{name}”", name=persona.text))
        if family == "brand" and value in self.brands:
            return Group(tagged(*self.brands[value]), say("reviews of {product}", product=value.title()))
        if family in SPANS and value.isdigit():
            return self._years(family, int(value))
        if family == "word":
            return Group(self._held(key), say("texts that say “{words}”", words=value))
        if family not in (*SIGNS, "product", "platform", "country", "year", "stars"):
            raise CannotAnswerError(say("This study has nothing called “{name}”.", name=key))
        key = self.product_ids.get(value.upper(), key) if family == "product" else key
        selection = self._held(*KIN.get(key, [key]))
        if family == "stars":
            return Group(selection, say("reviews rated {stars}", stars="★" * int(value)))
        if family == "product":
            return Group(selection, say("reviews of {product}", product=self._labels(key)))
        if family in SIGNS:
            return Group(selection, say("texts that mention {things}", things=self._labels(key)))
        return Group(selection, say("texts from {source}", source=self._labels(key)))

    def _years(self, span: str, year: int) -> Group:
        tags = sorted(tag for tag in self.tags("year") if SPANS[span](int(value_of(tag)), year))
        if not tags:
            raise CannotAnswerError(say("This study has no texts from those years."))
        years = Label.verbatim("–".join(dict.fromkeys(map(value_of, (tags[0], tags[-1])))))
        return Group(tagged(*tags), say("texts from {source}", source=years))

    def _held(self, *tags: str) -> Selection:
        if not self.draft.corpus.count(selection := tagged(*tags)):
            name = value_of(tags[0]).replace("_", " ")
            raise CannotAnswerError(say("The study's texts say nothing of “{name}”.", name=name))
        return selection

    def _labels(self, key: str) -> Slot:
        return series([self.draft.label(tag) for tag in KIN.get(key, [key])], "or")
