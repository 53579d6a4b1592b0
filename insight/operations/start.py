"""What every process does first. It needs no Django set-up."""

import os
import sys
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from insight.environment import NAMES, environment, llm_config, thresholds
from tools.errors import InsightError

PREFIX = "INSIGHT_"


def settings_check() -> None:
    """It exits, because uvicorn and Celery would bury an error's message under its traceback."""
    try:
        _read_all()
        _refuse_unknown()
    except InsightError as error:
        sys.exit(str(error))


def _read_all() -> None:
    thresholds()
    llm_config()
    for path in sorted(Path(__file__).parents[1].glob("*/settings.py")):
        import_module(f"insight.{path.parent.name}.settings")
    if environment().model_dir:
        import_module("tools.analysis").check_models()


def _refuse_unknown() -> None:
    for name in sorted(os.environ):
        if name.upper().startswith(PREFIX) and name not in NAMES and os.environ[name]:
            known = {each.removeprefix(PREFIX): each for each in NAMES}
            near = get_close_matches(name.upper().removeprefix(PREFIX), known, n=1, cutoff=0.7)
            remedy = (
                f"Did you mean {known[near[0]]}? Rename it" if near else "Find its name in docs/reference/settings.md"
            )
            raise InsightError(f"There is no setting {name}. {remedy}, or unset it.")
