"""What every chapter writes from: the study, its cross-analysis after people's edits, and shared turns of phrase."""

from collections.abc import Iterable
from functools import cached_property

from agents.context import Context
from agents.cross_analysis import CrossAnalysis
from agents.cross_analysis.confirming import capped, is_refuted, reranked
from agents.cross_analysis.issues import Issue, phrases_of
from agents.cross_analysis.join import Chain
from agents.cross_analysis.personas import Persona, as_edited, draft_personas
from agents.study import EVERYTHING, FEWEST_VOICES, Study, complaint, leaning, praise, shown
from agents.writer.quotes import Quoter
from tools.facts.basis import HIGH, LOW, REVIEWS
from tools.facts.confidence import Grade
from tools.facts.tags import issue_tag, says_tag, value_of
from tools.language import Label
from tools.records import Polarity
from tools.report.facts import Fact, Selection, tagged
from tools.report.sentences import Slot, say, series
from tools.report.tree import Block, Cell, Paragraph, Quotes, Section, Tone
from tools.report.wording import Wording

MOSTLY_PRAISED = 0.65
TIMED = 0.15
BLANK = Label.verbatim("")
KANO = {
    "must_be": say("must-have"),
    "performance": say("more is better"),
    "delighter": say("delighter"),
    "indifferent": say("indifferent"),
    "undetermined": say("undetermined"),
}
GRADES = {"high": say("high confidence"), "medium": say("medium confidence"), "low": say("low confidence")}


