"""Chapter 5: three to five actions, each with its evidence, the evidence against it, and whom it serves."""

from collections.abc import Callable
from dataclasses import dataclass, field

from agents.cross_analysis.attribution import Segment
from agents.cross_analysis.confirming import capped, confirmation
from agents.cross_analysis.conflicts import Alignment, tone_gap
from agents.cross_analysis.join import Chain
from agents.cross_analysis.personas import members, who
from agents.study import EVERYTHING, FEWEST_VOICES, complaint, opinion, praise, shown
from agents.writer import alignment, breakdowns
from agents.writer.draft import GRADES, KANO, Draft, counted, prose, slug
from agents.writer.remedies import bar, done_criterion, remedy
from tools.facts.basis import POSTS, REVIEWS
from tools.facts.confidence import Grade, confidence
from tools.language import Label
from tools.report.facts import Fact, Selection, tagged
from tools.report.sentences import Slot, say, series
from tools.report.tree import Block, Entries, Entry, Section, Tone

MOST_FINDINGS = 5
CLAIMED = 2
REPEATED = 0.6  # of the passages behind a headline, already behind an earlier finding


@dataclass
class Finding:
    id: str
    headline: Slot
    aspects: list[str]
    support: Selection
    grade: Grade
    tone: Tone
    evidence: Slot
    action: Slot
    against: Slot
    measure: Callable[[Selection], Fact | None]  # its strength among some records, to test it without the largest group
    quotes: Callable[[str], list[Block]]
    badges: list[Slot] = field(default_factory=list)


def choose_findings(draft: Draft) -> list[Finding]:
    return [finding for finding in all_findings(draft) if finding.id not in draft.edits.dropped_findings]


def all_findings(draft: Draft) -> list[Finding]:
    golden = alignment.golden(draft)
    others = [*([_contradiction(draft, golden)] if golden else []), *([_claim(draft)] if draft.strengths else [])]
    return [_fix(draft, chain) for chain in distinct_fixes(draft)[: MOST_FINDINGS - len(others)]] + others


def distinct_fixes(draft: Draft) -> list[Chain]:
    """A broken hinge is a complaint about the lid and about durability, and is one thing to fix."""

    def repeats(aspect: str, earlier: str) -> bool:
        issue = draft.main_issue(aspect)
        core = issue.selection if issue else complaint(aspect)
        shared = [
            any(
                a.overlaps(b)
                for a in draft.corpus.passages(core, r)
                for b in draft.corpus.passages(complaint(earlier), r)
            )
            for r in draft.corpus.matching(core & draft.core)
        ]
        return sum(shared) > REPEATED * len(shared)

    kept: list[Chain] = []
    for chain in sorted(draft.fixable, key=lambda chain: not chain.signal.priority)[: 2 * MOST_FINDINGS]:
        if not any(repeats(chain.signal.aspect, earlier.signal.aspect) for earlier in kept):
            kept.append(chain)
    return kept


def finding_card(draft: Draft, finding: Finding, place: int) -> Section:
    entries = [
        Entry(name=say("Evidence"), value=finding.evidence),
        Entry(name=say("What to do"), value=finding.action),
        Entry(name=say("For whom"), value=_for_whom(draft, finding)),
        Entry(name=say("Against it"), value=finding.against),
        Entry(name=say("Does it hold?"), value=prose(robustness(draft, finding)[1], _confirmed(draft, finding))),
    ]
    return Section(
        id=finding.id,
        title=say("Finding {place}. {headline}", place=str(place), headline=finding.headline),
        style="card",
        tone=finding.tone,
        badges=[*finding.badges, GRADES[finding.grade]],
        blocks=[Entries(id=f"{finding.id}.case", entries=entries), *finding.quotes(f"{finding.id}.quotes")],
    )


def robustness(draft: Draft, finding: Finding) -> tuple[bool, Slot]:
    groups = draft.corpus.counts("product:", finding.support) | draft.corpus.counts("thread:", finding.support)
    if not groups:
        return False, say("The texts name no product or thread, so this may be true of only one.")
    largest = max(groups, key=lambda tag: groups[tag])
    name, rest = draft.label(largest), EVERYTHING.without(largest)
    whole, left = finding.measure(EVERYTHING), finding.measure(rest)
    if not (whole and left) or draft.corpus.voices(finding.support & rest) < FEWEST_VOICES:
        return False, say("No: it rests on {name} alone.", name=name)
    nothing = whole.unit == "ratio"
    if left.value - nothing < (whole.value - nothing) / 2:
        return False, say(
            "No: without {name}, {whole} falls to {left}.", name=name, whole=shown(whole), left=shown(left)
        )
    return True, say("Yes: without its largest source, {name}, it is {left}.", name=name, left=shown(left, "interval"))


def _confirmed(draft: Draft, finding: Finding) -> Slot | None:
    fact = confirmation(draft, tagged(*finding.support.having[0]))
    return say("The spot check confirmed {share}.", share=shown(fact, "full")) if fact else None


