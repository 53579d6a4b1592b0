"""Puts the chapters in order, and gathers the facts that they show."""

from collections.abc import Sequence

from agents.cross_analysis.personas import members
from agents.recalled import EarlierStudy
from agents.writer.alignment import alignment
from agents.writer.culture import outer_circle
from agents.writer.draft import Draft, sentence
from agents.writer.earlier import earlier_studies, shares
from agents.writer.experience import core_circle
from agents.writer.findings import Finding, choose_findings, finding_card
from agents.writer.limitations import limitations
from agents.writer.logic import purchase_logic
from agents.writer.personas import personas_chapter
from agents.writer.questions import questions_chapter
from agents.writer.scope import data_scope
from agents.writer.social import middle_circle
from agents.writer.summary import summary
from agents.writer.verdict import Verdict, decide, verdict_section
from tools.language import Label
from tools.marketplaces import MARKETPLACES
from tools.report.facts import Selection
from tools.report.sentences import Figure, Slot, leaves, say
from tools.report.tree import Block, Claim, Report, Section


def compose(draft: Draft, earlier: Sequence[EarlierStudy] = ()) -> Report:
    brief, findings, verdict = draft.brief, choose_findings(draft), decide(draft)
    chapters = []
    for write in (
        data_scope,
        lambda draft: _circles(draft, earlier_studies(draft, earlier, findings)),
        lambda draft: personas_chapter(draft, findings),
        purchase_logic,
        lambda draft: _key_findings(draft, findings, verdict),
    ):
        draft.quoter.begin_chapter()
        chapters.append(write(draft))
    report = Report(
        title=Label(en=brief.category, zh=brief.category_zh or brief.category),
        subtitle=say("Category study · {marketplace} · {date}", marketplace=brief.marketplace, date=str(brief.date)),
        currency=MARKETPLACES[brief.marketplace].currency,
        chapters=[summary(draft, findings, verdict), *chapters],
        facts={},
        findings=[
            _claim(draft, finding.id, finding.headline, finding.support, shares(draft, finding.support.having[0]))
            for finding in findings
        ],
        personas=[
            _claim(draft, p.id, p.name, members(draft, p.segment), sentence(draft.size(p.segment.selection)))
            for p in draft.personas
        ],
        limitations=[limitation.text for limitation in limitations(draft)],
    )
    report.chapters += questions_chapter(draft, report)
    for key in sorted(
        {leaf.fact for leaf in leaves([report.chapters, report.findings, report.personas]) if isinstance(leaf, Figure)}
    ):
        fact = draft.ledger.facts[key]
        report.facts[key] = fact.model_copy(update={"examples": draft.ledger.examples(fact.measure)})
    return report


def _circles(draft: Draft, earlier: list[Block]) -> Section:
    blocks = [*core_circle(draft), *middle_circle(draft), *outer_circle(draft, earlier), *alignment(draft)]
    return Section(id="circles", title=say("Three circles"), blocks=blocks)


def _key_findings(draft: Draft, findings: list[Finding], verdict: Verdict) -> Section:
    cards = [finding_card(draft, finding, place) for place, finding in enumerate(findings, 1)]
    return Section(id="findings", title=say("Key findings"), blocks=[*cards, verdict_section(draft, verdict)])


def _claim(draft: Draft, block_id: str, text: Slot, support: Selection, extent: Slot) -> Claim:
    ids = [record.id for record in draft.corpus.matching(support)]
    return Claim(id=block_id, text=text, evidence_ids=ids, support=support, extent=extent)
