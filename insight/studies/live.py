"""The paid sources that have a key, connected to a task's stored replies, shared rate limits and trace."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import NamedTuple

from django import db
from django.conf import settings

from agents.brief import Brief
from agents.collection import LiveSources
from agents.plan import Plan
from insight.environment import Environment
from insight.studies.reading import salt
from insight.tracing.spans import open_span, timing
from insight.workflow.models import Task
from insight.workflow.paying import Replies, SharedLimiter, charge, yuan_per_usd
from tools.sources.apify import APIFY_URL, ApifyReviews
from tools.sources.canopy import CANOPY_URL, Canopy
from tools.sources.connection import Charge, Connection
from tools.sources.errors import AccountError
from tools.sources.plans import PLANS
from tools.sources.service import Call, tracer
from tools.sources.tikhub import TIKHUB_URL, TikHub, platforms

VARIABLES = {"Canopy": "CANOPY_API_KEY", "Apify": "APIFY_TOKEN", "TikHub": "TIKHUB_API_KEY"}


class Clients(NamedTuple):
    canopy: Canopy | None
    apify: ApifyReviews | None
    tikhub: TikHub | None


def configured_services() -> list[str]:
    return list(_keys())


def can_collect(services: Sequence[str], brief: Brief) -> bool:
    has_products = "Canopy" in services or bool(brief.asins or brief.own_asin)
    return "TikHub" in services or ("Apify" in services and has_products)


def price_of(task: Task, plan: Plan) -> int:
    """An estimate, in yuan. The budget is what limits the spending."""
    if plan.depth not in PLANS:
        return 0
    services = task.input["services"]
    products = len(plan.to_collect()) if "Apify" in services else 0
    social = "TikHub" in services and any(plan.terms.values())
    return PLANS[plan.depth].yuan(products, social=social, yuan_per_usd=yuan_per_usd())


def clients(services: Sequence[str], connection: Connection) -> Clients:
    given: Environment = settings.ENVIRONMENT
    keys = _keys()
    for missing in sorted(set(services) - set(keys)):
        raise AccountError(f"This study uses {missing}. Set {VARIABLES[missing]} for the workers too, then resume it.")
    return Clients(
        Canopy(keys["Canopy"], connection, given.canopy_url or CANOPY_URL) if "Canopy" in services else None,
        ApifyReviews(keys["Apify"], connection, salt(), given.apify_url or APIFY_URL) if "Apify" in services else None,
        TikHub(keys["TikHub"], connection, salt(), given.tikhub_url or TIKHUB_URL) if "TikHub" in services else None,
    )


@contextmanager
def live_sources(task: Task) -> Iterator[LiveSources]:
    if not (services := task.input["services"]):
        yield LiveSources()
        return
    with Connection(Replies(task.pk), SharedLimiter(), partial(_charge, task.pk)) as connection:
        canopy, apify, tikhub = clients(services, connection)
        token = tracer.set(partial(_traced, task.pk))
        try:
            yield LiveSources(canopy, apify, platforms(tikhub) if tikhub else None)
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


def _keys() -> dict[str, str]:
    given: Environment = settings.ENVIRONMENT
    keys = {"Canopy": given.canopy_key, "Apify": given.apify_token, "TikHub": given.tikhub_key}
    return {name: key.get_secret_value() for name, key in keys.items() if key}


def _charge(task_id: str, call: Charge) -> None:
    charge(task_id, f"{call.service} {call.route}", yuan=call.usd * yuan_per_usd(), seconds=call.seconds)
