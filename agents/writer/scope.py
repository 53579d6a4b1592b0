"""Chapter 1: where the evidence came from, what was removed, and what it cannot show."""

from agents.study import EVERYTHING, if_known, shown
from agents.writer.draft import BLANK, Draft, part, row
from agents.writer.limitations import limitations, period
from agents.writer.spot_check import carried_over, spot_check
from tools.facts import confidence
from tools.facts.basis import RATED, REVIEWS
from tools.language import Label
from tools.report.citations import shortened
from tools.report.facts import Selection, tagged
from tools.report.sentences import Slot, say, series
from tools.report.tree import Block, Bullets, Cell, Chart, Paragraph, Section, Table, Trace
from tools.tallies import Removal

KINDS = {"review": say("reviews"), "post": say("posts")}
SAMPLING = {
    "natural": say("The star mix of the sample"),
    "weighted": say("The star mix of the sample, before it was weighted to each product's true mix"),
    "stratified": say("These reviews look collected star by star, so their mix is not the market's"),
}


def data_scope(draft: Draft) -> Section:
    notes = [limitation.text for limitation in limitations(draft)]
    return Section(
        id="scope",
        title=say("Data scope"),
        blocks=[
            _sources(draft),
            *_make_up(draft),
            _rows(draft),
            *carried_over(draft),
            *spot_check(draft),
            *part("scope.limitations", say("Limitations"), [Bullets(id="scope.limitations.list", items=[*notes])]),
        ],
    )


def _sources(draft: Draft) -> Block:
    rows = [_source(draft, name, source) for name, source in confidence.sources(draft.basis).items()]
    return Table(
        id="scope.sources",
        title=say("The evidence, by source"),
        columns=[say("Source"), say("Texts"), say("Spread over"), say("Dates"), say("Likes"), say("Weight")],
        rows=[row(*cells) for cells in rows],
        note=say(
            "A source's weight is its confidence over the sum of all. "
            "Confidence comes from sample size, stability, coverage and completeness."
        ),
    )


def _source(draft: Draft, name: str, source: Selection) -> list[Slot | None]:
    (kind,), (platform,) = source.having
    reviews = kind == "kind:review"
    spread = draft.fact("distinct", EVERYTHING, source, "product:" if reviews else "thread:")
    over = say("{count} products", count=shown(spread)) if reviews else say("{count} threads", count=shown(spread))
    likes = draft.find("total", EVERYTHING, source, "likes")
    return [
        draft.label(platform),
        draft.how_many(source, EVERYTHING),
        over if spread.value else None,
        period(draft, source),
        if_known(likes),
        shown(draft.fact("source_weight", EVERYTHING, source, name)),
    ]


def _make_up(draft: Draft) -> list[Block]:
    blocks: list[Block] = []
    if draft.corpus.count(REVIEWS & RATED):
        counts = [shown(draft.fact("count", tagged(f"stars:{stars}"), REVIEWS & RATED)) for stars in range(1, 6)]
        blocks.append(
            Chart(
                id="scope.stars",
                form="columns",
                title=SAMPLING[draft.basis.sampling],
                categories=[Label.verbatim(f"{stars}★") for stars in range(1, 6)],
                traces=[Trace(name=say("Reviews"), points=[*counts])],
            )
        )
    marks = {"is:verified": say("verified purchases"), "is:vine": say("Vine reviews")}
    groups = {tag: draft.label(tag) for tag in draft.corpus.counts("country:", REVIEWS)} | marks
    counted = [
        say("{group}: {count}", group=name, count=draft.number(tagged(tag), REVIEWS))
        for tag, name in groups.items()
        if draft.corpus.count(tagged(tag) & REVIEWS)
    ]
    if counted:
        text = say("Among the reviews, {groups}.", groups=series(counted, "comma"))
        blocks.append(Paragraph(id="scope.make-up", text=text, origin="PIPELINE"))
    return blocks


def _rows(draft: Draft) -> Block:
    def rows(*arguments: str) -> Slot:
        return shown(draft.fact("rows", EVERYTHING, EVERYTHING, *arguments))

    read = [
        row(say("Read from {source}", source=source.name), rows("read", str(index)), BLANK)
        for index, source in enumerate(draft.scope.sources)
    ]
    # One filter reports once for each file that it ran on.
    filters: dict[str, dict[str, Removal]] = {}
    for index, removal in enumerate(draft.scope.removals):
        if removal.count:
            filters.setdefault(removal.model_dump_json(include={"reason", "kind"}), {})[str(index)] = removal
    removed = [_removed(list(removals.values()), rows("removed", *removals)) for removals in filters.values()]
    if len(read) > 8:
        read = [row(say("Read from all files and services"), rows("read"), BLANK)]
    return Table(
        id="scope.rows",
        title=say(
            "Of {read} rows read, {used} are evidence", read=rows("read"), used=draft.number(EVERYTHING, EVERYTHING)
        ),
        columns=[say("Step"), say("Rows"), say("Examples")],
        rows=[*read, *removed, row(say("Used as evidence"), draft.number(EVERYTHING, EVERYTHING), BLANK)],
    )


def _removed(removals: list[Removal], count: Slot) -> list[Cell]:
    examples = [example for removal in removals for example in removal.examples][:3]
    return row(
        say("Removed from {kind}: {reason}", kind=KINDS[removals[0].kind], reason=removals[0].reason),
        count,
        series([say("“{words}”", words=shortened(example)) for example in examples], "comma"),
    )
