"""The tools that set groups, products or aspects against each other."""

from agents.desk.calls import Answer, CannotAnswerError, Comparison, Ranking, Side
from agents.desk.counting import CODED, FEW_TEXTS, THIN, bars, is_clear, notes_on, quoted, share_line, within
from agents.desk.dossier import SIGNS, Dossier, Group, Topic
from agents.study import EVERYTHING, FEWEST_VOICES, shown
from tools import statistics
from tools.facts.basis import POSTS
from tools.facts.tags import family_of, value_of
from tools.records import Polarity
from tools.report.facts import Fact, tagged
from tools.report.sentences import Slot, say

MOST_ROWS, MOST_COMPARED = 5, 40
LONGER = say("People who describe themselves write more, and so mention nearly everything more often.")
UNTESTED = say("Neighbours in this order may differ by chance alone.")


def compare(asked: Comparison, dossier: Dossier) -> Answer:
    if not asked.among:
        raise CannotAnswerError(say("Name a product or a group of people to compare."))
    if asked.topic in ("", "rating"):
        return _overall(asked, dossier)
    topic = dossier.topic(asked.topic, asked.side)
    one, other = _pair(asked, dossier, topic.polarity)
    shares = [dossier.draft.fact("share", topic.selection, group.selection) for group in (one, other)]
    same_kind = shares[0].counted == shares[1].counted
    verdict = _verdict(dossier, topic, one, other) if same_kind else _tones(dossier, topic)
    return Answer(
        lines=[verdict, *(share_line(dossier, topic, group) for group in (one, other))],
        notes=[*[LONGER] * _is_self_described(asked), *notes_on(asked.topic, *shares)],
        chart=bars(say("Share that {what}", what=topic.did), [(_name(one), shares[0]), (_name(other), shares[1])]),
        quotes=quoted(dossier, topic, one, 3),
    )


def rank(asked: Ranking, dossier: Dossier) -> Answer:
    return {"aspects": _aspects, "products": _products, "groups": _groups}[asked.by](asked, dossier)


def _pair(asked: Comparison, dossier: Dossier, polarity: Polarity | None) -> tuple[Group, Group]:
    """The first key is what is compared, and further ones hold for both sides. No text is on both."""
    one, (first, *filters) = dossier.group(asked.among, polarity), asked.among
    other = dossier.group([*asked.against, *filters], polarity)
    if not asked.against and family_of(first) in ("kind", "platform"):
        other = dossier.group(["kind:review" if _are_posts(dossier, one) else "kind:post", *filters], polarity)
    elif not asked.against:
        other = Group(other.selection, say("the rest of {group}", group=other.name) if other.name else say("the rest"))
    other = Group(other.selection.without(*dossier.marks(first)), other.name)
    if not dossier.draft.corpus.count(other.selection):
        raise CannotAnswerError(say("This study has no other texts to compare those with."))
    return one, other


def _verdict(dossier: Dossier, topic: Topic, one: Group, other: Group) -> Slot:
    gap = dossier.draft.find("gap", topic.selection, one.selection, against=other.selection)
    slots = {"one": _name(one), "other": _name(other), "what": topic.did}
    thin = min(dossier.draft.corpus.count(group.selection) for group in (one, other)) < FEW_TEXTS
    if not gap or not gap.interval or (thin and not is_clear(gap)):
        return say("Too few texts are behind this to tell a difference from chance.")
    slots["gap"] = shown(gap, "interval")
    if not is_clear(gap):
        return say(
            "There is no clear difference: {one} {what} about as often as {other}, with a gap of {gap}.", **slots
        )
    if gap.value > 0:
        return say("{one} {what} more often than {other}: the gap is {gap}.", **slots)
    return say("{one} {what} less often than {other}: the gap is {gap}.", **slots)


