"""Running a step from its pack alone, and what came of it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from agents.artifacts import Artifact
from agents.collection import LiveSources
from agents.context import Context
from agents.writer import Manuscript
from tools.language import Language
from tools.records import Evidence, Kind, Record
from tools.report.slots import block_slots
from tools.report.tree import Quotes, walk
from tools.report.wording import Wording


class Scratch:
    """The part of a workspace that writes. What it is given stays in memory, and it has no source to buy from."""

    def __init__(self) -> None:
        self.sets: dict[str, Sequence[Any]] = {}

    def store(self, records: Sequence[Record]) -> str:
        reference = f"scratch-{len(self.sets)}"
        self.sets[reference] = sorted(records, key=lambda record: record.id)
        return reference

    def records(self, reference: str, kind: Kind) -> list[Record]:
        plain = (Record.model_validate(vars(record)) for record in self.sets[reference])
        return [record for record in plain if record.kind == kind]

    def coded(self, references: Sequence[str]) -> list[Evidence]:
        return sorted((record for each in references for record in self.sets[each]), key=lambda record: record.id)

    def live(self) -> AbstractContextManager[LiveSources]:
        return nullcontext(LiveSources())

    def span(self, kind: str, name: str) -> AbstractContextManager[Any]:
        return nullcontext()

    def progress(self, done: int, total: int) -> None:
        pass


def lines_of(artifact: Artifact, context: Context, block: str = "") -> list[str]:
    """A report as it reads, or one block of it. Any other artifact as JSON, without its references and vectors."""
    if isinstance(artifact, Manuscript):
        return _read(artifact, context.workspace.evidence(), context.pack.brief.language, block)
    text = artifact.model_dump_json(indent=1, exclude={"records", "codebook", "fallbacks"}, exclude_none=True)
    return [line.strip().removesuffix(",") for line in text.splitlines()]


def _read(manuscript: Manuscript, evidence: Sequence[Evidence], language: Language, block_id: str) -> list[str]:
    report, records = manuscript.report, {record.id: record for record in evidence}
    wording, lines = Wording(report.facts, language, report.currency), []
    chosen = [block for block in report.blocks() if block.id == block_id] if block_id else report.chapters
    for block in (inner for outer in chosen for inner in walk(outer)):
        lines += [wording.text(slot) for slot in block_slots(block)]
        if isinstance(block, Quotes):
            lines += [f"“{quote.within(records[quote.evidence_id])}”" for quote in block.quotes]
    return lines
