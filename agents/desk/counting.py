"""The tools that look at one topic: how many, in what words, and since when."""

from agents.desk.calls import About, Answer, CannotAnswerError, Side
from agents.desk.dossier import Dossier, Group, Topic
from agents.study import EVERYTHING, FEWEST_VOICES, shown
from tools.facts.basis import POSTS
from tools.facts.tags import family_of
from tools.report.facts import Fact, Selection, tagged
from tools.report.sentences import Slot, say, series
from tools.report.tree import Chart, Quotes, Trace

FEW_TEXTS, MOST_PERIODS, QUOTES = 30, 12, 3
CODED = say("A program coded each text, and gets some wrong. Select a figure to read the texts behind it.")
BY_WORD = say("This counts a word, whatever the text says about it.")
THIN = say("Few texts are behind this, so it is only a hint.")


def count(asked: About, dossier: Dossier) -> Answer:
    if asked.topic == "rating":
        return _rating(asked, dossier)
    if not asked.topic:
        return _size(asked, dossier)
    pairs = [(topic, dossier.group(asked.among, topic.polarity)) for topic in _sides(asked, dossier)]
    (first, among), tally = pairs[0], dossier.draft.corpus.count
    is_a_bare_word = family_of(asked.topic) == "word" and not asked.among
    if is_a_bare_word and not tally(first.selection & among.selection) and tally(first.selection & POSTS):
        return count(asked.model_copy(update={"among": ["kind:post"]}), dossier)  # only posts speak of it
    shares = [(topic.did, dossier.draft.fact("share", topic.selection, group.selection)) for topic, group in pairs]
    return Answer(
        lines=[*(share_line(dossier, *pair) for pair in pairs), *_details(dossier, *pairs[0])],
        notes=notes_on(asked.topic, shares[0][1]),
        chart=bars(say("Share of the texts"), shares) if len(shares) > 1 else None,  # one bar compares nothing
        quotes=[quote for pair in pairs for quote in quoted(dossier, *pair, QUOTES + 1 - len(pairs))],
    )


