"""The report: blocks with stable ids. HTML, Markdown, JSON, the workbook and the audit all read this one tree."""

from collections.abc import Iterator
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from tools.report.facts import Fact, Quote, Selection
from tools.report.sentences import Figure, Node, Prose, Sentence, Slot, leaves
from tools.report.spot_labels import SpotLabels

Origin = Literal["PIPELINE", "RULE", "LLM", "HUMAN"]
Tone = Literal["plain", "good", "bad", "caution", "insight"]


class Part(Node):
    id: str
    origin: Origin = "RULE"


class Paragraph(Part):
    type: Literal["paragraph"] = "paragraph"
    text: Slot
    style: Literal["body", "lead", "note"] = "body"  # a note is small print: a method or a caveat


class Bullets(Part):
    type: Literal["bullets"] = "bullets"
    items: list[Slot]
    ordered: bool = False


class Entry(Node):
    name: Slot
    value: Slot


class Entries(Part):
    """Named values: a definition list, or a row of tiles with large figures."""

    type: Literal["entries"] = "entries"
    entries: list[Entry]
    style: Literal["list", "tiles"] = "list"


class Cell(Node):
    text: Slot | None = None  # None: too little data
    shade: float | None = None  # -1 (bad) to 1 (good), for matrices


class Table(Part):
    """The first cell of each row is its heading."""

    type: Literal["table"] = "table"
    origin: Origin = "PIPELINE"
    title: Slot
    columns: list[Slot]
    rows: list[list[Cell]]
    note: Slot | None = None


class Trace(Node):
    name: Slot
    points: list[Figure | None]  # one for each of the chart's categories
    tone: Tone = "plain"


class Chart(Part):
    """`bars` are horizontal, with intervals; `diverging` sets its first trace leftward against its second."""

    type: Literal["chart"] = "chart"
    origin: Origin = "PIPELINE"
    form: Literal["bars", "diverging", "columns", "lines"]
    title: Slot  # states the finding
    categories: list[Slot]
    traces: list[Trace]
    note: Slot | None = None


class Quotes(Part):
    type: Literal["quotes"] = "quotes"
    origin: Origin = "PIPELINE"
    quotes: list[Quote]
    support: Selection = Selection()  # what they are quoted for
    title: Slot | None = None
    tone: Tone = "plain"
    translations: dict[str, str] = {}  # a model's, of foreign quotes, by evidence id


class Section(Part):
    """A chapter, a part of one, or a boxed card such as a persona or a finding."""

    type: Literal["section"] = "section"
    title: Slot
    blocks: list["Block"]
    style: Literal["plain", "card"] = "plain"
    tone: Tone = "plain"
    badges: list[Slot] = []


Block: TypeAlias = Annotated[
    Paragraph | Bullets | Entries | Table | Chart | Quotes | Section, Field(discriminator="type")
]


class Claim(Node):
    """A finding or a persona as data: the block that shows it, and every record behind it."""

    id: str
    text: Slot
    evidence_ids: list[str]
    support: Selection = Selection()  # selects those records
    extent: Slot | None = None  # how common it is, for a later study to compare with


class Report(Node):
    title: Slot
    subtitle: Slot
    currency: str
    chapters: list[Section]  # the summary first
    facts: dict[str, Fact]
    findings: list[Claim]
    personas: list[Claim]
    limitations: list[Sentence]
    spot_check: SpotLabels | None = None

    def blocks(self) -> Iterator[Block]:
        for chapter in self.chapters:
            yield from walk(chapter)

    def quotes(self) -> list[Quote]:
        """Those set apart in blocks, then those within sentences."""
        apart = [quote for block in self.blocks() if isinstance(block, Quotes) for quote in block.quotes]
        written = [leaf for leaf in leaves(self.chapters) if isinstance(leaf, Prose)]
        return apart + [quote for prose in written for quote in prose.quotes.values()]

    def translations(self) -> list[tuple[Quote, str]]:
        blocks = [block for block in self.blocks() if isinstance(block, Quotes)]
        return [(q, b.translations[q.evidence_id]) for b in blocks for q in b.quotes if q.evidence_id in b.translations]


def walk(block: Block) -> Iterator[Block]:
    yield block
    if isinstance(block, Section):
        for child in block.blocks:
            yield from walk(child)
