from agents.context import ContextPack
from insight.workflow.models import Task


def add_levers(task: Task, pack: ContextPack) -> None:
    pass
