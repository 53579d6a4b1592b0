"""How levers reach a task: pinned once, then copied into each pack."""

from typing import Any

from agents.context import ContextPack
from agents.levers import Levers, applying
from agents.prompts import prompt
from insight.levers.versions import latest_version, levers_at
from insight.workflow.models import Task
from insight.workflow.pins import pinned


def levers_for(task_id: str) -> Levers:
    return levers_at(latest_version(), task_id)


def add_levers(task: Task, pack: ContextPack) -> None:
    """A workflow that pins none at its start gets those of its first step."""

    def todays() -> dict[str, Any]:
        return levers_for(task.pk).model_dump()

    put_levers(pack, Levers.model_validate(pinned(task, "levers", todays)))


def put_levers(pack: ContextPack, levers: Levers) -> None:
    pack.levers, pack.retrieval_hints = levers, levers.hints_for(pack.brief)
    if pack.prompt_version:
        names = [each.split()[0] for each in pack.prompt_version.split(", ")]
        names += ["ground_rules"] if "ground_rules" in levers.prompts else []
        with applying(levers):
            pack.prompt_version = ", ".join(str(prompt(name)) for name in dict.fromkeys(names))