def _tones(dossier: Dossier, topic: Topic) -> Slot:
    """Posts say less of everything than reviews do, so their shares cannot be subtracted."""
    draft, aspect = dossier.draft, topic.aspect or ""
    for kind in ("review", "post") if aspect in draft.basis.specific else ():
        gap = draft.find("tone_gap", tagged(f"opinion:{aspect}"), EVERYTHING, aspect, kind)
        if gap and gap.value > 0 and is_clear(gap):
            slots: dict[str, Slot] = {"aspect": draft.name(aspect), "size": shown(gap, "interval")}
            reviews = say("reviews are harsher than posts on {aspect}, by {size}", **slots)
            posts = say("posts are harsher than reviews on {aspect}, by {size}", **slots)
            return say("{phrase}.", phrase=reviews if kind == "review" else posts)
    return say("Reviews and posts show no clear difference in tone on this; their plain shares cannot be compared.")


def _overall(asked: Comparison, dossier: Dossier) -> Answer:
    draft, (one, other) = dossier.draft, _pair(asked, dossier, "negative")
    if _are_posts(dossier, one) != _are_posts(dossier, other):
        raise CannotAnswerError(say("Reviews and posts can be compared on one aspect at a time. Name one."))
    lines, chart = _ratings(dossier, one, other), None
    if asked.topic == "rating" and not lines:
        raise CannotAnswerError(say("Those texts give no average rating to compare."))
    topics = [] if asked.topic else [dossier.topic(f"aspect:{name}", "complaint") for name in _ranked(dossier)]
    gaps = [(t, gap) for t in topics if (gap := draft.find("gap", t.selection, one.selection, against=other.selection))]
    gaps = sorted(gaps, key=lambda pair: -abs(pair[1].value))
    chances = statistics.corrected([gap.p_value for _, gap in gaps])
    clear = [topic for (topic, _), chance in zip(gaps, chances, strict=True) if chance < 0.05]
    lines += [_verdict(dossier, topic, one, other) for topic in clear[:3]]
    if topics:
        alike = say("No complaint clearly differs between {one} and {other}.", one=_name(one), other=_name(other))
        lines += [] if clear else [alike]
        chart = _aspects(Ranking(among=asked.among), dossier).chart
    worse = next((topic for topic, gap in gaps if topic in clear and gap.value > 0), None)
    thin = any(draft.corpus.count(group.selection) < FEW_TEXTS for group in (one, other))
    notes = [*[THIN] * thin, *[LONGER] * _is_self_described(asked), CODED]
    return Answer(lines=lines, notes=notes, chart=chart, quotes=quoted(dossier, worse, one, 3) if worse else [])


def _ratings(dossier: Dossier, *groups: Group) -> list[Slot]:
    means = [dossier.draft.find("rating", EVERYTHING, group.selection & tagged("is:rated")) for group in groups]
    if dossier.draft.stratified or not (means[0] and means[1]):
        return []
    slots = {"one": _name(groups[0]), "other": _name(groups[1]), "first": shown(means[0], "interval")}
    slots["second"] = shown(means[1], "interval")
    return [say("The average rating is {first} in {one}, and {second} in {other}.", **slots)]


def _aspects(asked: Ranking, dossier: Dossier) -> Answer:
    side: Side = "praise" if asked.side == "praise" else "complaint"
    keys = asked.only or [f"aspect:{name}" for name in _ranked(dossier)]
    topics = [dossier.topic(key, side) for key in keys if key not in asked.besides]
    draft, group = dossier.draft, dossier.group(asked.among, "positive" if side == "praise" else "negative")
    shares = [(topic, draft.fact("share", topic.selection, group.selection)) for topic in topics]
    top = [pair for pair in sorted(shares, key=lambda pair: -pair[1].value) if pair[1].hits or asked.only][:MOST_ROWS]
    if not top:
        raise CannotAnswerError(say("Those texts give no such opinion."))
    title = say("the commonest praise") if side == "praise" else say("the commonest complaints")
    unnamed = Group(group.selection, None)
    return Answer(
        lines=[share_line(dossier, topic, unnamed if at else group) for at, (topic, _) in enumerate(top)],
        notes=[UNTESTED, *notes_on("", top[0][1])],
        chart=bars(within(group, title), [(draft.name(t.aspect) if t.aspect else t.did, share) for t, share in top]),
        quotes=[quote for topic, _ in top[:3] for quote in quoted(dossier, topic, group, 1)],
        block_id="" if asked.among else "core.aspects",
    )


