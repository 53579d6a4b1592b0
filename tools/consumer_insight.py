"""The `consumer_insight` tool: aspect sentiment of reviews or posts."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, Field

from tools import analysis
from tools.analysis import Codebook, Guidance, Progress
from tools.records import Mention, Record
from tools.tool import Tool


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    category: str = Field(min_length=1, max_length=200, description="The kind of product, as a shopper would say it")


class Coding(BaseModel):
    codebook: Codebook
    mentions: list[list[Mention]]  # one list for each record, in their order


def code(
    request: Request,
    *,
    records: Sequence[Record],
    codebook: Codebook | None = None,
    guidance: Guidance | None = None,
    progress: Progress | None = None,
) -> Coding:
    """Give the reviews' `codebook` with posts, so that both share their aspects. `guidance` shapes a new one."""
    if not codebook:
        codebook = analysis.guided(analysis.fit(records, request.category, progress), records, guidance or Guidance())
    return Coding(codebook=codebook, mentions=analysis.apply(codebook, records, progress))


consumer_insight = Tool(
    name="consumer_insight",
    description=(
        "Finds a category's aspects in its reviews or posts, and marks each clause that praises or complains about "
        "one, with its offsets and a confidence. Needs no labels."
    ),
    limits=(
        "At most 30 aspects. Reads English, Chinese, Japanese, German, French, Spanish and Italian; other languages "
        "are coded less accurately. Sarcasm is usually missed."
    ),
    parameters=Request,
    examples=(Request(category="hair dryer"), Request(category="wireless earbuds")),
    run=code,
)
