"""Every route, by GET and POST, as each kind of outsider, while a real study passes its gates.

A new route fails here until RULES says whom it serves.
"""

import logging
import re
from contextlib import contextmanager
from types import ModuleType
from typing import NamedTuple

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize
from pydantic import SecretStr

from agents.artifacts import Scope
from insight import urls
from insight.accounts.models import Role, User, local_owner
from insight.accounts.tokens import token_create
from insight.desk.services import desk_ask
from insight.labels.models import SpotCheck
from insight.levers.changes import lever_pull
from insight.levers.models import Run
from insight.memory.vectors import DIMENSIONS
from insight.reports.delivery.links import link_to_copy
from insight.reports.delivery.tokens import link_path
from insight.reports.urls import hooks
from insight.studies import gates
from insight.studies.evidence import study_evidence
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy
from tests.insight.program import REVIEWS, first_rows
from tests.insight.waiting import at_rest

RULES = {
    "anyone": """sign-in sign-in-link company-sign-in oidc_authentication_callback password-reset password-set
        set_language admin:login admin:logout
        api:home api:api-root api:openapi-json api:openapi-view api:elsewhere""",
    "signed in": """tasks new-study reports account password-change sign-out api:read_caller api:studies memory:search
        desk:desk desk:memory api:ask""",
    "read": """task progress report evidence translation export feedback compare desk:beside desk:raised
        api:read_study api:read_report api:download_export api:list_evidence api:send_feedback""",
    "act": """add-files remove-file edit-input continue cancel resume roll-back decide product-facts prices delivery
        chapter-blocks persona-members
        api:gate api:add_files api:resume_study api:cancel_study
        delete memory:withdraw labels:opinions tracing:trace tracing:span tracing:calls""",
    "researcher": """quality:.* levers:.* memory:lessons? labels:corrections labels:spot-check tracing:totals
        desk:handovers?""",
    "own": "token-revoke desk:turn desk:progress desk:fact",
    "staff": r"setup checks person person-link approvals approve admin:(?!log(in|out)$).*",
    "link": "link link-feedback link-renewal",
    "secret": "feishu-event postmark_inbound_webhook",
}
NEVER_OPEN = {"translation"}  # without a language model, the owner gets 404 too
PRIVATE = "Zanzibar"
BODIES = {"api:gate": {"step_id": 1, "approved": True}, "api:send_feedback": {"text": "Thin."}, "api:resume_study": {}}


class Route(NamedTuple):
    name: str
    address: str  # with %(slots)s

    @property
    def rule(self):
        found = [rule for rule, names in RULES.items() if any(re.fullmatch(name, self.name) for name in names.split())]
        assert len(found) == 1, f"{self} needs exactly one rule in RULES"
        return found[0]


def routes(resolver, before="", space=""):
    for each in resolver.url_patterns:
        regex = before + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each, regex, f"{each.namespace}:" if each.namespace else space)
        else:
            yield Route(space + (each.name or ""), "/" + normalize(regex)[0][0])


class Visitor:
    def __init__(self, user=None, bearer=None):
        self.user = user
        bearer = token_create(user=user, name="routes") if user else bearer
        self.client = Client(
            headers={"Authorization": f"Bearer {bearer}"} if bearer else {}, raise_request_exception=False
        )
        if user:
            self.client.force_login(user)

    def visit(self, route, slots):
        """The answers to the methods that the route takes."""
        address, body = route.address % slots, BODIES.get(route.name)
        posted = {} if body is None else {"data": body, "content_type": "application/json"}
        answers = []
        for method, given in ((self.client.get, {}), (self.client.post, posted)):
            with self._without_trace():
                answers.append(method(address, **given))
        return [answer for answer in answers if answer.status_code != 405]

    @contextmanager
    def _without_trace(self):
        cookies = self.client.cookies.output(attrs=[], header="", sep=";")
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        self.client.cookies.clear()
        self.client.cookies.load(cookies)


def refused(answer):
    return answer.status_code in (401, 403, 404) or bool(
        re.match("/(sign-in|admin/login)/", answer.get("Location", ""))
    )


def leaks(answer):
    return not answer.streaming and PRIVATE.lower().encode() in answer.content.lower()


def keeps(rule, visitor, answer):
    if rule == "secret":
        return answer.status_code in (400, 403)
    if rule == "anyone" or (rule == "signed in" and visitor.user):
        return answer.status_code < 500
    return refused(answer)


def faults(route, slots, outsiders):
    for who, visitor in outsiders.items():
        for answer in visitor.visit(route, slots):
            if not keeps(route.rule, visitor, answer) or (who != "reader" and leaks(answer)):
                yield f"{who} got {answer.status_code} from {answer.request['REQUEST_METHOD']} {route.address}"


