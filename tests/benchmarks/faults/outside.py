"""The outside services, with just enough in them for a small study: the shared rate limits are the real ones."""

import hashlib
import json
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from tests.stand_ins import kettles, researcher
from tests.stand_ins.delivery import Mailbox
from tests.stand_ins.models import ClaudeStandIn
from tests.stand_ins.services import Services, stand_ins

PRODUCTS, REVIEWS_EACH = 2, 15
LATENCY_SECONDS = 0.1  # so that faults find calls in flight


@dataclass
class Outside:
    sources: Services
    claude: ClaudeStandIn
    mailbox: Mailbox

    @property
    def environment(self):
        keys = {"canopy": "CANOPY_API_KEY", "apify": "APIFY_TOKEN", "tikhub": "TIKHUB_API_KEY"}
        given = {"INSIGHT_SMTP_URL": f"smtp://127.0.0.1:{self.mailbox.port}", "INSIGHT_MAIL_FROM": "ci@firm.example"}
        for name, service in vars(self.sources).items():
            given |= {keys[name]: service.key, f"{name.upper()}_BASE_URL": service.url}
        return given | self.claude.environment

    def purchases(self):
        """How often each request that costs money has arrived, under its provider and its hash."""
        paid = {
            "Canopy": self.sources.canopy.requests,
            "TikHub": self.sources.tikhub.requests,
            "Apify": [request for request in self.sources.apify.requests if request.method == "POST"],
            "model": [call for call in self.claude.requests if call.body["max_tokens"] > 1],
        }
        return Counter((name, _hash(request)) for name, requests in paid.items() for request in requests)


@contextmanager
def outside():
    with ExitStack() as stack:
        sources, claude = stack.enter_context(stand_ins()), stack.enter_context(ClaudeStandIn())
        sources.canopy.listings = sources.canopy.listings[1 : 1 + PRODUCTS]
        sources.apify.reviews = {asin: rows[:REVIEWS_EACH] for asin, rows in kettles.REVIEWS.items()}
        sources.tikhub.threads = {"reddit": kettles.THREADS["reddit"][:1]}
        claude.on("lessons", _lessons)
        researcher.employ(claude)
        for service in (*vars(sources).values(), claude):
            service.respond = _slowed(service.respond)
        yield Outside(sources, claude, stack.enter_context(Mailbox().running()))


def _lessons(call):
    """By the aspects' names alone, so that this process needs no encoder."""
    names = [aspect["name"] for aspect in call.data["aspects"]]
    found = {each["n"]: [name for name in names if name.lower() in each["text"]] for each in call.data["clauses"]}
    return {"labels": [{"n": n, "aspect": [*own, "none"][0], "tone": "positive"} for n, own in found.items()]}


def _slowed(respond):
    def slowly(request):
        reply = respond(request)
        time.sleep(LATENCY_SECONDS)
        return reply

    return slowly


def _hash(request):
    return hashlib.sha256(json.dumps([request.path, request.query, request.body]).encode()).hexdigest()
