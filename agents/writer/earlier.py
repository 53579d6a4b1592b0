"""Earlier studies of related categories: what they concluded, beside what this study's own evidence says of it."""

from collections.abc import Iterator, Sequence

from agents.recalled import EarlierStudy, Note
from agents.study import FEWEST_VOICES, complaint, praise
from agents.writer.draft import Draft, part, prose, row, sentence
from agents.writer.findings import Finding
from tools.facts.tags import family_of, value_of
from tools.report.facts import tagged
from tools.report.sentences import Slot, say, series
from tools.report.tree import Block, Cell, Paragraph, Table

MOST_ASPECTS = 8


def earlier_studies(draft: Draft, studies: Sequence[EarlierStudy], findings: list[Finding]) -> list[Block]:
    """Tables and a note, which neither a model nor a person rewords."""
    raised = {tag for finding in findings for tag in finding.support.tags}
    cited = [study for study in studies if study.citable]
    tables = [_table(draft, f"outer.earlier.{at}", study, raised) for at, study in enumerate(cited, 1)]
    caveat = say(
        "Dated context, not evidence: nothing else in this report rests on these studies. "
        "The last column is counted from this study's own texts."
    )
    unlike = say("The studies may cover different products, so a gap between their shares is not a trend.")
    note = Paragraph(id="outer.earlier.source", text=prose(caveat, unlike), style="note")
    return part("outer.earlier", say("Earlier studies"), [note, *tables] if tables else [])


def _table(draft: Draft, block_id: str, study: EarlierStudy, raised: set[str]) -> Table:
    where: dict[str, Slot | str] = {"marketplace": study.marketplace, "date": str(study.date)}
    return Table(
        id=block_id,
        title=say("The study of {category} on {marketplace}, dated {date}", category=study.category, **where),
        columns=[say("Then"), say("In this study")],
        rows=[
            *(row(_then(finding.text, finding), _finding_now(draft, finding, raised)) for finding in study.findings),
            *_personas(draft, study),
        ],
        note=_unseen_aspects(draft, study),
    )


def _finding_now(draft: Draft, finding: Note, raised: set[str]) -> Slot:
    tags = [tag for tag in finding.tags if value_of(tag) in draft.shown()]
    if not tags:
        return say("Not measured: this study shows no aspect of that name.")
    if not (voiced := [tag for tag in tags if draft.corpus.voices(tagged(tag) & draft.core) >= FEWEST_VOICES]):
        return say("Too few texts raise it.")
    again = say("A key finding again.") if raised.issuperset(tags) else say("Not a key finding here.")
    if raised.intersection(tags) and not raised.issuperset(tags):
        again = say("In part a key finding again.")
    return prose(again, shares(draft, voiced))


def _then(text: Slot, note: Note) -> Slot:
    return prose(sentence(text), note.extent) if note.extent else text


def shares(draft: Draft, tags: Sequence[str]) -> Slot:
    """Worded alike in the study that leaves them and in the one that compares."""
    return prose(*(_share(draft, tag) for tag in tags))


def _share(draft: Draft, tag: str) -> Slot:
    aspect = value_of(tag)
    if family_of(tag) == "positive":
        share = draft.how_often(praise(aspect), "positive")
        return say("{share} praise {aspect}.", share=share, aspect=draft.name(aspect))
    return say("{share} complain of {aspect}.", share=draft.how_often(complaint(aspect)), aspect=draft.name(aspect))


def _personas(draft: Draft, study: EarlierStudy) -> Iterator[list[Cell]]:
    for persona in study.personas:
        same = [each for each in draft.personas if set(each.segment.anchors) & set(persona.tags)]
        if same:
            size = sentence(draft.size(same[0].segment.selection))
            now = prose(say("Found again, as “{name}”.", name=same[0].name), size)
        elif draft.corpus.voices(tagged(*persona.tags) & draft.core) >= FEWEST_VOICES:
            now = say("No persona here, but its signs are in {count}.", count=draft.how_many(tagged(*persona.tags)))
        else:
            now = say("Too few texts raise it.")
        yield row(_then(say("Persona: {name}", name=persona.text), persona), now)


def _unseen_aspects(draft: Draft, study: EarlierStudy) -> Slot | None:
    unseen = [aspect for aspect in study.aspects if aspect.en not in draft.aspects][:MOST_ASPECTS]
    sentence = say("Aspects of that study that this one lacks include: {aspects}.", aspects=series(unseen, "comma"))
    return sentence if unseen else None
