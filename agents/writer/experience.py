"""The core circle: what owners praise and complain of, what that costs, and how it varies with use."""

from agents.cross_analysis.join import Chain
from agents.study import EVERYTHING, FEWEST_VOICES, complaint, if_known, praise, shown
from agents.writer import breakdowns, market, wishes
from agents.writer.draft import BLANK, GRADES, KANO, Draft, counted, part, prose, row
from tools.facts.basis import HIGH, LOW, RATED, REVIEWS
from tools.language import Label
from tools.report.facts import Selection, tagged
from tools.report.sentences import Slot, say, series
from tools.report.tree import Block, Cell, Chart, Entries, Entry, Paragraph, Table, Trace

MOST_ROWS = 12
AS_CODED = say(
    "Stars and odds are as the engine coded. Order, priority and confidence allow for the spot check: "
    "see the data scope."
)
RANKINGS = {
    "stake": (
        say("Stars at stake"),
        say(
            "Stars at stake is how common a complaint is, times the drop in rating that goes with it among reviews of "
            "the same product. It is an association, not a promise. Only links that survive a correction for the "
            "number of aspects get a priority."
        ),
    ),
    "odds": (
        say("Odds, low against high ratings"),
        say(
            "The odds of the complaint at one or two stars, over its odds at four or five, on the same product. "
            "Only links that survive a "
            "correction for the number of aspects get a priority, P0 if common. Within a priority, the order is "
            "by the low end of the interval."
        ),
    ),
    "share": (
        say("Share complaining"),
        say("The ratings cannot show what each complaint costs, so this is frequency."),
    ),
}


def core_circle(draft: Draft) -> list[Block]:
    blocks = [
        *part("core.aspects", say("Praise and complaints"), _sentiment(draft)),
        *part("core.priorities", say("What to fix first"), _priorities(draft)),
        *breakdowns.safety(draft),
        *breakdowns.concrete_complaints(draft),
        *part("core.kano", say("What is expected, and what delights"), _kano(draft)),
        *part("core.time", say("When it breaks"), [*breakdowns.lifetimes(draft), *_depth(draft)]),
        *part("core.scenarios", say("Where it is used"), _scenarios(draft)),
        *market.openings(draft),
        *wishes.unmet_needs(draft),
        *breakdowns.trends(draft),
    ]
    return part("core", say("Core circle: experience"), blocks, say("Too few opinions were found to report on."))


def _sentiment(draft: Draft) -> list[Block]:
    if not (aspects := draft.discussed[:16]):
        return []
    telling = [aspect for aspect in aspects if aspect not in draft.leftovers] or aspects
    liked, disliked = (max(telling, key=lambda a: draft.sides(a, draft.core)[side]) for side in (0, 1))
    title = say(
        "Praise centres on {liked}, and complaints on {disliked}",
        liked=draft.name(liked),
        disliked=draft.name(disliked),
    )
    if liked == disliked:
        title = say("Both praise and complaints centre on {aspect}", aspect=draft.name(liked))
    bands = draft.band("negative"), draft.band("positive")
    names = (say("Complaints, at one or two stars"), say("Praise, at four or five stars"))
    if bands[0] == bands[1]:
        names = say("Complaints"), say("Praise")
    chart = Chart(
        id="core.aspects.chart",
        form="diverging",
        title=title,
        categories=[*map(draft.name, aspects)],
        traces=[
            Trace(
                name=names[0], tone="bad", points=[shown(draft.fact("share", complaint(a), bands[0])) for a in aspects]
            ),
            Trace(
                name=names[1], tone="good", points=[shown(draft.fact("share", praise(a), bands[1])) for a in aspects]
            ),
        ],
        note=prose(
            say("The share of texts with at least one such mention. Click a bar for its base and its texts."),
            say("The bars are corrected by the spot check.") if draft.corrected else None,
        ),
    )
    apart = [
        say("{aspect} {tally}", aspect=draft.name(aspect), tally=tally)
        for aspect in draft.shown("general") + draft.shown("service")
        if (tally := draft.tally(aspect, draft.core).text)
    ]
    note = say("Kept apart from the product's own aspects (praise / complaints): {list}.", list=series(apart, "comma"))
    return [chart, *([Paragraph(id="core.aspects.apart", text=note, style="note", origin="PIPELINE")] if apart else [])]


def _priorities(draft: Draft) -> list[Block]:
    if not (chains := draft.complaints[:MOST_ROWS]):
        return []
    heading, method = RANKINGS[draft.ranking]
    vague = say("Complaints about {aspects} are too general to rank.", aspects=draft.names(draft.leftovers))
    first = draft.name(chains[0].signal.aspect)
    title = say("Complaints about {aspect} go with the lowest ratings", aspect=first)
    if draft.ranking == "stake":
        title = say("Complaints about {aspect} put the most stars at stake", aspect=first)
    if not chains[0].signal.proven:
        title = say("Complaints about {aspect} rank first, with no proven link to ratings", aspect=first)
    extra = {
        "stake": [say("Complain"), say("Rating drop")],
        "odds": [say("At one or two stars"), say("At four or five stars")],
        "share": [],
    }[draft.ranking]
    table = Table(
        id="core.priorities.table",
        title=title,
        columns=[say("Aspect"), say("Priority"), heading, *extra, say("Confidence")],
        rows=[_priority_row(draft, chain) for chain in chains],
        note=prose(method, vague if draft.leftovers else None, AS_CODED if draft.corrected else None),
    )
    return [table]


