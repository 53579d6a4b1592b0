"""A bad case's failed output in readable form, and the evidence that it rests on."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from django.db.models import Q
from pydantic import BaseModel, ValidationError

from agents.evaluator import Evaluation
from agents.writer import Manuscript
from insight.language import page_language, worded
from insight.quality.feedback import block_text
from insight.quality.models import BadCase, Source
from insight.studies.evidence import records_named
from insight.studies.models import EvidenceRow, EvidenceSet
from insight.workflow.models import Checkpoint
from tools.records import Record
from tools.report.facts import Fact, Quote
from tools.report.sentences import Prose, leaves
from tools.report.slots import block_slots, figures
from tools.report.tree import Block, Quotes, Report, walk
from tools.report.wording import Wording

M = TypeVar("M", bound=BaseModel)
LONGEST_OUTPUT = 20_000
MOST_TEXTS = 12
CONTEXT = 200  # characters on either side of a quote


@dataclass(frozen=True)
class Excerpt:
    evidence_id: str
    before: str
    quoted: str = ""
    after: str = ""
    found: bool = True


@dataclass(frozen=True)
class Exhibit:
    output: str
    part: str = ""  # of the report, where the output is something else, such as its scores
    facts: list[tuple[str, Fact]] = field(default_factory=list)  # each as the report words it
    texts: list[Excerpt] = field(default_factory=list)

    @property
    def shown(self) -> str:
        return self.output[:LONGEST_OUTPUT]

    @property
    def left_out(self) -> int:
        return len(self.output) - len(self.shown)


def exhibit_of(case: BadCase) -> Exhibit:
    """Of a report, the part that the case names, or else the summary."""
    failed = _parsed(Manuscript, case.failed_output)
    if not (manuscript := failed or _manuscript_behind(case)):
        return Exhibit(_readable(case.failed_output), texts=_listed_records(case))
    report = manuscript.report
    blocks = list(walk(_block_at_fault(case, report)))
    part = "\n\n".join(filter(None, (block_text(report, block, page_language()) for block in blocks)))
    facts = _facts_in(blocks, report)
    quotes = [*_quotes_in(blocks), *(quote for _, fact in facts for quote in fact.examples[:3])]
    texts = _excerpts(case, list({(each.evidence_id, each.start): each for each in quotes}.values())[:MOST_TEXTS])
    if failed or (case.source == Source.FEEDBACK and case.block_id):
        return Exhibit(part if failed else case.failed_output, "", facts, texts)
    return Exhibit(_readable(case.failed_output), part, facts, texts)


def _facts_in(blocks: list[Block], report: Report) -> list[tuple[str, Fact]]:
    wording = Wording(report.facts, page_language(), report.currency)
    shown = {each.fact: each for block in blocks for slot in block_slots(block) for each in figures(slot)}
    return [(wording.text(each), report.facts[key]) for key, each in shown.items() if key in report.facts][:MOST_TEXTS]


def _parsed(kind: type[M], text: str) -> M | None:
    with suppress(ValidationError):
        return kind.model_validate_json(text)
    return None


def _manuscript_behind(case: BadCase) -> Manuscript | None:
    """The one that its step wrote, or else the one that its step was given."""
    given = (case.pack or {}).get("artifacts", {}).get(Manuscript.__name__)
    stored = Checkpoint.objects.filter(Q(step=case.step_row_id) | Q(pk=given), kind=Manuscript.__name__).last()
    return _parsed(Manuscript, stored.data) if stored else None


def _block_at_fault(case: BadCase, report: Report) -> Block:
    blocks = {block.id: block for block in report.blocks()}
    named = [case.block_id, *re.findall(r"\w+(?:[.-]\w+)+", case.reason)]
    return next((blocks[name] for name in named if name in blocks), report.chapters[0])


def _readable(output: str) -> str:
    if scores := _parsed(Evaluation, output):
        judged = (each for each in scores.dimensions if each.score is not None)
        return "\n\n".join(f"{worded(each.name)} {each.score:g}: {worded(each.reason)}" for each in judged)
    with suppress(ValueError):
        return json.dumps(json.loads(output), ensure_ascii=False, indent=1)
    return output


def _quotes_in(blocks: list[Block]) -> Iterator[Quote]:
    for block in blocks:
        yield from block.quotes if isinstance(block, Quotes) else ()
        for prose in (leaf for leaf in leaves(block_slots(block)) if isinstance(leaf, Prose)):
            yield from (*prose.quotes.values(), *prose.cites)


def _excerpts(case: BadCase, quotes: list[Quote]) -> list[Excerpt]:
    records = _records(case, [quote.evidence_id for quote in quotes])
    return [_excerpt(quote, records.get(quote.evidence_id)) for quote in quotes]


def _excerpt(quote: Quote, record: Record | None) -> Excerpt:
    if not record:
        return Excerpt(quote.evidence_id, "", found=False)
    text, start, end = getattr(record, quote.field) or "", quote.start, quote.end
    return Excerpt(record.id, text[:start][-CONTEXT:], text[start:end], text[end : end + CONTEXT])


def _listed_records(case: BadCase) -> list[Excerpt]:
    """The first two of each list of evidence in the step's result, or else the first of the set that it made."""
    stood = Checkpoint.objects.filter(step=case.step_row_id).values_list("data", flat=True).first()
    listed = re.findall(r'"evidence_ids":\["([^"]+)"(?:,"([^"]+)")?', stood or case.failed_output)
    made = EvidenceRow.objects.filter(set__step=case.step_row_id).values_list("evidence_id", flat=True)
    ids = [each for pair in listed for each in pair if each][:MOST_TEXTS] or list(made[:MOST_TEXTS])
    return [Excerpt(record.id, record.text[: 2 * CONTEXT]) for record in _records(case, ids).values()]


def _records(case: BadCase, ids: list[str]) -> dict[str, Record]:
    sets = EvidenceSet.objects.filter(step__task=case.task_id).values_list("pk", flat=True)
    return {record.id: record for record in records_named(list(map(str, sets)), ids)}
