"""The tools that read out what is already written: the report's parts, its personas and the product's manual."""

import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from agents.desk.calls import Answer, CannotAnswerError, Named
from agents.desk.dossier import Dossier
from agents.prose.spots import sentences_of
from tools.language import Label
from tools.report.sentences import Sentence, Slot, say, series
from tools.report.tables import chart_table
from tools.report.tree import Block, Bullets, Chart, Entries, Paragraph, Quotes, Section, Table, walk

MOST_LINES, MOST_ROWS, MOST_QUOTES = 7, 3, 3
# The summary's answers by their headings, then blocks by their ids.
PARTS: dict[str, tuple[list[str], list[str]]] = {
    "summary": (["Fix first", "Build for", "Claim", "Biggest risk"], []),
    "verdict": ([], ["verdict"]),
    "fix": (["Fix first", "Then"], []),
    "claims": (["Claim"], ["logic.claims"]),
    "risk": (["Biggest risk"], []),
    "certainty": (["How sure"], ["scope.limitations"]),
    "golden": (["Golden Insight"], []),
    "data": ([], ["summary.glance", "summary.data", "scope.sources"]),
    "wishes": ([], ["core.wishes"]),
    "logic": ([], ["logic"]),
    "kano": ([], ["core.kano"]),
    "openings": ([], ["core.openings"]),
    "trends": ([], ["core.trends"]),
    "season": ([], ["middle.season"]),
    "social": ([], ["middle"]),
}


class Page(BaseModel):
    """Of the manual."""

    asks: list[str]  # questions that it answers
    text: Label


@cache
def manual_pages() -> dict[str, Page]:
    tables = tomllib.loads(Path(__file__).with_name("manual.toml").read_text(encoding="utf-8"))
    return {name: Page.model_validate(table) for name, table in tables.items()}


def manual(asked: Named) -> Answer:
    if not (page := manual_pages().get(asked.name)):
        raise CannotAnswerError(say("The manual has nothing on that."))
    return Answer(lines=[page.text])


def report(asked: Named, dossier: Dossier) -> Answer:
    blocks = {block.id: block for block in dossier.report.blocks()}
    headings, ids = PARTS.get(asked.name, ([], [asked.name]))
    opening = [blocks["summary.verdict"]] if asked.name in ("summary", "verdict") else []
    parts = [blocks[key] for key in ids if key in blocks]
    lines = [*_lines_of(opening), *_answers(blocks["summary.answers"], headings), *_lines_of(parts)]
    if not lines:
        raise CannotAnswerError(say("This report has nothing on that."))
    leading = [blocks[claim.id] for claim in dossier.report.findings[:1] if asked.name in ("fix", "summary")]
    missing = any(f"{key}.missing" in blocks for key in ids)
    return _read_out(lines, [*parts, *leading], ids[0] if parts else "summary", answered=not missing)


def persona(asked: Named, dossier: Dossier) -> Answer:
    blocks, personas = {block.id: block for block in dossier.report.blocks()}, dossier.report.personas
    if not personas:
        raise CannotAnswerError(say("Too few people say who uses the product, where or for what, to draw a persona."))
    if card := next((blocks[each.id] for each in personas if each.id == asked.name), None):
        fields = [blocks[f"{card.id}.{field}"] for field in ("definition", "size", "objections")]
        return _read_out(_lines_of(fields), [card], card.id)
    lines: list[Slot] = [
        say("{persona}: {size}.", persona=each.text, size=dossier.draft.size(each.support)) for each in personas
    ]
    answer = _read_out(lines, [blocks[personas[0].id]], "personas")
    return answer.model_copy(update={"notes": _lines_of([blocks["personas.intro"]])})


def _read_out(lines: list[Slot], parts: list[Block], block_id: str, answered: bool = True) -> Answer:
    blocks = (block for part in parts for block in walk(part) if isinstance(block, Quotes))
    quotes = (Quotes(id="quotes", quotes=block.quotes[:1], support=block.support) for block in blocks)
    once = [line for at, line in enumerate(lines) if line not in lines[:at]]
    return Answer(lines=once[:MOST_LINES], quotes=[*islice(quotes, MOST_QUOTES)], block_id=block_id, answered=answered)


def _answers(summary: Block, headings: list[str]) -> list[Slot]:
    assert isinstance(summary, Entries)
    wanted = [e for e in summary.entries if isinstance(e.name, Sentence) and e.name.template in headings]
    return [line for entry in wanted for line in _named(entry.name, entry.value)]


def _named(name: Slot, value: Slot) -> list[Slot]:
    first, *rest = sentences_of(value) or [value]
    return [say("{name}: {value}", name=name, value=first), *rest]


def _lines_of(parts: list[Block]) -> list[Slot]:
    return [line for part in parts for block in walk(part) for line in _lines(block, block is part)]


def _lines(block: Block, asked_for: bool) -> Iterator[Slot]:
    match block:
        case Paragraph() if asked_for or block.style != "note":
            yield from sentences_of(block.text)
        case Bullets():
            yield from block.items
        case Entries():
            yield from (line for entry in block.entries for line in _named(entry.name, entry.value))
        case Quotes() if block.title:
            yield block.title
        case Chart():
            yield from _lines(chart_table(block), asked_for)
        case Table():
            yield from _rows(block)
        case Section():
            return


def _rows(table: Table) -> Iterator[Slot]:
    for head, *cells in table.rows[:MOST_ROWS]:
        columns = zip(table.columns[1:], cells, strict=True)
        told = [say("{name}: {value}", name=n, value=c.text) for n, c in columns if c.text]
        if head.text:
            yield say("{title}: {name} ({details})", title=table.title, name=head.text, details=series(told, "comma"))
