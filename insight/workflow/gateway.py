"""The language models that have a key, connected to a task's stored replies, budget and trace."""

from typing import Any

from django.conf import settings

from agents.llm import Gateway
from agents.llm.config import Config, Model
from insight.workflow.ledger import TaskLedger
from insight.workflow.models import Task
from insight.workflow.paying import yuan_per_usd
from insight.workflow.turns import stepping_aside
from tools.sources.interfaces import Progress


def model_pins() -> dict[str, Any]:
    """For a new task's pins: the providers that have a key now, and the models. Limits can change later."""
    providers = [provider.name for provider in settings.ENVIRONMENT.providers()]
    models = {name: value.model_dump() for name, value in settings.LLM if isinstance(value, Model)}
    return {"providers": providers, "models": models} if providers else {}


def gateway_of(task: Task, progress: Progress) -> Gateway | None:
    if not (names := task.pins.get("providers")):
        return None
    providers = [provider for provider in settings.ENVIRONMENT.providers() if provider.name in names]
    config = Config.model_validate(settings.LLM.model_dump() | task.pins["models"])
    return Gateway(providers, config, TaskLedger(task.pk), yuan_per_usd(), progress, stepping_aside)
