"""The paid sources: which key each needs, how its client is made, and what it gives a study."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from django.conf import settings

from agents.collection import LiveSources
from insight.environment import Environment
from insight.studies.reading import salt
from tools.language import gettext_noop
from tools.sources.apify import APIFY_URL, ApifyReviews
from tools.sources.canopy import CANOPY_URL, Canopy
from tools.sources.connection import Connection
from tools.sources.errors import AccountError
from tools.sources.tikhub import TIKHUB_URL, TikHub, platforms


class PaidSource(NamedTuple):
    gives: Literal["catalogue", "reviews", "social"]
    key_field: str  # of `Environment`
    client: Callable[[str, Connection, Environment], Any]  # with a `check` method, for `insight doctor`
    adapted: Callable[[Any], Any] = lambda client: client

    @property
    def variable(self) -> str:
        return str(Environment.model_fields[self.key_field].alias)


SOURCES = {
    "Canopy": PaidSource(
        "catalogue", "canopy_key", lambda key, link, env: Canopy(key, link, env.canopy_url or CANOPY_URL)
    ),
    "Apify": PaidSource(
        "reviews", "apify_token", lambda key, link, env: ApifyReviews(key, link, salt(), env.apify_url or APIFY_URL)
    ),
    "TikHub": PaidSource(
        "social",
        "tikhub_key",
        lambda key, link, env: TikHub(key, link, salt(), env.tikhub_url or TIKHUB_URL),
        platforms,
    ),
}


def configured_services() -> list[str]:
    return [name for name, source in SOURCES.items() if getattr(settings.ENVIRONMENT, source.key_field)]


def client_of(name: str, connection: Connection) -> Any:
    source = SOURCES[name]
    if not (key := getattr(settings.ENVIRONMENT, source.key_field)):
        raise AccountError(
            gettext_noop("This study uses {name}. Set {variable} for the workers too, then resume it.").format(
                name=name, variable=source.variable
            )
        )
    return source.client(key.get_secret_value(), connection, settings.ENVIRONMENT)


def sources_of(services: Sequence[str], connection: Connection) -> LiveSources:
    return LiveSources(**{SOURCES[name].gives: SOURCES[name].adapted(client_of(name, connection)) for name in services})


def given_by(services: Sequence[str]) -> set[str]:
    return {SOURCES[name].gives for name in services}
