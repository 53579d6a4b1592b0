"""C5 and C6: the cross-analysis is enough to write from, and the report is whole and true."""

from collections.abc import Iterator

from agents.artifacts import Problem, shortfall
from agents.context import Context
from agents.cross_analysis import CrossAnalysis
from agents.study import FEWEST_VOICES, Study
from agents.writer import Manuscript
from evaluation.audit import audit, fault
from evaluation.collection import too_few
from evaluation.forbidden import forbidden_left
from evaluation.personas import check_persona
from tools.report.sentences import say
from tools.report.tree import Quotes, Report, Section, walk

CHAPTERS = ["summary", "scope", "circles", "personas", "logic", "findings"]


def check_cross_analysis(context: Context, analysis: CrossAnalysis) -> list[Problem]:
    wanted = context.pack.brief.thresholds
    grades = [(chain.complaint_confidence.grade, chain.praise_confidence.grade) for chain in analysis.chains]
    sure = sum("high" in pair for pair in grades)
    problems = [
        *too_few("C5", say("signals"), len(analysis.chains), wanted.fused_signals),
        *too_few("C5", say("personas"), len(analysis.personas), wanted.personas),
        *too_few("C5", say("high-confidence signals"), sure, wanted.confident_findings),
    ]
    known = {record.id for record in context.workspace.evidence()}
    return problems + [
        Problem(
            check="C5", code="broken-chain", message=f"{persona.id} does not trace to three records in the evidence."
        )
        for persona in analysis.personas
        if len(persona.evidence_ids) < FEWEST_VOICES or not known.issuperset(persona.evidence_ids)
    ]


def check_manuscript(context: Context, manuscript: Manuscript) -> list[Problem]:
    report, study = manuscript.report, Study(context)
    problems = audit(context, report)
    wanted = CHAPTERS + ["questions"] * bool(study.brief.questions)
    if (chapters := [chapter.id for chapter in report.chapters]) != wanted:
        problems.append(fault("chapters", f"The chapters are {chapters}, not {wanted}."))
    problems += _citations(report, study.brief.thresholds.citations_per_finding)
    problems += forbidden_left(context.pack.levers, report)
    return problems + [problem for persona in report.personas for problem in check_persona(study, report, persona)]


def _citations(report: Report, wanted: int) -> Iterator[Problem]:
    """Quotes run out in a small study, since a chapter uses none twice; the counts still cite every record."""
    findings = [finding.id for finding in report.findings]
    for card in (block for block in report.blocks() if isinstance(block, Section) and block.id in findings):
        quoted = sum(len(block.quotes) for block in walk(card) if isinstance(block, Quotes))
        if quoted < wanted:
            message = say(
                "Finding {place} has {quoted} of the {wanted} quotes wanted.",
                place=str(findings.index(card.id) + 1),
                quoted=str(quoted),
                wanted=str(wanted),
            )
            yield shortfall("C6", "few-quotes", message)
