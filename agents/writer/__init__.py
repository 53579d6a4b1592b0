"""S6: writes the report chapter by chapter, and the summary last."""

from agents.artifacts import Artifact, Scope
from agents.context import Context
from agents.cross_analysis import CrossAnalysis
from agents.edits import Rewording
from agents.prose import commission, placing, translation
from agents.prose.chapters import word
from agents.prose.disclosure import disclose
from agents.prose.rewordings import restore
from agents.prose.spots import mark_origins
from agents.runner import Agent
from agents.study import Study
from agents.writer.chapters import compose
from agents.writer.draft import Draft
from agents.writer.findings import all_findings
from tools.consumer_insight_gen import CONSUMER_INSIGHT_GEN, Rendering
from tools.language import LOCALES, Label
from tools.marketplaces import MARKETPLACES
from tools.report.sentences import Prose, say
from tools.report.tree import Report
from tools.report.wording import Wording


class Manuscript(Artifact):
    report: Report
    markdown: str
    dropped: dict[str, Label] = {}  # findings by id, so that a person can bring one back
    lost: list[Rewording] = []  # people's wording whose facts no longer stand


def write(context: Context) -> Manuscript:
    draft = Draft(context)
    _name_personas(draft)
    report = compose(draft, context.pack.recalled.studies)
    report.spot_check = draft.basis.spot
    placing.place(draft, report, draft.analysis.readings)
    mark_origins(report)
    return _finished(context, report, _dropped(draft))


def _improve(context: Context, manuscript: Manuscript) -> Manuscript:
    return _finished(context, word(context, Study(context), manuscript.report), manuscript.dropped)


def _reword(context: Context) -> Manuscript:
    manuscript = context.read(Manuscript)
    lost = restore(Study(context), manuscript.report)
    return manuscript.model_copy(update={"markdown": _markdown(context, manuscript.report), "lost": lost})


def _name_personas(draft: Draft) -> None:
    """A person's name for one comes before a model's, which holds only for the members that it saw."""
    seen = {persona.id: persona for persona in draft.analysis.personas}
    for persona in (each for each in draft.personas if each.id in seen and each.id not in draft.edits.persona_names):
        if isinstance(name := seen[persona.id].name, Prose) and seen[persona.id].segment.signs == persona.segment.signs:
            persona.name = name.model_copy(update={"draft": persona.name})


def _dropped(draft: Draft) -> dict[str, Label]:
    findings = all_findings(draft) if draft.edits.dropped_findings else []
    currency = MARKETPLACES[draft.brief.marketplace].currency
    en, zh = (Wording(draft.ledger.facts, language, currency).text for language in LOCALES)
    return {f.id: Label(en=en(f.headline), zh=zh(f.headline)) for f in findings if f.id in draft.edits.dropped_findings}


def _finished(context: Context, report: Report, dropped: dict[str, Label]) -> Manuscript:
    scope = context.read(Scope)
    disclose(report, scope.teaching, [*scope.fallbacks, *context.read(CrossAnalysis).fallbacks, *context.fallbacks])
    return Manuscript(report=report, markdown=_markdown(context, report), dropped=dropped)


def _markdown(context: Context, report: Report) -> str:
    evidence = {record.id: record for record in context.workspace.evidence()}
    rendering = Rendering(language=context.pack.brief.language)
    return context.call(CONSUMER_INSIGHT_GEN, rendering, report=report, evidence=evidence)


PROMPTS = (commission.PROMPT, translation.PROMPT)
WRITER = Agent("S6", (Scope, CrossAnalysis), Manuscript, write, _improve, PROMPTS, say("the wording of the report"))
EDITOR = Agent("S6", (Scope, Manuscript), Manuscript, _reword)
