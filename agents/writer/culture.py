"""The outer circle: the stories that buyers tell about buying, the values behind them, and what people argue about."""

import tomllib
from functools import cache
from pathlib import Path

from agents.cross_analysis.conflicts import MOTIVATED, narratives
from agents.cross_analysis.signals import significant
from agents.study import EVERYTHING, shown
from agents.writer.draft import Draft, counted, part, row
from agents.writer.themes import debates
from tools import facets
from tools.facets import Narrative
from tools.facts.basis import POSTS, REVIEWS
from tools.facts.tags import value_of
from tools.language import Label
from tools.report.facts import Selection, tagged
from tools.report.sentences import Slot, say, series
from tools.report.tree import Block, Bullets, Paragraph, Table

MOST_NARRATIVES = 6


def outer_circle(draft: Draft, earlier: list[Block]) -> list[Block]:
    told = list(narratives(draft).values())[:MOST_NARRATIVES]
    blocks: list[Block] = [Paragraph(id="outer.missing", text=say("Too few texts say why the product was bought."))]
    if told:
        blocks = [_narratives(draft, told)]
        for selection in told[:3]:
            story = story_of(selection)
            blocks += draft.quotes(f"outer.{story.id}", tagged(_commonest(draft, selection)[0]), 2, None, story.story)
        blocks += _shifts(draft, told)
    blocks += [*_appeals(draft), *debates(draft), *earlier]
    notes: list[Block] = [
        Bullets(id="outer.background.notes", items=[*_notes()[draft.brief.marketplace]]),
        Paragraph(
            id="outer.background.source",
            text=say("General knowledge of this market. It is not evidence."),
            style="note",
        ),
    ]
    return part(
        "outer", say("Outer circle: cultural narrative"), blocks + part("outer.background", say("Background"), notes)
    )


def story_of(told: Selection) -> Narrative:
    return next(story for tag in told.having[0] if (story := facets.narrative(value_of(tag))))


def _narratives(draft: Draft, told: list[Selection]) -> Block:
    kinds = {
        kind: name
        for kind, name in ((REVIEWS, say("Reviews")), (POSTS, say("Posts")))
        if draft.corpus.count(kind & MOTIVATED)
    }
    return Table(
        id="outer.narratives",
        title=say("The commonest story: “{story}”", story=story_of(told[0]).story),
        columns=[say("Narrative"), say("Value"), say("Stated motives"), *kinds.values()],
        rows=[
            row(
                story_of(selection).story,
                story_of(selection).value,
                _motives(draft, selection),
                *(shown(draft.fact("share", selection, kind & MOTIVATED), "full") for kind in kinds),
            )
            for selection in told
        ],
        note=say(
            "Shares are of the texts that state a motive. The stories paraphrase those motives, and are not quotes."
        ),
    )


def _commonest(draft: Draft, told: Selection) -> list[str]:
    return [tag for tag in draft.corpus.counts("motive:", EVERYTHING) if tag in told.tags]


def _appeals(draft: Draft) -> list[Block]:
    """Posts seldom say why their writer bought, but their wording still shows what they prize."""
    stated = tagged("has:logic")
    if not all(draft.corpus.count(kind & stated) for kind in (REVIEWS, POSTS)):
        return []
    tags = draft.common("logic:", POSTS, 8)
    gaps = [draft.find("gap", tagged(tag), POSTS & stated, against=REVIEWS & stated) for tag in tags]
    blocks: list[Block] = []
    for tag, gap, stands in zip(tags, gaps, significant(gaps), strict=True):
        if gap and stands and gap.value > 0:
            posts, reviews = (
                shown(draft.fact("share", tagged(tag), kind & stated), "full") for kind in (POSTS, REVIEWS)
            )
            title = say(
                "Posts appeal to {logic} more than owners do: {posts}, against {reviews}",
                logic=draft.label(tag),
                posts=posts,
                reviews=reviews,
            )
            blocks += draft.quotes(f"outer.appeal.{value_of(tag)}", tagged(tag) & POSTS, 2, None, title)
    return blocks


def _motives(draft: Draft, told: Selection) -> Slot:
    tags = _commonest(draft, told)[:3]
    return series([counted(draft.label(t), draft.number(tagged(t), EVERYTHING)) for t in tags], "comma")


def _shifts(draft: Draft, told: list[Selection]) -> list[Block]:
    trends = [draft.find("trend", selection, draft.core & MOTIVATED) for selection in told]
    if not any(trends):
        return []
    items: list[Slot] = []
    for selection, trend, moving in zip(told, trends, significant(trends), strict=True):
        if trend and moving:
            slots: dict[str, Slot] = {"value": story_of(selection).value, "factor": shown(trend, "interval")}
            gaining = say("{value} is gaining as a motive: {factor} a year.", **slots)
            items.append(
                gaining if trend.value > 1 else say("{value} is fading as a motive: {factor} a year.", **slots)
            )
    text = (
        series(items, "sentences")
        if items
        else say("No narrative is gaining or fading by more than chance would explain.")
    )
    return [Paragraph(id="outer.shifts", text=text, origin="PIPELINE")]


@cache
def _notes() -> dict[str, list[Label]]:
    markets = tomllib.loads(Path(__file__).with_name("markets.toml").read_text(encoding="utf-8"))
    return {code: [Label(en=english, zh=chinese) for english, chinese in notes] for code, notes in markets.items()}
