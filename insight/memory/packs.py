from agents.artifacts import Scope
from agents.context import ContextPack
from agents.writer import WRITER
from insight.memory.lessons import lessons_for
from insight.memory.studies import earlier_studies
from insight.workflow.models import Task


def add_recalled(task: Task, pack: ContextPack, gate: str) -> None:
    """Lessons go to the agents that answer for `gate`, and earlier studies to the writer alone."""
    if not gate:
        return
    brief, given = pack.brief, pack.retrieval_hints
    pack.retrieval_hints = list(dict.fromkeys(filter(None, [brief.category, brief.category_zh, *given])))
    pack.recalled.lessons = lessons_for(task, topic=gate, about=", ".join(pack.retrieval_hints))
    if pack.agent == WRITER.name:
        keywords = task.artifact(Scope).keywords
        pack.recalled.studies = earlier_studies(task, brief, keywords, given)
        pack.retrieval_hints += [keyword for keyword in keywords if keyword not in pack.retrieval_hints]
