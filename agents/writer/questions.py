"""The PM's own questions, answered by the desk's tools."""

from agents.desk.calls import Answer
from agents.desk.dossier import Dossier
from agents.desk.routing import DECLINE, ON_EVIDENCE, route
from agents.desk.toolbox import Reach, perform
from agents.writer.draft import Draft, prose
from tools.language import Label
from tools.report.sentences import say
from tools.report.tree import Block, Bullets, Paragraph, Quotes, Report, Section


def questions_chapter(draft: Draft, report: Report) -> list[Section]:
    draft.quoter.begin_chapter()
    dossier = Dossier(draft, report)
    cards: list[Section] = []
    for number, question in enumerate(draft.brief.questions, 1):
        call = route(question, dossier)
        answer = perform(
            call if call.tool in (*ON_EVIDENCE, "persona", "report", "decline") else DECLINE, Reach(dossier)
        )
        key = f"questions.{number}"
        cards.append(Section(id=key, title=Label.verbatim(question), style="card", blocks=_blocks(key, answer, cards)))
    return [Section(id="questions", title=say("Your questions"), blocks=[*cards])] if cards else []


def _blocks(key: str, answer: Answer, before: list[Section]) -> list[Block]:
    first, *others = answer.lines
    used = [quote for card in before for block in card.blocks if isinstance(block, Quotes) for quote in block.quotes]
    fresh = [block for block in answer.quotes if not any(quote in used for quote in block.quotes)]
    blocks: list[Block | None] = [
        Paragraph(id=f"{key}.answer", text=first),
        Bullets(id=f"{key}.details", items=others) if others else None,
        answer.chart.model_copy(update={"id": f"{key}.chart"}) if answer.chart else None,
        *(block.model_copy(update={"id": f"{key}.quotes-{at}"}) for at, block in enumerate(fresh, 1)),
        Paragraph(id=f"{key}.note", text=prose(*answer.notes), style="note") if answer.notes else None,
    ]
    return [block for block in blocks if block]
