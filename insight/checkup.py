"""The checks of `insight doctor` and of the Set-up page. Each returns a line for the user, or raises."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

import httpx
import jwt
from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from agents.llm import Ask, Gateway
from agents.llm.ledger import Notebook
from agents.llm.providers import KEYS, Provider
from insight.accounts.links import mail_is_sent
from insight.operations.stores import check_redis, migrate
from insight.studies.sources import SOURCES, client_of, configured_services
from tools.analysis import check_models
from tools.errors import InsightError
from tools.sources.connection import Connection


class Result(NamedTuple):
    name: str
    status: Literal["ok", "failed", "unused"]
    detail: str


def checkup() -> Iterator[Result]:
    """It makes one small call to each service that has a key."""
    yield Result(_("Settings"), "ok", _("the home is %(home)s.") % {"home": settings.HOME})
    yield _tried(_("Database"), _database)
    yield _tried(_("Working memory"), _memory)
    yield _tried(_("Model"), check_models)
    for name, source in SOURCES.items():
        yield _tried(name, partial(_service, name)) if name in configured_services() else _unused(name, source.variable)
    providers = {provider.name: provider for provider in settings.ENVIRONMENT.providers()}
    for model, variable in KEYS.items():
        name = model.title()
        yield _tried(name, partial(_provider, providers[model])) if model in providers else _unused(name, variable)
    yield _mail()
    name = _("Company sign-in")
    yield (
        _tried(name, partial(_signing_keys, settings.OIDC.jwks_url))
        if settings.OIDC
        else _unused(name, "INSIGHT_OIDC_CLIENT_ID")
    )


def _tried(name: str, check: Callable[[], str]) -> Result:
    try:
        return Result(name, "ok", check())
    except InsightError as error:
        return Result(name, "failed", str(error))


def _unused(name: str, variable: str) -> Result:
    return Result(name, "unused", _("not used, because %(variable)s is not set.") % {"variable": variable})


def _database() -> str:
    migrate()
    return _("%(database)s, migrated.") % {"database": connection.display_name}


def _memory() -> str:
    check_redis()
    if settings.ENVIRONMENT.redis_url:
        return _("Redis answers, and is the workers' broker too.")
    return _("in the database.")


def _provider(provider: Provider) -> str:
    Gateway([provider], settings.LLM, Notebook()).ask(Ask("ping", str, max_tokens=300))
    models = {size: settings.LLM.model(provider.name, size).id for size in ("small", "large")}
    return _("%(small)s answers. The large model, %(large)s, was not called.") % models


def _service(name: str) -> str:
    with Connection(sleep=lambda seconds: None) as link:
        return str(client_of(name, link).check())


def _mail() -> Result:
    if mail_is_sent():
        return Result(_("Email"), "ok", _("it has settings. No message was sent to try them."))
    return Result(_("Email"), "unused", _("not sent but written to a folder, because it has no settings."))


def _signing_keys(url: str) -> str:
    try:
        keys = jwt.PyJWKSet.from_dict(httpx.get(url, timeout=10).raise_for_status().json())
    except (httpx.HTTPError, ValueError, AttributeError, jwt.PyJWTError) as error:
        message = _("The provider's keys cannot be read (%(cause)s). Check INSIGHT_OIDC_JWKS_URL.")
        raise InsightError(message % {"cause": type(error).__name__}) from error
    return _("the provider's signing keys were read: %(count)d.") % {"count": len(keys.keys)}
