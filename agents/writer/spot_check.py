"""What chapter 1 says of people's labels: those of earlier studies, and this study's spot check."""

from typing import Literal

from agents.edits import AspectChange
from agents.study import EVERYTHING, Study, if_known, shown
from agents.writer.draft import Draft, part, prose, row
from tools.analysis.selection import MOST
from tools.facts.basis import CHECKED, REVIEWS, SKIPPED, TAUGHT
from tools.language import Label
from tools.report.facts import Selection, tagged
from tools.report.sentences import Sentence, Slot, say, series
from tools.report.tree import Block, Cell, Paragraph, Table

MOST_ROWS = 12
SIDES = {
    "negative": (
        say("Complaints, as coded and as checked"),
        say("Complaints at one or two stars, as coded and as checked"),
    ),
    "positive": (say("Praise, as coded and as checked"), say("Praise at four or five stars, as coded and as checked")),
}
CORRECTED = say(
    "Every share of reviews that praise or complain of an aspect is corrected with these labels, and its interval "
    "includes their error. So it differs from the engine's count beside it. A product, period or persona is corrected "
    "in step with the whole. Counts, stars at stake, odds and all figures on posts stay as the engine coded."
)
RERANKED = say(
    "Where a corrected share differs from the engine's beyond chance, the complaint's rank and priority follow it. "
    "Confidence falls where few opinions were confirmed, and what is mostly miscoded is neither a fix nor a claim."
)
UNCORRECTED = say("More than a fifth were skipped, so the rest are no random sample, and no share is corrected.")


def carried_over(study: Study) -> list[Block]:
    carried = study.labels.carried
    counts = {"passages": f"{carried.passages:,}", "reviews": f"{carried.reviews:,}"}
    taught = say(
        "The engine was given people's corrections from earlier studies of this category "
        "(corrected passages: {passages}; labelled reviews: {reviews}).",
        **counts,
    )
    changes = [_renamed(change) for change in carried.renames if study.has_heir(change.new[0].name)]
    sentences = [*([taught] if carried.passages or carried.reviews else []), *changes, *_without_room(study)]
    blocks: list[Block] = [Paragraph(id="scope.carried.text", text=prose(*sentences))] if sentences else []
    return part("scope.carried", say("Learned from earlier studies"), blocks)


def spot_check(study: Study) -> list[Block]:
    if not (labels := study.basis.spot):
        return []
    blocks: list[Block] = [
        Paragraph(id="scope.check.accuracy", text=prose(*_sample(study), *_accuracy(study)), origin="PIPELINE"),
        Paragraph(id="scope.check.effect", text=prose(CORRECTED, RERANKED) if labels.corrects else UNCORRECTED),
        *(table for side in SIDES for table in _table(study, side)),
    ]
    return part("scope.check", say("Spot check"), blocks)


def in_brief(study: Study) -> Slot | None:
    """For the first screen."""
    if not (labels := study.basis.spot):
        return None
    if not labels.corrects:
        return say("A spot check of {reviews} measured the engine; see the data scope.", reviews=_size(study, CHECKED))
    return say(
        "Shares marked “corrected” allow for what the engine missed or got wrong in a spot check of {reviews}.",
        reviews=_size(study, CHECKED),
    )


def caveat(draft: Draft) -> Slot | None:
    """Beside the findings' confidence."""
    if not draft.basis.spot or not (share := _measured(draft, "precision")):
        return None
    refuted = say("It rejected most complaints about {aspects}, which rank last.", aspects=draft.names(draft.refuted))
    return prose(
        say("Confidence counts the engine's opinions, of which the spot check confirmed {share}.", share=share),
        refuted if draft.refuted else None,
    )


def _measured(study: Study, method: Literal["precision", "recall"]) -> Slot | None:
    opinions = tagged(*(f"{side}:{aspect}" for side in SIDES for aspect in study.shown()))
    return if_known(study.find(method, opinions, CHECKED), "interval")


def _without_room(study: Study) -> list[Sentence]:
    """One that was changed at this study's own gate did find room."""
    changed = [name for change in study.scope.recoding.applied for name in change.old] if study.scope.recoding else []
    coded = {name.casefold() for name in [*study.aspects, *changed]}
    left = [aspect for aspect in study.labels.carried.aspects if aspect.en.casefold() not in coded]
    text = say(
        "Aspects that people named there and that are left out here, since a study holds at most {most}: {count}.",
        most=str(MOST),
        count=str(len(left)),
    )
    return [text] if left else []


def _renamed(change: AspectChange) -> Sentence:
    new = Label(en=change.new[0].name, zh=change.new[0].name_zh)
    old = series([say("“{words}”", words=name) for name in change.old])
    if len(change.old) > 1:
        return say("As people decided earlier, {old} are merged into “{new}”.", old=old, new=new)
    if change.old == [new.en]:
        return say("“{new}” is described as people decided earlier.", new=new)
    return say("As people decided earlier, {old} is called “{new}”.", old=old, new=new)


def _size(study: Study, reviews: Selection) -> Slot:
    return shown(study.fact("count", EVERYTHING, REVIEWS & reviews), "full")


def _sample(study: Study) -> list[Slot]:
    sentences: list[Slot] = [
        say(
            "A researcher labelled {reviews}, drawn at random, without seeing the engine's codes.",
            reviews=_size(study, CHECKED),
        )
    ]
    if study.corpus.count(SKIPPED):
        sentences.append(say("Skipped, and replaced by the next drawn: {reviews}.", reviews=_size(study, SKIPPED)))
    if study.corpus.count(TAUGHT):
        text = say(
            "Left out of the draw, since earlier labels on them taught the engine: {reviews}.",
            reviews=_size(study, TAUGHT),
        )
        sentences.append(text)
    return sentences


def _accuracy(study: Study) -> list[Slot | None]:
    precision, recall = _measured(study, "precision"), _measured(study, "recall")
    return [
        say("Precision: {share} of the engine's opinions were confirmed.", share=precision) if precision else None,
        say("Recall: it found {share} of the researcher's.", share=recall) if recall else None,
        say("An opinion is one review's praise of, or complaint about, one of the product's own aspects."),
    ]


def _table(study: Study, side: str) -> list[Block]:
    band = study.band(side)
    shares = {aspect: study.fact("share", tagged(f"{side}:{aspect}"), band) for aspect in study.shown()}
    aspects = sorted((a for a in shares if shares[a].value or shares[a].hits), key=lambda a: -shares[a].value)
    table = Table(
        id=f"scope.check.{side}",
        title=SIDES[side][band != REVIEWS],
        columns=[say("Aspect"), say("Engine's count"), say("Share"), say("Precision"), say("Recall")],
        rows=[_row(study, side, aspect) for aspect in aspects[:MOST_ROWS]],
    )
    if aspects and shares[aspects[0]].corrected:
        table.columns[2] = say("Corrected share")
    return [table] if aspects else []


def _row(study: Study, side: str, aspect: str) -> list[Cell]:
    opinion, band = tagged(f"{side}:{aspect}"), study.band(side)
    return row(
        study.name(aspect),
        shown(study.fact("count", opinion, band), "full"),
        shown(study.fact("share", opinion, band), "interval"),
        *(if_known(study.find(method, opinion, CHECKED), "full") for method in ("precision", "recall")),
    )
