"""The steps that can run from a pack alone, and what came of running them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from agents.amazon_keywords import AMAZON_KEYWORDS
from agents.artifacts import Artifact, Problem
from agents.collection import LiveSources
from agents.context import Context
from agents.cross_analysis import CROSS_ANALYSIS, WORKERS
from agents.evaluator import evaluator
from agents.review_collection import REVIEW_COLLECTION
from agents.runner import Agent
from agents.social_collection import SOCIAL_COLLECTION
from agents.social_keywords import SOCIAL_KEYWORDS
from agents.voc import POST_CODING, REVIEW_CODING
from agents.writer import Manuscript
from evaluation import collection
from evaluation.audit import audit
from evaluation.forbidden import GUARDED_WRITER
from evaluation.insight import check_cross_analysis, check_manuscript
from tools.language import Language
from tools.records import Evidence, Kind, Record
from tools.report.slots import block_slots
from tools.report.tree import Quotes, walk
from tools.report.wording import Wording


class Checked(NamedTuple):
    agent: Agent[Any]
    check: Callable[[Context, Any], list[Problem]] = lambda context, artifact: []


STEPS = {
    "amazon_keywords": Checked(AMAZON_KEYWORDS, collection.check_amazon_keywords),
    "social_keywords": Checked(SOCIAL_KEYWORDS, collection.check_social_terms),
    "review_collection": Checked(REVIEW_COLLECTION, collection.check_reviews),
    "social_collection": Checked(SOCIAL_COLLECTION, collection.check_posts),
    "review_coding": Checked(REVIEW_CODING, collection.check_coded_reviews),
    "post_coding": Checked(POST_CODING, collection.check_coded_posts),
    **{f"workers:{worker.name}": Checked(worker) for worker in WORKERS},
    "cross_analysis": Checked(CROSS_ANALYSIS, check_cross_analysis),
    "writing": Checked(GUARDED_WRITER, check_manuscript),
    "evaluation": Checked(evaluator(audit)),
}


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
