"""Gate 3: the report, its scores and checks, and what a person may still change."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import BaseModel, StringConstraints

from agents.artifacts import Scope
from agents.edits import Edits, Rewording
from agents.evaluator import Evaluation
from agents.prose.editing import LONGEST, editable
from agents.prose.guard import REASONS
from agents.prose.rewordings import FIXED_CHAPTER, open_blocks, rewordings
from agents.writer import Manuscript
from insight.language import page_language
from insight.memory.working import recall, remember
from insight.studies.decided import edits_of
from insight.studies.gates.aspects import hiding, own_aspects
from insight.studies.gates.settlement import ChangeError, Settlement, Typed, require_known, stored
from insight.studies.models import brief_of
from insight.workflow.models import Task
from insight.workflow.progress import in_words
from tools.language import Label, Language
from tools.report.citations import shortened
from tools.report.sentences import Sentence, Slot, say
from tools.report.slots import block_slots
from tools.report.tree import Block, Report, Section, walk
from tools.report.wording import Wording


class FinalChanges(Typed):
    wording: dict[str, list[Annotated[str, StringConstraints(max_length=4 * LONGEST)]]] = {}  # all a block's texts
    reverted: list[str] = []  # blocks
    dropped: dict[str, bool] = {}  # by finding
    hidden: dict[str, bool] = {}  # by aspect
    chapter: str | None = None  # the one that a rejection is about


def proposal(task: Task) -> dict[str, Any]:
    return outline(task) | {"blocks": blocks(task, task.artifact(Manuscript).report)}


class Outline(BaseModel):
    shown: dict[str, Any]


def outline(task: Task) -> dict[str, Any]:
    """Kept for each visit to the gate, since a large study's manuscript is slow to load."""
    key = f"{task.pk}:{task.steps.latest('pk').pk}:{page_language()}"
    if not (known := recall(Outline, key)):
        remember(key, known := Outline(shown=_outline(task, task.artifact(Manuscript))))
    return known.shown


def _outline(task: Task, manuscript: Manuscript) -> dict[str, Any]:
    report, evaluation, edits = manuscript.report, task.artifact(Evaluation), edits_of(task)
    text = Wording(report.facts, page_language(), report.currency).text
    findings = [(each.id, each.text, False) for each in report.findings]
    findings += [(key, headline, True) for key, headline in manuscript.dropped.items()]
    return {
        "score": evaluation.score,
        "threshold": brief_of(task).thresholds.score,
        "scores": [{"name": text(d.name), "score": d.score, "reason": text(d.reason)} for d in evaluation.dimensions],
        "checks": list(_checks(task, report, evaluation)),
        "chapters": [{"id": c.id, "title": text(c.title)} for c in report.chapters if c.id != FIXED_CHAPTER],
        "findings": [{"id": key, "text": text(slot), "dropped": dropped} for key, slot, dropped in findings],
        "aspects": [
            {"name": name, "name_zh": aspect.name_zh, "hidden": name in edits.hidden_aspects}
            for name, aspect in own_aspects(task.artifact(Scope).aspects).items()
        ],
        "lost": [{"block": each.block, "text": _as_typed(each, report.currency)} for each in manuscript.lost],
    }


def blocks(task: Task, report: Report, chapters: list[str] | None = None) -> list[dict[str, Any]]:
    """Those that can be reworded, in the report's own language."""
    language, places = brief_of(task).language, _places(report, page_language())
    text, reworded = Wording(report.facts, language, report.currency).text, {r.block for r in edits_of(task).rewordings}
    return [
        {
            "id": block.id,
            "chapter": chapter.id,
            "place": places[block.id],
            "opening": shortened(" · ".join(map(text, block_slots(block)[:2])), 90),
            "reworded": block.id in reworded and block.origin == "HUMAN",
            "texts": [vars(each) for each in editable(report, block, language)],
        }
        for chapter, block in open_blocks(report)
        if chapters is None or chapter.id in chapters
    ]