def quotes(asked: About, dossier: Dossier) -> Answer:
    topics = _sides(asked, dossier) if asked.topic not in ("", "rating") else _verdicts(asked.side)
    lines: list[Slot] = []
    found: list[Quotes] = []
    for topic in topics:
        group = dossier.group(asked.among, topic.polarity)
        lines.append(share_line(dossier, topic, group))
        found += quoted(dossier, topic, group, 2 * QUOTES // len(topics))
    return Answer(lines=lines, notes=notes_on(asked.topic), quotes=found, answered=bool(found))


def trend(asked: About, dossier: Dossier) -> Answer:
    if asked.topic in ("", "rating"):
        return _ratings_over_time(asked, dossier)
    topic = dossier.topic(asked.topic, "praise" if asked.side == "praise" else "complaint")
    draft, group = dossier.draft, dossier.group(asked.among, topic.polarity)
    factor = draft.find("trend", topic.selection, group.selection, *["opinions"] * bool(topic.aspect))
    if not factor or not factor.interval:
        raise CannotAnswerError(say("Too few dated texts speak of this, or over too short a time, to show a trend."))
    slots = {"what": topic.did, "factor": shown(factor, "interval")}
    line = say("the share that {what} shows no clear trend: its yearly factor is {factor}.", **slots)
    if is_clear(factor) and factor.value > 1:
        line = say("the share that {what} is rising: its yearly factor is {factor}.", **slots)
    elif is_clear(factor):
        line = say("the share that {what} is falling: its yearly factor is {factor}.", **slots)
    method = say("The factor compares each product with itself, per opinion given. The chart shows plain shares.")
    return Answer(
        lines=[within(group, line), share_line(dossier, topic, group)],
        notes=[method, *notes_on(asked.topic)],
        chart=bars(say("Share of the texts"), _periods(dossier, "share", topic.selection, group)),
        quotes=quoted(dossier, topic, group, 2),
    )


def share_line(dossier: Dossier, topic: Topic, group: Group) -> Slot:
    share, tally = (dossier.draft.fact(method, topic.selection, group.selection) for method in ("share", "count"))
    slots = {"share": shown(share, "interval"), "what": topic.did, "tally": shown(tally, "full")}
    return within(group, say("{share} {what}: {tally}.", **slots))


def within(group: Group, line: Slot) -> Slot:
    return say("Among {group}, {sentence}", group=group.name, sentence=line) if group.name else line


def quoted(dossier: Dossier, topic: Topic, group: Group, most: int) -> list[Quotes]:
    quotes = dossier.draft.quoter.pick(support := topic.selection & group.selection, most, topic.polarity)
    return [Quotes(id="quotes", quotes=quotes, support=support)] if quotes else []


def notes_on(topic: str, *shares: Fact) -> list[Slot]:
    thin = any(share.base < FEW_TEXTS for share in shares)
    return [*[THIN] * thin, BY_WORD if family_of(topic) == "word" else CODED]


def bars(title: Slot, rows: list[tuple[Slot, Fact]]) -> Chart | None:
    trace = Trace(name=title, points=[shown(fact) for _, fact in rows])
    names = [name for name, _ in rows]
    return Chart(id="chart", form="bars", title=title, categories=names, traces=[trace]) if rows else None


def is_clear(fact: Fact) -> bool:
    return fact.p_value is not None and fact.p_value < 0.05


def _sides(asked: About, dossier: Dossier) -> list[Topic]:
    """Asked of an aspect in general, both sides are told."""
    both = asked.side == "either" and family_of(asked.topic) == "aspect"
    sides: list[Side] = ["complaint", "praise"] if both else [asked.side]
    return [dossier.topic(asked.topic, side) for side in sides]


def _verdicts(side: Side) -> list[Topic]:
    against = Topic(tagged("has:negative"), say("complained about something"), "negative")
    in_favour = Topic(tagged("has:positive"), say("praised something"), "positive")
    return {"complaint": [against], "praise": [in_favour], "either": [against, in_favour]}[side]


def _details(dossier: Dossier, topic: Topic, group: Group) -> list[Slot]:
    """What exactly goes wrong, and what it costs, as the report has them."""
    draft = dossier.draft
    if topic.polarity != "negative" or not (chain := draft.chains.get(topic.aspect or "")):
        return []
    tallies = [(issue, draft.fact("count", issue.selection, group.selection)) for issue in chain.signal.issues]
    named = [say("{name} ({count})", name=i.name, count=shown(n)) for i, n in tallies if n.hits >= FEWEST_VOICES]
    lines: list[Slot] = [say("The complaints name these: {issues}.", issues=series(named, "comma"))] if named else []
    if not group.name and draft.ranking == "stake" and chain.signal.proven:
        lines.append(say("They put {stake} at stake.", stake=shown(draft.stars("stake", chain.signal.aspect))))
    return lines


def _rating(asked: About, dossier: Dossier) -> Answer:
    draft, group = dossier.draft, dossier.rated(asked.among)
    mean, base = draft.fact("rating", EVERYTHING, group.selection), draft.how_many(EVERYTHING, group.selection)
    stars = [("★" * n, draft.fact("share", tagged(f"stars:{n}"), group.selection)) for n in range(5, 0, -1)]
    line = say("the average rating is {rating}, over {base}.", rating=shown(mean, "interval"), base=base)
    chart = bars(say("Share of the texts"), [(series([name]), share) for name, share in stars])
    return Answer(lines=[within(group, line)], chart=chart)


def _size(asked: About, dossier: Dossier) -> Answer:
    group = dossier.group(asked.among)
    return Answer(
        lines=[
            within(group, say("the study has {number}.", number=dossier.draft.how_many(EVERYTHING, group.selection)))
        ]
    )


def _ratings_over_time(asked: About, dossier: Dossier) -> Answer:
    group = dossier.rated(asked.among)
    if len(periods := _periods(dossier, "rating", EVERYTHING, group)) < 2:
        raise CannotAnswerError(say("Too few dated texts speak of this, or over too short a time, to show a trend."))
    (then, before), (now, after) = periods[0], periods[-1]
    slots = {"then": then, "now": now, "before": shown(before, "interval"), "after": shown(after, "interval")}
    line = say("the average rating was {before} in {then}, and {after} in {now}.", **slots)
    note = say("Other products were reviewed in each period, so this need not be a change in any one of them.")
    return Answer(lines=[within(group, line)], notes=[note], chart=bars(say("Average rating"), periods))


def _periods(dossier: Dossier, method: str, of: Selection, group: Group) -> list[tuple[Slot, Fact]]:
    """Years, or quarters where there are few years."""
    draft = dossier.draft
    for family in ("year:", "quarter:"):
        tags = sorted(tag for tag, n in draft.corpus.counts(family, group.selection).items() if n >= FEW_TEXTS)
        if len(tags) > 3:
            break
    return [(draft.label(tag), draft.fact(method, of, group.selection & tagged(tag))) for tag in tags[-MOST_PERIODS:]]
