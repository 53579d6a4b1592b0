"""The product's settings, with two more workflows."""

from insight.settings import *  # noqa: F403
from insight.settings import WORKFLOWS

WORKFLOWS = WORKFLOWS | {name: f"tests.benchmarks.faults.probes.{name.upper()}" for name in ("fatal", "frozen")}