def _products(asked: Ranking, dossier: Dossier) -> Answer:
    draft, keys = dossier.draft, dossier.draft.analysis.products[:MOST_COMPARED]
    if asked.topic in ("", "rating"):
        among = dossier.rated(asked.among).selection
        rows = _measured(dossier, [(key, draft.find("rating", EVERYTHING, among & tagged(key))) for key in keys])
        best, worst = ({"product": name, "rating": shown(mean, "interval")} for name, mean in (rows[0], rows[-1]))
        lines: list[Slot] = [say("{product} is rated highest, at {rating}.", **best)]
        lines.append(say("{product} is rated lowest, at {rating}.", **worst))
        return Answer(lines=lines, notes=[UNTESTED], chart=bars(say("Average rating"), _ends(rows)))
    topic = dossier.topic(asked.topic, "praise" if asked.side == "praise" else "complaint")
    group = dossier.group(asked.among, topic.polarity)
    among = group.selection
    shares = [(key, draft.find("product_share", topic.selection, among & tagged(key), against=among)) for key in keys]
    rows = _measured(dossier, shares)
    most, least = ({"product": n, "what": topic.did, "share": shown(f, "full")} for n, f in (rows[0], rows[-1]))
    lines = [
        within(group, say("reviews of {product} {what} least often: {share}.", **least)),
        say("Reviews of {product} {what} most often: {share}.", **most),
    ]
    notes = [say("A product with few reviews is pulled toward the category's share."), UNTESTED, CODED]
    chart = bars(say("Share that {what}", what=topic.did), _ends(rows))
    return Answer(lines=lines, notes=notes, chart=chart, quotes=quoted(dossier, topic, group, 2))


def _groups(asked: Ranking, dossier: Dossier) -> Answer:
    draft, topic = dossier.draft, dossier.topic(asked.topic, asked.side)
    whole = dossier.group(asked.among, topic.polarity)
    tags = dossier.tags(*SIGNS)
    rows = _measured(dossier, [(t, draft.find("share", topic.selection, whole.selection & tagged(t))) for t in tags])
    # By the interval's lower end, or the smallest group would usually win.
    top = sorted(rows, key=lambda row: -(row[1].interval or (0, 0))[0])[:MOST_ROWS]
    top = [(name, share) for name, share in top if share.hits >= FEWEST_VOICES]
    named = [Group(share.measure.among, say("texts that mention {things}", things=name)) for name, share in top]
    return Answer(
        lines=[*(share_line(dossier, topic, group) for group in named[:2]), _in_all(dossier, topic, whole)],
        notes=[LONGER, UNTESTED, CODED],
        chart=bars(say("Share that {what}", what=topic.did), top),
        quotes=quoted(dossier, topic, named[0] if named else whole, 2),
    )


def _in_all(dossier: Dossier, topic: Topic, whole: Group) -> Slot:
    return share_line(dossier, topic, Group(whole.selection, whole.name or say("all the texts")))


def _measured(dossier: Dossier, facts: list[tuple[str, Fact | None]]) -> list[tuple[Slot, Fact]]:
    """The highest first, of those with enough texts."""
    kept = [(key, fact) for key, fact in facts if fact and fact.base >= FEW_TEXTS / 2 and value_of(key)]
    if len(kept) < 2:
        raise CannotAnswerError(say("Too few products or groups have enough texts to be ranked."))
    return [(dossier.draft.label(key), fact) for key, fact in sorted(kept, key=lambda pair: -pair[1].value)]


def _ends(rows: list[tuple[Slot, Fact]]) -> list[tuple[Slot, Fact]]:
    return rows if len(rows) <= 6 else [*rows[:3], *rows[-3:]]


def _ranked(dossier: Dossier) -> list[str]:
    return [name for name in dossier.draft.shown() if name not in dossier.draft.too_general]


def _name(group: Group) -> Slot:
    return group.name or say("all the texts")


def _are_posts(dossier: Dossier, group: Group) -> bool:
    return bool(dossier.draft.corpus.count(group.selection & POSTS))


def _is_self_described(asked: Comparison) -> bool:
    first = asked.among[0]
    return not asked.against and (family_of(first) in (*SIGNS, "word") or first.startswith("persona"))
