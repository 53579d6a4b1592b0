"""One task's line to one provider: stored replies, the budget, a quick retry, and giving up on it."""

import hashlib
import json
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import count
from time import sleep

from agents.llm.asking import Ask
from agents.llm.config import Config
from agents.llm.errors import AccountError, ModelError, ThrottledError, TimedOutError, TooLongError, UnavailableError
from agents.llm.ledger import Ledger
from agents.llm.messages import OnText, Reply, Request, Usage, tokens_in
from agents.llm.providers import Provider, window_of
from agents.llm.waiting import QUIET_SECONDS, SIGN_SECONDS, ends_within

PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 3
MOST_ATTEMPTS = 8  # of a call that is throttled among others


@dataclass(frozen=True)
class Line:
    provider: Provider
    config: Config
    ledger: Ledger
    yuan_per_usd: float

    def call(self, name: str, request: Request, *, on_text: OnText | None, essential: bool) -> Reply:
        if stored := self.ledger.get(_hash_of(request)):
            reply = Reply.model_validate(stored)
            if on_text and reply.text:
                on_text(reply.text)
            return reply
        if (tokens := request.input_tokens()) > self.config.max_input_tokens:
            raise TooLongError(f"{name} has about {tokens} tokens of input. Raise INSIGHT_LLM_MAX_INPUT_TOKENS.")
        reply = self._with_retry(name, request, on_text, essential)
        if self._standing() != "up":
            self._note("up")
        return reply

    def _with_retry(self, name: str, request: Request, on_text: OnText | None, essential: bool) -> Reply:
        window, retried = window_of(self.provider, self.config.concurrency), False
        attempts, repeated = count(1), False
        while True:
            try:
                with window.slot():
                    if not essential and (earlier := self.failure_so_far()):
                        break
                    in_doubt = retried or self._standing() != "up"
                    return self._paid(name, request, on_text, in_doubt=in_doubt, repeated=repeated)
            except AccountError as error:
                self._note("refused", str(error))
                raise
            except ThrottledError as error:
                if (retried and not error.crowded) or next(attempts) == MOST_ATTEMPTS:
                    raise
                retried, pause = retried or not error.crowded, error.retry_after  # our own burst uses up no retry
            except UnavailableError as error:
                # To wait out a second time-out would not be quick, so only a provider that has answered gets one.
                if retried or (isinstance(error, TimedOutError) and self._standing() != "up"):
                    self._note("down", str(error))
                    raise
                retried, pause = True, 0
            repeated = True
            sleep(min(max(pause, PAUSE_SECONDS), LONGEST_PAUSE_SECONDS))
        raise earlier

    def _paid(self, name: str, request: Request, on_text: OnText | None, *, in_doubt: bool, repeated: bool) -> Reply:
        model, tokens = self.config.model(self.provider.name, request.size), request.input_tokens()
        most = model.usd(Usage(cache_write=tokens, output=request.max_tokens)) * self.yuan_per_usd
        with self.ledger.reserve(f"{name} {model.id}", most) as bill:
            bill.provider, bill.repeated, bill.request = str(self.provider), repeated, _shown(request)
            try:
                reply = self._awaited(request, on_text, in_doubt)
            except TimedOutError:
                bill.yuan = most  # the provider may have finished it, and charged for it
                raise
            bill.reply = {"stop": reply.stop, "text": reply.text, "calls": reply.calls}
            counted = min(reply.usage.model_dump().values()) >= 0 and reply.usage.output
            bill.usage = reply.usage if counted else Usage(input=tokens, output=tokens_in(reply.text))
            bill.yuan = model.usd(bill.usage) * self.yuan_per_usd
            self.ledger.put(_hash_of(request), reply.model_dump())  # first, since the bill can fail to be written
        return reply

    def _awaited(self, request: Request, on_text: OnText | None, in_doubt: bool) -> Reply:
        """The SDKs time each read, so a server that trickles would never reach their time-out."""
        timeout = self.config.timeout(request.size, request.max_tokens)
        call = self.provider.start(request, timeout, on_text)
        if (in_doubt and not self._shows_life(call)) or not ends_within(timeout, call):
            raise TimedOutError(f"{self.provider} ({request.model}): no answer in time.")
        return call.result()

    def _shows_life(self, call: Future[Reply]) -> bool:
        """If the call takes a while, any answer to a request for one token will do, even an error."""
        if ends_within(self.config.patience * QUIET_SECONDS, call):
            return True
        seconds = self.config.patience * SIGN_SECONDS
        request = Ask("ping", str).request(self.config.model(self.provider.name, "small").id, max_tokens=1)
        ping = self.provider.start(request, 2 * seconds)
        return ends_within(seconds, call, ping) and (call.done() or not isinstance(ping.exception(), TimedOutError))

    def failure_so_far(self) -> ModelError | None:
        note = self.ledger.get(self.provider.fingerprint) or {}
        kind = {"down": UnavailableError, "refused": AccountError}.get(note.get("standing", ""))
        return kind(f"{note['reason']} It is left alone for the rest of this task.") if kind else None

    def _standing(self) -> str | None:
        return (self.ledger.get(self.provider.fingerprint) or {}).get("standing")

    def _note(self, standing: str, reason: str = "") -> None:
        self.ledger.put(self.provider.fingerprint, {"standing": standing, "reason": reason})


def _hash_of(request: Request) -> str:
    return hashlib.sha256(json.dumps(request.model_dump()).encode()).hexdigest()


def _shown(request: Request) -> dict[str, object]:
    """The latest turn first, since a trace keeps only the start. Images and signed thinking are left out."""
    turns = request.model_dump(include={"turns"}, exclude={"turns": {"__all__": {"images", "blocks"}}})["turns"]
    return {"model": request.model, "turn": turns[-1], "system": request.system, "earlier turns": turns[:-1]}