class Draft(Study):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.analysis = context.read(CrossAnalysis)
        self.stated_limitations = context.pack.limitations
        visible = self.shown()
        chains = {chain.signal.aspect: chain for chain in self.analysis.chains if chain.signal.aspect in visible}
        signals = reranked(self, [chain.signal for chain in chains.values()])
        self.chains = {each.aspect: chains[each.aspect].model_copy(update={"signal": each}) for each in signals}
        self.quoter = Quoter(self.corpus)

    @cached_property
    def complaints(self) -> list[Chain]:
        """What to fix first, first."""
        floor = self.ranking == "odds"
        chains = [c for c in self.chains.values() if c.signal.complaints >= FEWEST_VOICES and c.signal.weight > floor]
        return [chain for chain in chains if chain.signal.aspect not in self.leftovers]

    @cached_property
    def leftovers(self) -> list[str]:
        """A minor catch-all holds the "it does not work" of reviews whose real complaint is counted elsewhere."""
        most = max((chain.signal.complaints for chain in self.chains.values()), default=0)
        return [a for a in self.too_general if a in self.chains and 0 < self.chains[a].signal.complaints < most / 2]

    @cached_property
    def fixable(self) -> list[Chain]:
        return [chain for chain in self.complaints if chain.signal.aspect not in (*self.price, *self.refuted)]

    @cached_property
    def refuted(self) -> list[str]:
        """The aspects whose complaints a spot check found to be mostly miscoded."""
        return [aspect for aspect in self.chains if is_refuted(self, complaint(aspect))]

    @cached_property
    def strengths(self) -> list[Chain]:
        """What is praised most, among what is mostly praised and says something on a listing."""
        sides = {
            aspect: self.sides(aspect, self.band("positive"))
            for aspect in self.chains
            if aspect not in self.too_general and not is_refuted(self, praise(aspect))
        }
        praised = [
            aspect
            for aspect, (liked, disliked) in sides.items()
            if liked >= MOSTLY_PRAISED * (liked + disliked)
            and self.chains[aspect].signal.praise >= FEWEST_VOICES
            and liked
        ]
        # A price is the seller's to set, and marketplaces keep it out of titles.
        return [self.chains[a] for a in sorted(praised, key=lambda aspect: (aspect in self.price, -sides[aspect][0]))]

    @cached_property
    def discussed(self) -> list[str]:
        def volume(aspect: str) -> int:
            return self.chains[aspect].signal.praise + self.chains[aspect].signal.complaints

        return sorted(filter(volume, self.chains), key=lambda aspect: -volume(aspect))

    @cached_property
    def personas(self) -> list[Persona]:
        drafted = draft_personas(self, {persona.id: persona.segment for persona in self.analysis.personas})
        return [as_edited(each, self.edits) for each in drafted if each.id not in self.edits.dropped_personas]

    def grade(self, chain: Chain) -> Grade:
        return capped(self, chain.grade, complaint(chain.signal.aspect))

    def names(self, aspects: Iterable[str]) -> Slot:
        return series([self.name(aspect) for aspect in aspects])

    def how_many(self, selection: Selection, among: Selection | None = None) -> Slot:
        """As in "37 reviews"."""
        among = self.core if among is None else among
        fact = self.find("count", EVERYTHING, selection & among)
        return shown(fact, "full") if fact else say("none")

    def number(self, selection: Selection, among: Selection | None = None) -> Slot:
        return shown(self.fact("count", selection, among))

    def size(self, selection: Selection, among: Selection | None = None) -> Slot:
        """A share with its base, or only a count where the sample's shares mean nothing."""
        if self.stratified:
            return self.how_many(selection, among)
        return shown(self.fact("share", selection, among), "full")

    def how_often(self, selection: Selection, side: Polarity = "negative", among: Selection = EVERYTHING) -> Slot:
        """A share with its base, within a band of stars where the sample was drawn star by star."""
        band = self.band(side)
        share = shown(self.fact("share", selection, band & among), "full")
        if band == REVIEWS & LOW:
            return say("{share} at one or two stars", share=share)
        return say("{share} at four or five stars", share=share) if band == REVIEWS & HIGH else share

    def lifetime(self, failure: Selection) -> Fact | None:
        """The median time to failure, where enough of the reports give one for it to be typical of them."""
        fact = self.find("months", failure)
        reports = self.corpus.count(failure & self.core)
        return fact if fact and fact.base >= max(FEWEST_VOICES, TIMED * reports) else None

    def main_issue(self, aspect: str) -> Issue | None:
        """The commonest concrete complaint, in words that both readers understand where there are such."""
        return max(self.chains[aspect].signal.issues, key=lambda issue: bool(issue.failure), default=None)

    def trouble(self, aspect: str) -> Slot:
        """As in "durability: the cord frays, typically after 5 months"."""
        if not (issue := self.main_issue(aspect)):
            return self.name(aspect)
        what: Slot = say("{aspect}: {issue}", aspect=self.name(aspect), issue=issue.name)
        if issue.selection == tagged(issue_tag(aspect, aspect.lower().removesuffix("s") + "s")):
            what = self.name(aspect)  # not "rust: it rusts"
        lifetime = self.lifetime(issue.selection)
        return say("{what}, typically after {time}", what=what, time=shown(lifetime)) if lifetime else what

    def product_share(self, aspect: str, product: str) -> Fact:
        band = self.band("negative")
        return self.fact("product_share", complaint(aspect), band & tagged(product), against=band)

    def leader(self, aspect: str) -> str | None:
        """The product to learn from: far fewer complaints than the category, and not for want of being discussed."""
        usual = self.fact("share", complaint(aspect), self.band("negative")).value
        shares = {product: self.product_share(aspect, product) for product in self.analysis.products[:40]}

        def praised(among: Selection) -> float:
            return self.corpus.count(praise(aspect) & among) / self.corpus.count(among)

        clear = [product for product, fact in shares.items() if fact.value <= 0.7 * usual and fact.base * usual >= 5]
        earned = [product for product in clear if praised(tagged(product)) >= 0.75 * praised(self.core)]
        return min(earned, key=lambda product: shares[product].value, default=None)

    def sides(self, aspect: str, among: Selection) -> tuple[int, int]:
        """How many texts mostly praise the aspect, and how many mostly complain of it."""
        liked, disliked = (self.corpus.count(leaning(side, aspect) & among) for side in ("positive", "negative"))
        return liked, disliked

    def taking(self, side: Polarity, aspect: str, among: Selection) -> Slot:
        return self.number(tagged(f"{side}:{aspect}") & leaning(side, aspect), among)

    def tally(self, aspect: str, among: Selection) -> Cell:
        """Praise against complaints. Counts stay honest however the sample was drawn."""
        liked, disliked = self.sides(aspect, among)
        if liked + disliked < FEWEST_VOICES:
            return Cell()
        numbers = {
            "praise": self.taking("positive", aspect, among),
            "complaints": self.taking("negative", aspect, among),
        }
        return Cell(text=say("{praise} / {complaints}", **numbers), shade=(liked - disliked) / (liked + disliked + 2))

    def buyers_words(self, aspect: str, among: Selection, most: int) -> dict[str, Selection]:
        """The phrases in which they praise it, and not those that made them members of `among`."""
        within = f"positive:{aspect}"
        unlike = [tagged("has:positive").without(within), complaint(aspect), among]
        return {
            words: tagged(says_tag(within, words)) for words in phrases_of(self, praise(aspect) & among, unlike, most)
        }

    def quotes(
        self, block_id: str, selection: Selection, count: int, side: Polarity | None = None, title: Slot | None = None
    ) -> list[Block]:
        about = [self.aspects[name].definition for name in map(value_of, selection.having[0]) if name in self.aspects]
        heading = Wording(self.ledger.facts, "en").text(title) if title else " ".join(about)
        quotes = self.quoter.pick(selection, count, side, heading)
        tones: dict[Polarity | None, Tone] = {"positive": "good", "negative": "bad"}
        return (
            [Quotes(id=block_id, quotes=quotes, support=selection, title=title, tone=tones.get(side, "plain"))]
            if quotes
            else []
        )


def part(block_id: str, title: Slot, blocks: list[Block], missing: Slot | None = None) -> list[Block]:
    """A section; with nothing to show, one that says what is missing, or none at all."""
    if not blocks and missing:
        blocks = [Paragraph(id=f"{block_id}.missing", text=missing)]
    return [Section(id=block_id, title=title, blocks=blocks)] if blocks else []


def row(*cells: Slot | Cell | None) -> list[Cell]:
    return [cell if isinstance(cell, Cell) else Cell(text=cell) for cell in cells]


def prose(*sentences: Slot | None) -> Slot:
    return series([sentence for sentence in sentences if sentence], "sentences")


def sentence(phrase: Slot) -> Slot:
    return say("{phrase}.", phrase=phrase)


def counted(name: Slot, count: Slot) -> Slot:
    return say("{name} ({count})", name=name, count=count)


def slug(name: str) -> str:
    return "-".join("".join(letter if letter.isalnum() else " " for letter in name.lower()).split())
