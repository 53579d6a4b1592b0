"""Each study has an owner of its own, who starts it and decides its gates through the API, and repeats what fails."""

import time
from dataclasses import dataclass, field

import httpx

from insight.accounts.models import Role, User
from insight.accounts.tokens import token_create
from insight.workflow.models import Task
from insight.workflow.outages import patiently
from tests.stand_ins.kettles import CATEGORY

POLL_SECONDS = 0.5
PERSONA = "People who were renamed at the gate"


@dataclass
class Person:
    name: str
    token: str
    study: str = ""
    confirmed: set[int] = field(default_factory=set)  # the gates' visits whose decision was answered with 200
    escalations: list[str] = field(default_factory=list)
    failed_requests: int = 0

    @classmethod
    def create(cls, name):
        """As a PM, who reads no other's study, so that no report draws on an earlier one."""
        user = User.objects.create(username=name, email=f"{name}@firm.example", role=Role.PM)
        return cls(name, token_create(user=user, name="benchmark"))

    @property
    def boss(self):
        return f"boss-of-{self.name}@firm.example"

    def see_through(self, address, over):
        headers = {"Authorization": f"Bearer {self.token}", "Idempotency-Key": self.name}
        order = {"category": CATEGORY, "marketplace": "US", "platforms": "reddit", "depth": "quick"}
        with httpx.Client(base_url=f"{address}/api/", headers=headers, timeout=60, verify=False) as self._api:
            self._over = over
            self.study = self._ask("POST", "studies", data=order | {"recipients": self.boss}).json()["id"]
            while not over.wait(POLL_SECONDS):
                task = patiently(lambda: Task.objects.only("state", "waiting").get(pk=self.study))
                if task.state == "delivered":
                    return
                if task.state == "escalated":
                    self._resume(task)
                elif task.waiting:
                    self._decide()

    def _decide(self):
        if (shown := self._ask("GET", f"studies/{self.study}/gate")).status_code == 200:
            decision = {"step_id": (gate := shown.json())["step_id"], "approved": True, "changes": _changes(gate)}
            if self._ask("POST", f"studies/{self.study}/gate", json=decision).status_code == 200:
                self.confirmed.add(gate["step_id"])

    def _resume(self, task):
        self.escalations += patiently(lambda: [step.error for step in task.steps.filter(status="failed")])
        assert len(self.escalations) < 3, self.escalations
        self._ask("POST", f"studies/{self.study}/resume", json={})

    def _ask(self, method, path, **content):
        while not self._over.is_set():
            try:
                if not (response := self._api.request(method, path, **content)).is_server_error:
                    assert response.is_success or response.status_code == 409, response.text
                    return response
            except httpx.TransportError:
                pass
            self.failed_requests += bool(self.study)
            time.sleep(1)
        raise TimeoutError(path)


def _changes(gate):
    """Both show in the report, so a lost decision would change it."""
    if gate["gate"] == "keyword_gate":
        return {"keywords": [CATEGORY, "gooseneck kettle"], "terms": {"reddit": [CATEGORY]}}
    if gate["gate"] == "persona_gate":
        return {"personas": {card["id"]: {"name": PERSONA} for card in gate["personas"][:1]}}
    return {}