def _fix(draft: Draft, chain: Chain) -> Finding:
    signal, aspect = chain.signal, chain.signal.aspect
    issues = [counted(issue.name, draft.number(issue.selection)) for issue in signal.issues]
    main = draft.main_issue(aspect)
    advice = remedy(main)
    return Finding(
        id=f"fix-{slug(aspect)}",
        headline=say("Fix {trouble}", trouble=draft.trouble(aspect)),
        aspects=[aspect],
        support=complaint(aspect) & draft.core,
        grade=draft.grade(chain),
        tone="bad",
        evidence=prose(
            say("{share} complain of {aspect}.", share=draft.how_often(complaint(aspect)), aspect=draft.name(aspect)),
            _cost(draft, chain),
            say("In detail: {issues}.", issues=series(issues, "comma")) if issues else None,
            breakdowns.trend_sentence(draft, aspect) if signal.trend else None,
        ),
        action=prose(
            say("Specify {function}.", function=advice.function) if advice else None,
            done_criterion(draft, aspect, main),
            bar(draft, aspect),
        ),
        against=_opposed(
            draft, praise(aspect), say("The opposite is said in {count}.", count=draft.how_many(praise(aspect)))
        ),
        measure=lambda among: draft.weight(aspect, among),
        quotes=lambda block_id: breakdowns.issue_quotes(draft, block_id, aspect, 3, issues=[main] if main else None),
        badges=[
            *([Label.verbatim(signal.priority)] if signal.priority else []),
            *([KANO[signal.kano]] if signal.kano != "undetermined" else []),
        ],
    )


def _cost(draft: Draft, chain: Chain) -> Slot | None:
    aspect, weight = chain.signal.aspect, draft.weight(chain.signal.aspect)
    if draft.ranking == "share" or not weight:
        return None
    if not chain.signal.proven:
        return say("Its link to ratings is not proven on this sample.")
    if draft.ranking == "odds":
        return say("Its odds in a low rating are {odds} those in a high one.", odds=shown(weight, "interval"))
    return say(
        "Those reviews rate {drop} lower than others of the same product, which puts {stake} at stake.",
        drop=shown(draft.stars("penalty", aspect)),
        stake=shown(weight, "interval"),
    )


def _contradiction(draft: Draft, found: Alignment) -> Finding:
    aspect, name = found.topic, draft.name(found.topic)
    harsh, kind = (REVIEWS, POSTS) if found.gap > 0 else (POSTS, REVIEWS)
    return Finding(
        id=f"gap-{slug(aspect)}",
        headline=say("Do not let creators promise {aspect} until it is proven", aspect=name)
        if found.gap > 0
        else say("Answer the doubts about {aspect} that owners do not share", aspect=name),
        aspects=[aspect],
        support=complaint(aspect) & harsh,
        grade=capped(draft, confidence(draft.basis, complaint(aspect), harsh).grade, complaint(aspect)),
        tone="insight",
        evidence=prose(alignment.golden_headline(draft), alignment.golden_counts(draft, aspect)),
        action=alignment.golden_action(draft, found),
        against=say(
            "The sources may discuss different products, and {count} on the kinder side complain too.",
            count=draft.taking("negative", aspect, kind),
        ),
        measure=lambda among: tone_gap(draft, aspect, among, "review" if found.gap > 0 else "post"),
        quotes=lambda block_id: breakdowns.issue_quotes(draft, block_id, aspect, 3, harsh),
        badges=[say("Golden Insight")],
    )


def _claim(draft: Draft) -> Finding:
    aspects = [chain.signal.aspect for chain in draft.strengths[:CLAIMED]]
    liked, disliked = (tagged(*(f"{side}:{aspect}" for aspect in aspects)) for side in ("positive", "negative"))
    pitched = [persona.segment for persona in draft.personas if persona.segment.likes and persona.segment.concerns]
    pitches = [_pitch(draft, segment) for segment in pitched]
    shares = [
        say("{share} praise {aspect}.", share=draft.how_often(praise(a), "positive"), aspect=draft.name(a))
        for a in aspects
    ]

    def in_their_words(aspect: str) -> Slot:
        words = [say("“{words}”", words=words) for words in draft.buyers_words(aspect, draft.core, 1)]
        return counted(draft.name(aspect), words[0]) if words else draft.name(aspect)

    return Finding(
        id="claim",
        headline=say("Lead the listing with {aspects}", aspects=series([*map(in_their_words, aspects)])),
        aspects=aspects + [aspect for s in pitched for aspect in (s.likes[0], s.concerns[0])],
        support=liked & draft.core,
        grade=capped(draft, draft.strengths[0].praise_confidence.grade, liked),
        tone="good",
        evidence=prose(*shares),
        action=prose(say("Put {aspect} in the title and the first image.", aspect=draft.name(aspects[0])), *pitches),
        against=_opposed(draft, disliked, say("The same draws complaints in {count}.", count=draft.how_many(disliked))),
        measure=lambda among: draft.find("share", liked, draft.band("positive") & among),
        quotes=lambda block_id: draft.quotes(block_id, praise(aspects[0]) & draft.core, 3, "positive"),
    )


def _pitch(draft: Draft, segment: Segment) -> Slot:
    people, like, concern = who(draft, segment), draft.name(segment.likes[0]), draft.name(segment.concerns[0])
    if like == concern:
        return say("For {who}, prove {aspect}: it both wins and loses them.", who=people, aspect=like)
    return say("For {who}, show {like} and settle {concern}.", who=people, like=like, concern=concern)


def _opposed(draft: Draft, selection: Selection, sentence: Slot) -> Slot:
    return sentence if draft.corpus.count(selection & draft.core) else say("No text takes the other side.")


def _for_whom(draft: Draft, finding: Finding) -> Slot:
    """The persona that raises it most, for its size."""
    topic = finding.support if draft.corpus.count(finding.support & draft.core) else opinion(finding.aspects[0])
    groups = [(persona.segment, members(draft, persona.segment)) for persona in draft.personas]
    groups = [(segment, group) for segment, group in groups if draft.corpus.count(topic & group) >= FEWEST_VOICES]
    if not groups:
        return say("All buyers: no persona stands out on this.")
    segment, group = max(
        groups, key=lambda pair: draft.corpus.count(topic & pair[1]) / (len(draft.corpus.matching(pair[1])) + 10)
    )
    count = shown(draft.fact("count", topic, group), "full")
    return say("Of the personas, {who} raise it most: {count}.", who=who(draft, segment), count=count)
