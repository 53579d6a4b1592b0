"""The paid sources that have a key, connected to a task's stored replies, shared rate limits and trace."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

from django import db

from agents.brief import Brief
from agents.collection import LiveSources
from agents.plan import Plan
from insight.studies.sources import given_by, sources_of
from insight.tracing.spans import open_span, timing
from insight.workflow.models import Task
from insight.workflow.paying import Replies, SharedLimiter, charge, yuan_per_usd
from tools.sources.connection import Charge, Connection
from tools.sources.plans import PLANS
from tools.sources.service import Call, tracer


def can_collect(services: Sequence[str], brief: Brief) -> bool:
    given = given_by(services)
    has_products = "catalogue" in given or bool(brief.asins or brief.own_asin)
    return "social" in given or ("reviews" in given and has_products)


def price_of(task: Task, plan: Plan) -> int:
    """An estimate, in yuan. The budget is what limits the spending."""
    if plan.depth not in PLANS:
        return 0
    given = given_by(task.input["services"])
    products = len(plan.to_collect()) if "reviews" in given else 0
    social = "social" in given and any(plan.terms.values())
    return PLANS[plan.depth].yuan(products, social=social, yuan_per_usd=yuan_per_usd())


@contextmanager
def live_sources(task: Task) -> Iterator[LiveSources]:
    if not (services := task.input["services"]):
        yield LiveSources()
        return
    with Connection(Replies(task.pk), SharedLimiter(), partial(_charge, task.pk)) as connection:
        sources = sources_of(services, connection)
        token = tracer.set(partial(_traced, task.pk))
        try:
            yield sources
        finally:
            tracer.reset(token)


@contextmanager
def _traced(task_id: str, call: Call) -> Iterator[None]:
    with closing(db.connection):
        row = open_span(task_id, "service", f"{call.provider} {call.route}", provider=call.provider)
    with closing(db.connection), timing(row):
        try:
            yield
        finally:
            row.retries = call.retries
            row.note({"query": call.query, "body": call.body}, call.outcome)


def _charge(task_id: str, call: Charge) -> None:
    charge(task_id, f"{call.service} {call.route}", yuan=call.usd * yuan_per_usd(), seconds=call.seconds)