def settlement(task: Task, changes: FinalChanges) -> Settlement:
    manuscript, earlier = task.artifact(Manuscript), edits_of(task)
    edits, lines = hiding(task.artifact(Scope), earlier, changes.hidden)
    lines += _dropping(manuscript, changes.dropped, edits)
    rewrites, titles = bool(lines), {c.id: c.title for c in manuscript.report.chapters if c.id != FIXED_CHAPTER}
    require_known(changes.reverted, {each.block for each in earlier.rewordings})
    edits.reverted = changes.reverted
    lines += [
        say("Withdrew the wording “{words}”.", words=_as_typed(each, manuscript.report.currency))
        for each in earlier.rewordings
        if each.block in changes.reverted
    ]
    lines += _rewording(manuscript.report, changes, brief_of(task).language, edits)
    step = "writing" if rewrites else "editing" if lines else None
    if not changes.chapter:
        return Settlement(stored(edits), lines, step, reopens=bool(step))
    require_known([changes.chapter], titles)
    lines.append(say("Rejected the chapter “{title}”.", title=titles[changes.chapter]))
    return Settlement(stored(edits) | {"chapter": changes.chapter}, lines)


def _dropping(manuscript: Manuscript, dropped: Mapping[str, bool], edits: Edits) -> Iterator[Sentence]:
    report = manuscript.report
    shown = {finding.id: _spelt_out(report, finding.text) for finding in report.findings}
    require_known(dropped, shown | manuscript.dropped)
    for key, drop in dropped.items():
        if drop and key in shown:
            edits.dropped_findings.append(key)
            yield say("Dropped the finding “{headline}”.", headline=shown[key])
        elif not drop and key not in shown:
            edits.restored.append(key)
            yield say("Brought back the finding “{headline}”.", headline=manuscript.dropped[key])


def _rewording(report: Report, changes: FinalChanges, language: Language, edits: Edits) -> Iterator[Sentence]:
    known = {block.id: block for _chapter, block in open_blocks(report)}
    require_known(changes.wording, known)
    text = Wording(report.facts, language, report.currency).text
    for key, texts in changes.wording.items():
        for each in _reworded(report, known[key], texts, language):
            if key in changes.reverted:
                raise ChangeError(_("Either reword this block or withdraw its wording, not both."), key)
            edits.rewordings.append(each)
            yield say("Reworded “{old}” as “{new}”.", old=text(each.prose.draft or each.prose), new=text(each.prose))


def _reworded(report: Report, block: Block, texts: list[str], language: Language) -> list[Rewording]:
    if len(texts) != (wanted := len(editable(report, block, language))):
        raise ChangeError(_("This block takes %(count)d texts.") % {"count": wanted}, block.id)
    found, reasons = rewordings(report, block, texts, language)
    if reasons:
        why = " · ".join(dict.fromkeys(_(REASONS[each.code]).format(found=each.found) for each in reasons))
        raise ChangeError(_("This wording was not taken. %(why)s") % {"why": why}, block.id)
    return found


def _checks(task: Task, report: Report, evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    """A defect would have stopped the study, so what is left are shortfalls."""
    rows = task.current_steps.filter(name__in=("cross_analysis", "writing", "rendering"))
    problems = dict(rows.values_list("name", "problems"))
    for step, name in (
        ("cross_analysis", _("Enough signals, personas and confidence")),
        ("writing", _("Numbers, quotes and citations")),
        ("rendering", _("The page agrees with the text")),
    ):
        yield {"name": name, "notes": [*map(in_words, problems[step])]}
    if task.pins.get("providers"):
        text = Wording(report.facts, page_language(), report.currency).text
        doubted = [block for block in report.blocks() if block.id in evaluation.feedback.distrusted]
        notes = [shortened(" ".join(map(text, block_slots(block))), 160) for block in doubted]
        notes += [f"{text(each.part)}: {text(each.cause)}" for each in evaluation.fallbacks]
        yield {"name": _("Wording borne out by its cited texts"), "notes": notes}


def _places(report: Report, language: Language) -> dict[str, str]:
    """The title of the part of its chapter that each block is in."""
    text = Wording(report.facts, language, report.currency).text
    parts = [block for chapter in report.chapters for block in chapter.blocks]
    return {b.id: text(part.title) if isinstance(part, Section) else "" for part in parts for b in walk(part)}


def _as_typed(rewording: Rewording, currency: str) -> str:
    return Wording(rewording.facts, rewording.prose.language, currency).text(rewording.prose)


def _spelt_out(report: Report, slot: Slot) -> Label:
    """For the log, which outlasts the report's facts."""
    return Label(
        en=Wording(report.facts, "en", report.currency).text(slot),
        zh=Wording(report.facts, "zh", report.currency).text(slot),
    )
