"""Calls to one paid service: throttled, retried where that can help, and never paid for twice."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel

from tools.errors import TransientError
from tools.sources.connection import Charge, Connection
from tools.sources.errors import AccountError, SourceError
from tools.sources.replies import at

Reading = TypeVar("Reading", bound=BaseModel)
Kept = TypeVar("Kept")
Query = Mapping[str, str | int | float | None]

PAUSES = (1.5, 4.0, 10.0)
LONGEST_PAUSE = 60


@dataclass(frozen=True)
class Provider:
    name: str
    variable: str  # the setting that holds the key
    header: str
    scheme: str = ""
    per_second: float = 5
    per_second_per_route: float | None = None
    also_transient: tuple[int, ...] = ()  # beside 408, 429 and 5xx


@dataclass
class Call:
    """For a trace. It never holds the key, or a reply, which can name people."""

    provider: str
    route: str
    query: Query
    body: object = None
    retries: int = 0
    outcome: dict[str, object] = field(default_factory=dict)


# Entered around each call, in the thread that makes it.
tracer: ContextVar[Callable[[Call], AbstractContextManager[object]]] = ContextVar("tracer", default=nullcontext)


@dataclass(frozen=True)
class Service:
    provider: Provider
    key: str = field(repr=False)
    base_url: str
    connection: Connection

    def paid(
        self, route: str, query: Query, usd: float, kind: type[Reading], read: Callable[[Any], Reading]
    ) -> Reading:
        """Only the reading is stored, never the reply. A reply that cannot be read was billed too, so it is noted."""
        request_hash = self.request_hash(route, query)
        stored = self.connection.store.get(request_hash)
        if stored is None:
            started = time.monotonic()
            with tracer.get()(call := Call(self.provider.name, route, query)):
                reply = self._call("GET", call)
                try:
                    stored = {"reading": read(reply).model_dump(mode="json", exclude_defaults=True)}
                except SourceError as error:
                    stored = {"error": f"{self.provider.name}, {route}: {error}"}
                call.outcome |= stored
                self.connection.store.put(request_hash, stored)
                self.connection.on_charge(Charge(self.provider.name, route, usd, time.monotonic() - started))
        if "error" in stored:
            raise SourceError(stored["error"])
        return kind.model_validate(stored["reading"])

    def request_hash(self, route: str, request: object) -> str:
        return hashlib.sha256(json.dumps([self.provider.name, route, request], sort_keys=True).encode()).hexdigest()

    def get(self, route: str, query: Query | None = None) -> Any:
        with tracer.get()(call := Call(self.provider.name, route, query or {})):
            return self._call("GET", call)

    def post(self, route: str, query: Query, body: object, keep: Callable[[Any], Kept]) -> Kept:
        """Repeated only when the service cannot have acted on it. `keep` gets the reply before anything can fail."""
        with tracer.get()(call := Call(self.provider.name, route, query, body)):
            return keep(self._call("POST", call))

    def _call(self, method: str, call: Call) -> Any:
        route = call.route
        for retries, pause in enumerate((*PAUSES, None)):
            call.retries = retries
            try:
                response = self._send(method, route, call.query, call.body)
            except httpx.RequestError as error:
                trouble, asked = f"could not be reached ({type(error).__name__})", 0.0
                untouched = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)
            else:
                call.outcome = {"status": response.status_code, "bytes": len(response.content)}
                if not self._is_transient(response):
                    return self._body(response, route)
                trouble, asked = f"answered {response.status_code}", retry_after(response)
                untouched = response.status_code in (429, 503)
            if method == "POST" and not untouched:
                raise SourceError(f"{self.provider.name} {trouble}, and may have started the job. See its console.")
            if pause is None or asked > LONGEST_PAUSE:
                break
            self.connection.sleep(max(pause, asked))
        raise TransientError(f"{self.provider.name} {trouble} at {route}. Try again later.")

    def _send(self, method: str, route: str, query: Query, body: object) -> httpx.Response:
        provider, key = self.provider, self.key.strip()
        if not key or not key.isascii() or not key.isprintable():
            raise AccountError(f"{provider.variable} is not a key. Copy it again from your {provider.name} account.")
        if provider.per_second_per_route:
            self.connection.limiter.wait(f"{provider.name} {route}", provider.per_second_per_route)
        self.connection.limiter.wait(provider.name, provider.per_second)
        return self.connection.client.request(
            method,
            f"{self.base_url.rstrip('/')}/{route}",
            params={name: value for name, value in query.items() if value is not None},
            json=body,
            headers={provider.header: provider.scheme + key},
            follow_redirects=False,  # a redirect would carry the key along
        )

    def _is_transient(self, response: httpx.Response) -> bool:
        return response.is_server_error or response.status_code in (408, 429, *self.provider.also_transient)

    def _body(self, response: httpx.Response, route: str) -> Any:
        name, variable, status = self.provider.name, self.provider.variable, response.status_code
        try:
            body = response.json()
        except ValueError:
            body = None
        if status == 401:
            raise AccountError(f"{name} refused the key. Set {variable} to a valid one, then resume the study.")
        if status == 402:
            raise AccountError(f"{name} wants payment{self._why(body)}. Top up its balance, then resume the study.")
        if status == 403:
            raise AccountError(f"{name} denied access{self._why(body)}. Check what {variable} may do in its console.")
        if not response.is_success:
            raise SourceError(f"{name} answered {status} at {route}{self._why(body)}.")
        return body

    def _why(self, body: Any) -> str:
        message = at(body, "error.message", "errors.0.message", "detail.message", "detail.0.msg")
        return f" ({message.replace(self.key.strip(), '…')[:200]})" if isinstance(message, str) else ""


def retry_after(response: httpx.Response) -> float:
    """In seconds. The header holds either those or a date."""
    value = response.headers.get("Retry-After", "").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    try:
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return 0