@pytest.fixture
def every_route(settings):
    """With those that exist only when their secret is set."""
    secrets = ("mail_webhook_secret", "feishu_encrypt_key", "feishu_verification_token")
    given = dict.fromkeys(secrets, SecretStr("hook:" + "x" * 16)) | {"mail_provider": "postmark"}
    settings.DELIVERY = settings.DELIVERY.model_copy(update=given)
    settings.ANYMAIL = {"WEBHOOK_SECRET": "hook:" + "x" * 16}
    settings.ENVIRONMENT = settings.ENVIRONMENT.model_copy(update={"api_rate": 10**6})
    module = ModuleType("every_route")
    module.__dict__.update(vars(urls), urlpatterns=[*urls.urlpatterns, *hooks()])
    settings.ROOT_URLCONF = module
    logging.disable(logging.ERROR)  # each refusal would be logged
    yield sorted(set(routes(get_resolver(module))))
    logging.disable(logging.NOTSET)


def stages(task):
    """The study at each of its gates, and delivered."""
    while shown := gates.proposal(at_rest(task)):
        yield
        gates.decide(task, step_id=shown["step_id"], user=task.owner, approved=True)
    assert task.state == "delivered"
    yield


def rows_of(task, researcher):
    """Slots for the rows that researchers' pages are about."""
    lesson = task.lessons.create(topic="final_gate", subject=task.title, mistake=PRIVATE, vector=[1] * DIMENSIONS)
    handover = task.handovers.create(user=task.owner, question=PRIVATE, vector=[1] * DIMENSIONS)
    return {
        "handover_id": handover.pk,
        "lesson_id": lesson.pk,
        "case_id": task.bad_cases.create(source="feedback", reason=PRIVATE).pk,
        "change_id": lever_pull("term", user=researcher, name="gold mine").pk,
        "run_id": Run.objects.create(baseline=0, candidate=0, finished=task.created).pk,
    }


def parts_of(task):
    """Slots for what the study has made so far."""
    record_id = study_evidence(task)[0].id if task.latest(Scope) else "none"
    turn = desk_ask(task.owner, "What is the average rating?", task=task)
    asked = {"turn_id": turn.pk, "fact_id": next(iter(turn.answer.facts), "none")}
    return {"record_id": record_id, "span_id": task.spans.first().pk} | asked


def test_a_route_without_a_rule_fails():
    with pytest.raises(AssertionError, match="needs exactly one rule"):
        Route("new-page", "/new/").rule  # noqa: B018


def test_no_route_serves_anyone_whom_its_rule_leaves_out(worker, pm, every_route, tmp_path):
    upload = upload_copy(owner=pm, content="review", path=first_rows(REVIEWS, tmp_path / "few.csv", 40), options={})
    task = study_start(brief=brief_from(category=f"{PRIVATE} kettle", marketplace="US"), owner=pm, uploads=[upload])
    owner, reader = Visitor(pm), Visitor(User.objects.create(username="reader", role=Role.BUSINESS_OWNER))
    task.readers.add(reader.user)
    link = link_to_copy(task, user=pm)
    key = link_path(link).split("/")[2]
    outsiders = {"stranger": Visitor(), "another PM": Visitor(User.objects.create(username="other"))}
    outsiders["link holder"] = Visitor(bearer=key)
    slots = dict.fromkeys(["task_id", "study_id", "object_id"], task.pk) | {
        **dict.fromkeys(["user_id", "id", "content_type_id"], pm.pk),
        "token_id": pm.tokens.get().pk,
        "link_id": link.pk,
        "token": key[:-1] + "x",
        "uidb64": "MQ",
        "name": "report.json",
        "number": 0,
        "app_label": "workflow",
        "url": "elsewhere",
    }
    researcher = Visitor(User.objects.create(username="researcher", role=Role.RESEARCHER))
    slots |= rows_of(task, researcher.user)
    of_the_study = [route for route in every_route if route.rule in ("read", "act")]
    found, opened = [], set()
    for _ in stages(task):
        slots |= parts_of(task)
        outsiders["link holder"].client.get(link_path(link))
        for route in every_route if task.ended else of_the_study:
            may_read = task.ended and route.rule == "read"
            visitors = outsiders if task.ended else {"another PM": outsiders["another PM"]}
            found += faults(route, slots, visitors if may_read else visitors | {"reader": reader})
            if route in of_the_study and route.name not in opened and not all(map(refused, owner.visit(route, slots))):
                opened.add(route.name)
    assert not found, "\n".join(found)

    # The refusals came from the rules, and not from wrong addresses.
    assert {route.name for route in of_the_study} - opened == NEVER_OPEN
    served = {
        "link": (Visitor(), slots | {"token": key}),
        "own": (owner, slots),
        "researcher": (researcher, slots),
        "staff": (Visitor(local_owner()), slots),
    }
    for route in every_route:
        if route.rule in served and not route.name.startswith("admin:"):
            visitor, given = served[route.rule]
            assert not all(map(refused, visitor.visit(route, given))), route
        if route.rule == "researcher":
            assert all(map(refused, owner.visit(route, slots))), route
    assert not any(map(refused, reader.visit(Route("report", f"/studies/{task.pk}/report/"), {})))

    # A finished spot check is for whoever may read the study.
    check = {"size": 0, "drawn": [], "taught": [], "result": {"blocks": [], "facts": {}}}
    SpotCheck.objects.create(scope=task.checkpoints(Scope).last(), **check)
    spot_check = next(route for route in every_route if route.name == "labels:spot-check")
    assert [answer.status_code for answer in reader.visit(spot_check, slots)] == [200, 403]
    assert not list(faults(spot_check, slots, outsiders))
