from agents.context import ContextPack
from insight.workflow.models import Task


def add_labels(task: Task, pack: ContextPack) -> None:
    pass
