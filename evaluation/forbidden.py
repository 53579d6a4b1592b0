"""Researchers' forbidden terms in computed wording. The guard keeps them out of a model's, and quotes avoid them."""

from collections.abc import Iterator
from dataclasses import replace

from agents.artifacts import Problem, shortfall
from agents.context import Context
from agents.levers import Levers
from agents.prose.spots import Spot, sentences_of, spots
from agents.study import Study
from agents.writer import WRITER, Manuscript
from evaluation.personas import check_persona
from evaluation.structure import structure_faults
from tools.language import LOCALES
from tools.report.markdown import to_markdown
from tools.report.sentences import Figure, Slot, leaves, say, series
from tools.report.slots import block_slots
from tools.report.tree import Paragraph, Report, Section, walk
from tools.report.wording import Wording


def forbidden_left(levers: Levers, report: Report) -> Iterator[Problem]:
    """What could not be withheld: a heading, a name in a chart, a limitation, a translation."""
    if not levers.forbidden:
        return
    texts = [text for block in report.blocks() for slot in block_slots(block) for text in _worded(report, slot)]
    if term := levers.forbidden_in("\n|\n".join([*texts, *(text for _, text in report.translations())])):
        message = say("The forbidden term “{term}” stands in a part that cannot be withheld.", term=term)
        yield shortfall("C6", "forbidden-term", message)


def _write(context: Context) -> Manuscript:
    manuscript, levers = WRITER.draft(context), context.pack.levers
    if levers.forbidden and (count := _withhold_all(Study(context), manuscript.report, levers)):
        _account_for(manuscript.report, count)
        evidence = {record.id: record for record in context.workspace.evidence()}
        manuscript.markdown = to_markdown(manuscript.report, evidence, context.pack.brief.language)
    return manuscript


def _withhold_all(study: Study, report: Report, levers: Levers) -> int:
    """The chapter on the data is never touched, so that no term can hide a limitation."""
    blocks = [block for chapter in report.chapters if chapter.id != "scope" for block in walk(chapter)]
    places = [spot for block in blocks if not isinstance(block, Section) for spot in spots(block)]
    return sum(_withhold(study, report, spot, levers) for spot in places)


def _withhold(study: Study, report: Report, spot: Spot, levers: Levers) -> int:
    whole, sentences = spot.slot, sentences_of(spot.slot)
    kept = [each for each in sentences if not any(map(levers.forbidden_in, _worded(report, each)))]
    if len(kept) == len(sentences):
        return 0
    spot.put(series(kept, "sentences") if kept else say("(withheld)"))
    if any(structure_faults(report)) or any(any(check_persona(study, report, each)) for each in report.personas):
        spot.put(whole)
        return 0
    return len(sentences) - len(kept)


def _account_for(report: Report, count: int) -> None:
    note = say("Statements withheld because they use a term that researchers forbid: {count}.", count=str(count))
    scope = next(chapter for chapter in report.chapters if chapter.id == "scope")
    scope.blocks.append(Paragraph(id="scope.withheld", text=note, style="note"))
    report.limitations.append(note)
    shown = {
        leaf.fact for leaf in leaves([report.chapters, report.findings, report.personas]) if isinstance(leaf, Figure)
    }
    report.facts = {key: fact for key, fact in report.facts.items() if key in shown}


def _worded(report: Report, slot: Slot) -> list[str]:
    """A reader can switch the report's language."""
    return [Wording(report.facts, language, report.currency).text(slot) for language in LOCALES]


GUARDED_WRITER = replace(WRITER, draft=_write)