def _priority_row(draft: Draft, chain: Chain) -> list[Cell]:
    aspect, priority = chain.signal.aspect, chain.signal.priority
    weight = draft.weight(aspect)
    extra: list[Slot] = []
    if draft.ranking == "stake":
        extra = [draft.how_often(complaint(aspect)), shown(draft.stars("penalty", aspect))]
    elif draft.ranking == "odds":
        extra = [shown(draft.fact("share", complaint(aspect), REVIEWS & band), "full") for band in (LOW, HIGH)]
    return row(
        draft.name(aspect),
        Cell(text=Label.verbatim(priority), shade=-0.9 if priority == "P0" else -0.4) if priority else BLANK,
        if_known(weight, "full" if draft.ranking == "share" else "interval"),
        *extra,
        GRADES[draft.grade(chain)],
    )


def _kano(draft: Draft) -> list[Block]:
    if not draft.chains:
        return []
    if draft.ranking == "share":
        text = say("The ratings cannot tell must-haves from delighters here, so every KANO class is undetermined.")
        return [Paragraph(id="core.kano.undetermined", text=text)]
    classes = {name: [a for a in draft.discussed if draft.chains[a].signal.kano == name] for name in KANO}
    entries = [
        Entry(name=KANO[name], value=draft.names(aspects) if aspects else say("none"))
        for name, aspects in classes.items()
    ]
    blocks: list[Block] = [Entries(id="core.kano.classes", entries=entries, origin="PIPELINE")]
    told = [aspect for name in ("must_be", "performance", "delighter") for aspect in classes[name][:5]]
    if told and draft.ranking == "stake":
        blocks.append(
            Chart(
                id="core.kano.chart",
                form="diverging",
                title=say("A must-have only costs stars; a delighter only earns them"),
                categories=[
                    say("{aspect} ({kano})", aspect=draft.name(a), kano=KANO[draft.chains[a].signal.kano]) for a in told
                ],
                traces=[
                    Trace(
                        name=say("Lower with a complaint"),
                        tone="bad",
                        points=[shown(draft.stars("penalty", a)) for a in told],
                    ),
                    Trace(
                        name=say("Higher with praise"),
                        tone="good",
                        points=[shown(draft.stars("reward", a)) for a in told],
                    ),
                ],
                note=say("Ratings have less room to rise than to fall, and the classes allow for that."),
            )
        )
    return blocks


def _depth(draft: Draft) -> list[Block]:
    depths = [f"owned:{depth}" for depth in ("first", "regular", "long")]
    depths = [tag for tag in depths if draft.corpus.voices(tagged(tag) & draft.core) >= FEWEST_VOICES]
    if len(depths) < 2:
        return []
    rated = draft.ranking == "stake"
    table = Table(
        id="core.time.depth",
        title=say("How opinion changes with depth of experience"),
        columns=[
            say("Depth"),
            say("Texts"),
            *([say("Rating")] * rated),
            say("Most praised"),
            say("Most complained of"),
        ],
        rows=[
            row(
                draft.label(tag),
                draft.how_many(tagged(tag)),
                *([_rating(draft, tagged(tag))] * rated),
                *(_commonest(draft, side, tagged(tag) & draft.core) for side in ("positive", "negative")),
            )
            for tag in depths
        ],
        note=say(
            "Only texts that say how long the product has been used. Those who state a time often report a failure."
        ),
    )
    return [table]


def _rating(draft: Draft, among: Selection) -> Slot | None:
    fact = draft.find("rating", EVERYTHING, among & REVIEWS & RATED)
    return if_known(fact)


def _commonest(draft: Draft, side: str, among: Selection) -> Slot | None:
    counts = {aspect: draft.corpus.count(tagged(f"{side}:{aspect}") & among) for aspect in draft.chains}
    if not any(counts.values()):
        return None
    aspect = max(counts, key=lambda aspect: counts[aspect])
    return counted(draft.name(aspect), draft.number(tagged(f"{side}:{aspect}"), among))


def _scenarios(draft: Draft) -> list[Block]:
    scenarios = draft.analysis.scenarios
    cells = {a: [draft.tally(a, tagged(tag) & draft.core) for tag in scenarios] for a in draft.discussed}
    filled = [aspect for aspect in cells if any(cell.text for cell in cells[aspect])][:10]
    if not filled:
        return []
    table = Table(
        id="core.scenarios.matrix",
        title=say("Praise / complaints in each scenario"),
        columns=[
            say("Aspect"),
            *(counted(draft.label(tag), draft.number(tagged(tag))) for tag in scenarios),
        ],
        rows=[row(draft.name(aspect), *cells[aspect]) for aspect in filled],
        note=say("Each text counts once, on the side that it mostly takes. Under three texts, a cell is blank."),
    )
    return [table]
