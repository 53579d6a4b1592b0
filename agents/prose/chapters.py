"""S6 with a model: the chapters side by side, then the summary, each with one retry."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from agents.context import Context
from agents.llm import ModelError
from agents.prose import translation
from agents.prose.commission import one_round
from agents.prose.passages import Part, part_of
from agents.prose.placing import READING
from agents.prose.spots import mark_origins, reword, spots, written_in
from agents.study import Study
from tools.report.sentences import Prose, say
from tools.report.slots import block_slots
from tools.report.tree import Block, Quotes, Report, Section, walk
from tools.report.wording import Wording

READ_BY_S5 = "outer"


class UnsupportedError(ModelError):
    cause = say("the evaluator found that the cited texts do not support the model's wording")


def word(context: Context, study: Study, computed: Report) -> Report:
    report = computed.model_copy(deep=True)
    for fact in report.facts.values():
        study.ledger.fact(fact.measure)
    summary, *chapters = (each for each in report.chapters if each.id != "questions")  # those stay as computed
    parts = [part for chapter in chapters for part in _parts(study, report, chapter)]
    for part in parts:
        _brief(part, context, study_in_short=summary)
    quotes = _foreign_quotes(study, report)
    batches = translation.batches(list(dict.fromkeys(quotes.values())))
    ask_for = partial(translation.ask_for, language=study.brief.language)
    answers = one_round(context, [part.commission for part in parts], [*map(ask_for, batches)])
    for part in parts:
        part.apply()
    # The summary reads the chapters as they stand, while their rejected passages get their retry.
    parts.append(part_of(study, report, summary.id, summary, also=chapters[-1:]))
    _brief(parts[-1], context, findings=chapters[-1])
    for _ in range(2):
        one_round(context, [part.commission for part in parts])
    for part in (part for part in parts if part.commission.passages):
        part.apply()
        part.commission.report_fallback(context)
    _add_translations(
        context, study, report, quotes, context.models.salvage(zip(batches, answers, strict=True), ask_for)
    )
    mark_origins(report)
    _withdraw(context, report, context.pack.feedback.distrusted)
    return report


def _parts(study: Study, report: Report, chapter: Section) -> Iterator[Part]:
    if chapter.id in ("circles", "personas"):
        sections = (block for block in chapter.blocks if isinstance(block, Section) and block.id != READ_BY_S5)
        yield from (part_of(study, report, chapter.id, section) for section in sections)
    elif chapter.id != "scope":
        circles = [other for other in report.chapters if other.id == "circles" and chapter.id == "findings"]
        yield part_of(study, report, chapter.id, chapter, also=circles)


def _brief(part: Part, context: Context, **background: Section) -> None:
    notes, text = part.commission.notes, part.commission.material.wording.text
    for name, section in background.items():
        notes[name] = " ".join(text(slot) for block in walk(section) for slot in block_slots(block))
    readings = [block for block in part.report.blocks() if READING in block.id]
    if readings and part.chapter != "personas":
        notes["readings"] = [text(slot) for block in readings for slot in block_slots(block)]
    if remarks := [*context.pack.rejections, *context.pack.feedback.advice.get(part.chapter, [])]:
        notes["feedback"] = remarks


def _foreign_quotes(study: Study, report: Report) -> dict[tuple[str, str], str]:
    """By block and evidence id."""
    records, row_of = study.corpus.records, study.corpus.row_of
    blocks = (block for block in report.blocks() if isinstance(block, Quotes))
    texts = {(b.id, q.evidence_id): q.within(records[row_of[q.evidence_id]]) for b in blocks for q in b.quotes}
    return {key: text for key, text in texts.items() if translation.may_be_foreign(text, study.brief.language)}


def _add_translations(
    context: Context, study: Study, report: Report, quotes: dict[tuple[str, str], str], answers: list[tuple[Any, Any]]
) -> None:
    found: dict[str, str] = {}
    for batch, answer in answers:
        found |= translation.faithful(batch, answer, study.brief.language)
    blocks = {block.id: block for block in report.blocks() if isinstance(block, Quotes)}
    for (block_id, evidence_id), text in quotes.items():
        if text in found and not translation.is_same(text, found[text]):
            blocks[block_id].translations[evidence_id] = found[text]
    if missing := set(quotes.values()) - found.keys():
        errors = (answer for _, answer in answers if isinstance(answer, ModelError))
        error = next(errors, ModelError(f"{len(missing)} quotes got no translation that passed its checks."))
        context.fell_back(say("the translation of some quotes"), error)


def _withdraw(context: Context, report: Report, block_ids: list[str]) -> None:
    wording = Wording(report.facts, context.pack.brief.language, report.currency)
    for section in [block for block in report.blocks() if isinstance(block, Section)]:
        blocks = [block for block in (section, *section.blocks) if block.id in block_ids and block.origin == "LLM"]
        for block in (block for block in blocks if block is section or not isinstance(block, Section)):
            _revert(report, section, block)
            part = say("some of {part}", part=say("“{words}”", words=wording.text(section.title)))
            context.fell_back(part, UnsupportedError(f"The wording of {block.id} was withdrawn."))


def _revert(report: Report, section: Section, block: Block) -> None:
    for spot in spots(block):
        if isinstance(prose := spot.slot, Prose) and prose.draft:
            reword(report, spot, prose.draft)
        elif isinstance(prose, Prose):
            section.blocks.remove(block)
    block.origin = "LLM" if written_in(block) else type(block).model_fields["origin"].default
