"""A rejection that was then fixed becomes a lesson: its reason, and what had changed when the gate was passed."""

from collections.abc import Callable, Iterator

from agents.collection import AmazonKeywords
from agents.cross_analysis import CrossAnalysis
from agents.writer import Manuscript
from insight.memory.lessons import lesson_add
from insight.studies.models import brief_of
from insight.workflow.models import Checkpoint, Decision, Task
from tools.language import Language
from tools.report.citations import shortened
from tools.report.sentences import Prose, Sentence, leaves, say
from tools.report.slots import block_slots
from tools.report.tree import walk
from tools.report.wording import Wording

MOST_LINES, LONGEST_TEXT = 4, 200
Texts = dict[str, str]  # what a model may have worded, by its place


def lessons_draw(task: Task) -> None:
    made = Decision.objects.filter(step__task=task, step__name__in=WORDED).select_related("step").defer("step__pack")
    for rejection in (each for each in made if each.user_id and not each.approved):
        visits = [each for each in made if each.step.name == rejection.step.name and each.pk >= rejection.pk]
        if correction := _correction(task, _until_settled(visits)):
            where = {"topic": rejection.step.name, "occasion": str(rejection.pk)}
            lesson_add(task, **where, mistake=rejection.reason, correction=correction)


def _until_settled(visits: list[Decision]) -> list[Decision]:
    """The rejection, and the visits up to the one that let the study go on."""
    passed = (at for at, each in enumerate(visits) if each.approved and not each.changes.get("reopened"))
    return visits[: next(passed, -1) + 1]


def _correction(task: Task, visits: list[Decision]) -> str:
    """Empty if the same thing was approved after all."""
    if not visits:
        return ""
    language = brief_of(task).language
    lines = [*(line for visit in visits for line in _edits(visit)), *_rewritten(visits[0], visits[-1], language)]
    return " ".join(map(Wording({}, language).text, lines[:MOST_LINES]))


def _edits(visit: Decision) -> list[Sentence]:
    lines = visit.changes.get("summary", [])
    corrections = lines[:-1] if "chapter" in visit.changes else lines  # the last line only names the chapter
    return [*map(Sentence.model_validate, corrections)]


def _rewritten(rejection: Decision, approval: Decision, language: Language) -> Iterator[Sentence]:
    if not rejection.step.task.pins.get("providers"):  # without a model, only edits change a result
        return
    before, after = (WORDED[visit.step.name](visit, language) for visit in (rejection, approval))
    for place, new in after.items():
        if place.startswith(rejection.changes.get("chapter", "")) and (old := before.get(place, new)) != new:
            yield say(
                "Reworded “{old}” as “{new}”.", old=shortened(old, LONGEST_TEXT), new=shortened(new, LONGEST_TEXT)
            )


def _seen_at(visit: Decision, name: str) -> Checkpoint:
    earlier = Checkpoint.objects.filter(step__task=visit.step.task_id, step__name=name, step__lt=visit.step_id)
    return earlier.latest("pk")


def _keywords(visit: Decision, language: Language) -> Texts:
    return {"keywords": ", ".join(_seen_at(visit, "amazon_keywords").load(AmazonKeywords).keywords)}


def _persona_names(visit: Decision, language: Language) -> Texts:
    personas = _seen_at(visit, "cross_analysis").load(CrossAnalysis).personas
    return {persona.id: Wording({}, language).text(persona.name) for persona in personas}


def _passages(visit: Decision, language: Language) -> Texts:
    """Before people's own wording is put back, which their edits tell."""
    report = _seen_at(visit, "writing").load(Manuscript).report
    text = Wording(report.facts, language, report.currency).text
    return {
        f"{chapter.id} {block.id} {at}": text(slot)
        for chapter in report.chapters
        for block in walk(chapter)
        for at, slot in enumerate(block_slots(block))
        if any(isinstance(leaf, Prose) for leaf in leaves(slot))
    }


WORDED: dict[str, Callable[[Decision, Language], Texts]] = {
    "keyword_gate": _keywords,
    "persona_gate": _persona_names,
    "final_gate": _passages,
}
