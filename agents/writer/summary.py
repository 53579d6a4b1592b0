"""The first screen: whether to enter, what to fix, for whom, what to claim, and how sure that is."""

from agents.cross_analysis.personas import who
from agents.study import EVERYTHING, complaint, shown
from agents.writer import alignment, breakdowns
from agents.writer.draft import GRADES, Draft, prose, sentence
from agents.writer.findings import Finding, robustness
from agents.writer.limitations import limitations, period
from agents.writer.logic import logics
from agents.writer.spot_check import caveat, in_brief
from agents.writer.verdict import NOT_ASSESSED, Verdict
from tools.facts.basis import POSTS, RATED, REVIEWS
from tools.report.facts import tagged
from tools.report.sentences import Slot, say, series
from tools.report.tree import Entries, Entry, Paragraph, Section


def summary(draft: Draft, findings: list[Finding], verdict: Verdict) -> Section:
    conditions = prose(*map(sentence, verdict.conditions[:3]))
    fixes = [finding.aspects[0] for finding in findings if finding.id.startswith("fix-")]
    answers = [
        (say("Fix first"), _fix(draft, fixes[0]) if fixes else say("No complaint is shared by three people.")),
        (
            say("Then"),
            prose(*(sentence(draft.trouble(aspect)) for aspect in fixes[1:3])) if fixes[1:] else None,
        ),
        (say("Build for"), _audience(draft)),
        (say("Claim"), _claim(draft, findings)),
        (say("Golden Insight"), alignment.golden_headline(draft) if draft.has_posts and draft.has_reviews else None),
        (say("Biggest risk"), _risk(draft, fixes)),
        (say("How sure"), _certainty(draft, findings)),
    ]
    return Section(
        id="summary",
        title=say("Summary"),
        blocks=[
            Paragraph(id="summary.verdict", text=prose(verdict.answer, verdict.reason, conditions), style="lead"),
            Entries(id="summary.glance", entries=_tiles(draft), style="tiles", origin="PIPELINE"),
            Entries(id="summary.answers", entries=[Entry(name=name, value=value) for name, value in answers if value]),
            Paragraph(id="summary.data", text=_data(draft), style="note"),
        ],
    )


def _tiles(draft: Draft) -> list[Entry]:
    products = draft.fact("distinct", EVERYTHING, EVERYTHING, "product:")
    rated = draft.ranking == "stake"
    returned = tagged("has:return")
    tiles = [
        (say("Reviews"), draft.number(REVIEWS, EVERYTHING) if draft.has_reviews else None),
        (say("Products"), shown(products) if products.value else None),
        (say("Posts"), draft.number(POSTS, EVERYTHING) if draft.has_posts else None),
        (say("Average rating"), shown(draft.fact("rating", EVERYTHING, REVIEWS & RATED)) if rated else None),
        (say("Reviews that mention a return"), shown(draft.fact("share", returned, REVIEWS)) if rated else None),
    ]
    return [Entry(name=name, value=value) for name, value in tiles if value]


def _fix(draft: Draft, aspect: str) -> Slot:
    weight = draft.weight(aspect)
    at_stake = weight and draft.ranking == "stake" and draft.chains[aspect].signal.proven
    return prose(
        sentence(draft.trouble(aspect)),
        say("{share} complain of {aspect}.", share=draft.how_often(complaint(aspect)), aspect=draft.name(aspect)),
        say("That puts {stake} at stake.", stake=shown(weight)) if weight and at_stake else None,
    )


def _audience(draft: Draft) -> Slot:
    if not draft.personas:
        return say("Too few buyers describe themselves to say.")
    first, *others = draft.personas
    lead = say("{persona}: {size}.", persona=first.name, size=draft.size(first.segment.selection))
    return prose(
        lead, say("Also {others}.", others=series([who(draft, p.segment) for p in others])) if others else None
    )


def _claim(draft: Draft, findings: list[Finding]) -> Slot:
    claim = next((finding for finding in findings if finding.id == "claim"), None)
    logic = [say("The purchase logic is {logic}.", logic=draft.label(tag)) for tag in logics(draft)[:1]]
    return prose(sentence(claim.headline) if claim else say("No aspect is praised enough to claim."), *logic)


def _risk(draft: Draft, fixes: list[str]) -> Slot | None:
    if breakdowns.hazards(draft):
        return say("Safety: owners report {hazards}.", hazards=breakdowns.hazard_counts(draft, 2))
    if rising := [aspect for aspect, chain in draft.chains.items() if chain.signal.trend == "rising"]:
        return breakdowns.trend_sentence(draft, rising[0])
    if fixes and not draft.leader(fixes[0]):
        return say("No product here has solved {aspect}, so it may be hard or costly.", aspect=draft.name(fixes[0]))
    if fixes and (leader := draft.leader(fixes[0])):
        return say("{product} already does well on {aspect}.", product=draft.label(leader), aspect=draft.name(fixes[0]))
    return None


def _certainty(draft: Draft, findings: list[Finding]) -> Slot:
    if not findings:
        return say("Nothing here is firm enough to act on.")
    graded = {grade: [str(place) for place, f in enumerate(findings, 1) if f.grade == grade] for grade in GRADES}
    grades = [
        say("{grade}: {findings}.", grade=GRADES[grade], findings=_numbered(places))
        for grade, places in graded.items()
        if places
    ]
    fragile = [str(place) for place, finding in enumerate(findings, 1) if not robustness(draft, finding)[0]]
    return prose(
        *(grades if grades[1:] else [say("Every finding has {grade}.", grade=GRADES[findings[0].grade])]),
        say("May rest on one product or thread: {findings}.", findings=_numbered(fragile))
        if fragile
        else say("Each holds without its largest product or thread."),
        caveat(draft),
    )


def _numbered(places: list[str]) -> Slot:
    return say("findings {places}", places=series(places)) if places[1:] else say("finding {place}", place=places[0])


def _data(draft: Draft) -> Slot:
    dates = period(draft, EVERYTHING)
    countries = [*map(draft.label, draft.corpus.counts("country:", REVIEWS))]
    missing = list({lack.brief.template: lack.brief for lack in limitations(draft) if lack.brief}.values())
    return prose(
        in_brief(draft),
        say("Evidence from {dates}.", dates=dates) if dates else None,
        say("Countries: {countries}.", countries=series(countries)) if countries else None,
        say("Limits: {missing}.", missing=series(missing, "comma")) if missing else None,
        NOT_ASSESSED,
    )
