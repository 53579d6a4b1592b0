import json
import logging
from datetime import timedelta

import pytest
from django.core import serializers
from django.urls import reverse
from pydantic import BaseModel, SecretStr

from agents.llm import Ask
from insight.accounts.models import Role, User
from insight.environment import Environment
from insight.logs import JsonLines
from insight.studies import live
from insight.studies.models import EvidenceRow
from insight.tracing import limits
from insight.tracing.excerpts import LONGEST, excerpt
from insight.tracing.models import Exchange, Span
from insight.tracing.spans import cost_of, expire_exchanges, span, step_span
from insight.tracing.totals import mondays, p95, paces, sum_ahead, totals
from insight.tracing.waterfall import Waterfall
from insight.workflow import engine
from insight.workflow.gateway import gateway_of, model_pins
from insight.workflow.models import Decision, Task
from tests.insight.tracing.past import ago, ran
from tests.insight.waiting import at_rest
from tests.insight.workflow.toy import calls, script
from tests.stand_ins.models import ClaudeStandIn
from tests.stand_ins.server import Reply, StandIn
from tools.errors import TransientError
from tools.sources.connection import Connection
from tools.sources.errors import SourceError
from tools.sources.parallel import side_by_side
from tools.sources.service import Provider, Service


class Count(BaseModel):
    count: int


def run(task):
    engine.advance(task.pk)
    return at_rest(task)


def page(client, name, *arguments):
    return client.get(reverse(f"tracing:{name}", args=arguments))


def test_model_calls_from_threads_are_traced_under_their_agent(worker, task, settings, researcher, monkeypatch):
    def ask(run):
        with run.span("agent", "S1"):
            gateway_of(run.task, run.progress).ask_all([Ask("ping", str, {"word": word}) for word in ("<b>", "kale")])

    monkeypatch.setattr("agents.llm.line.sleep", lambda seconds: None)
    with ClaudeStandIn() as claude:
        settings.ENVIRONMENT = Environment.model_validate({"INSIGHT_HOME": settings.HOME} | claude.environment)
        Task.objects.update(pins=model_pins())
        claude.script("", Reply(claude.error(500, message=f"No {claude.key}"), 500))
        claude.otherwise, script["shop"] = "<i>ready</i>", ask
        run(task)

    rows = Waterfall(task).rows
    assert [(row.kind, row.depth) for row in rows] == [
        ("step", 0),
        ("step", 0),
        ("agent", 1),
        ("model", 2),
        ("gate", 0),
    ]
    assert rows[1].sums == rows[3].sums
    assert (rows[3].count, rows[3].sums.failures, rows[3].sums.retries) == (3, 1, 1)
    assert rows[1].sums.cost == pytest.approx(cost_of(task.pk))
    answered = task.spans.filter(kind="model", error="", exchange__input__contains="kale").get()
    assert (answered.provider, answered.agent, answered.step.name) == ("Claude", "S1", "shop")
    assert "&lt;i&gt;ready" in page(researcher, "span", task.pk, answered.pk).text
    assert "kale" not in page(researcher, "trace", task.pk).text
    assert "text: shop 1" in page(researcher, "span", task.pk, rows[1].span_id).text
    assert claude.key not in serializers.serialize("json", [*Span.objects.all(), *Exchange.objects.all()])


def test_a_service_call_is_one_span_with_its_retries_and_cost(worker, task, monkeypatch):
    def collect(run):
        with live.live_sources(run.task), run.span("tool", "search"):
            service = Service(Provider("Shop", "KEY", "X-Key", per_second=1000), shop.key, shop.url, connections[0])
            read = lambda reply: Count(count=reply["count"])  # noqa: E731
            side_by_side(lambda q, _: service.paid("find", {"q": q}, 1, Count, read), ["leek"], 1, run.progress)
            with pytest.raises(SourceError):
                service.get("nothing")

    def connect(*arguments):
        connections.append(Connection(*arguments, sleep=lambda seconds: None))
        return connections[0]

    connections, script["shop"] = [], collect
    monkeypatch.setattr(live, "Connection", connect)
    monkeypatch.setattr(live, "sources_of", lambda *arguments: None)
    Task.objects.update(input={"services": ["Shop"]})
    with StandIn() as shop:
        shop.fail("find", 503, times=2)
        shop.script("find", Reply({"count": 3, "author": "A. Person"}))
        run(task)

    paid, failed = task.spans.filter(kind="service")
    assert (paid.parent.name, paid.retries, paid.cost, paid.error) == ("search", 2, live.yuan_per_usd(), "")
    assert "q: leek" in paid.exchange.input
    assert "count: 3" in paid.exchange.output
    assert "Person" not in paid.exchange.output
    assert (failed.cost, failed.error) == (0, "SourceError: Shop answered 404 at nothing.")


def test_each_attempt_of_a_step_is_a_row_and_a_log_line_with_the_trace_id(worker, task, caplog):
    def flaky(run):
        if calls["shop"] == 1:
            raise TransientError("The model said: leeks.")

    script["shop"] = flaky
    caplog.handler.setFormatter(JsonLines("%(message)s"))
    try:
        run(task)
    finally:
        caplog.handler.setFormatter(logging.Formatter())
    shops = [(row.state, row.sums.retries) for row in Waterfall(task).rows if row.name == "shop"]
    assert shops == [("failed", 0), ("", 1)]
    lines = [line for line in map(json.loads, caplog.text.splitlines()) if "shop" in line["message"]]
    assert [(line["trace_id"], line["error"]) for line in lines] == [
        (task.trace_id, "TransientError"),
        (task.trace_id, None),
    ]
    assert "leeks" not in caplog.text


def test_hours_at_a_gate_take_no_room(task):
    ran(task, "shop", began=600, seconds=30)
    gate = task.steps.create(name="menu", position=2, started=ago(599), finished=ago(59), status="done")
    Decision.objects.create(step=gate, user=task.owner, approved=True)
    ran(task, "boil", began=58, seconds=10)

    waterfall = Waterfall(task)
    shop, menu, boil = waterfall.rows
    assert (shop.left, shop.width, boil.left, boil.width) == pytest.approx((0, 75, 75, 25))
    assert (menu.kind, waterfall.working, round(waterfall.waiting / 3600)) == ("gate", 40, 9)


def test_a_step_whose_worker_died_ends_at_its_last_sign(task):
    lost = ran(task, "shop", began=600)
    task.spans.create(kind="service", parent=lost, step=lost.step, started=lost.started + timedelta(seconds=7))
    task.steps.update(expires=ago(590))
    assert [(row.state, row.seconds) for row in Waterfall(task).rows if row.kind == "step"] == [("lost", 7)]


def test_thousands_of_calls_are_one_row_and_a_list(task, researcher, django_assert_max_num_queries):
    step = ran(task, "shop", began=5, seconds=60)
    call = {"task": task, "parent": step, "kind": "service", "provider": "Shop", "cost": 0.01}
    first, *_ = Span.objects.bulk_create(Span(name=f"Shop item/{n}", seconds=n, **call) for n in range(1001))

    with django_assert_max_num_queries(10):
        text = page(researcher, "trace", task.pk).text
    assert (text.count("<rect"), "× 1,001" in text, "¥10.01" in text) == (2, True, True)
    slowest = researcher.get(reverse("tracing:calls", args=[task.pk, first.pk]), {"order": "slowest"}).text
    assert (slowest.count("Shop item/"), "item/1000<" in slowest) == (50, True)


def test_a_trace_is_for_who_may_act_and_totals_are_for_researchers(task, client):
    step, other = ran(task, "shop", began=5, seconds=1), User.objects.create(username="li", role=Role.PM)
    theirs = Task.objects.create(workflow_name="toy", owner=other)
    task.readers.add(other)
    Task.objects.update(state="delivered")
    pages = [("trace", task.pk), ("span", task.pk, step.pk), ("calls", task.pk, step.pk), ("totals",)]
    for user, statuses in (task.owner, [200, 200, 200, 403]), (other, [404, 404, 404, 403]):
        client.force_login(user)
        assert [page(client, *each).status_code for each in pages] == statuses
    assert page(client, "span", theirs.pk, step.pk).status_code == 404


def test_inputs_and_outputs_expire_a_day_after_the_task_ends(task, researcher):
    with span(task.pk, "tool", "search") as row:
        row.note("leek", "raw reply")
    for hours, kept in (23, True), (25, False):
        Task.objects.update(ended=ago(60 * hours))
        assert ("raw reply" in page(researcher, "span", task.pk, row.pk).text) == kept
        expire_exchanges()
        assert Exchange.objects.exists() == kept


def test_an_excerpt_is_bounded_and_holds_no_part_of_a_key(settings):
    settings.ENVIRONMENT = settings.ENVIRONMENT.model_copy(update={"canopy_key": SecretStr("KEY-0123456789")})
    assert excerpt({"a": [Count(count=0)], "b": None, "c": "x\0\ud800"}) == "a:\n  -\n    count: 0\nc: x?"
    assert excerpt(list(range(100))).endswith("- 11\n… +88")
    long = excerpt(dict.fromkeys(range(1000), "x" * 5995 + "KEY-0123456789"))
    assert (len(long), "KEY" in long) == (LONGEST, False)


def test_a_limit_grows_with_records_and_answered_calls(task, monkeypatch):
    monkeypatch.setattr(limits, "USUAL_RECORDS", 10)
    step = task.steps.create(name="boil", position=3)
    stored = step.evidence_sets.create()
    EvidenceRow.objects.bulk_create(EvidenceRow(set=stored, evidence_id=str(n)) for n in range(30))
    with step_span(step) as row:
        for kind, error in ("model", ""), ("model", "Down"), ("service", ""):
            with span(task.pk, kind, "call") as call:
                call.error = error
    assert Span.objects.get(pk=row.pk).limit == 120 * 3 + 20 + 5


def test_past_weeks_are_summed_before_anyone_asks(task):
    task.spans.create(kind="model", provider="Qwen", started=mondays()[3], seconds=5, cost=4)
    sum_ahead()
    task.spans.update(cost=0)
    assert [total.sums.cost for total in totals()["providers"]] == [4]


def test_totals_count_each_cost_and_second_once(task, researcher):
    this_week, last_week = mondays()[0], mondays()[2]
    for started, provider, cost in (this_week, "Claude", 2), (this_week, "Qwen", 1), (last_week, "Claude", 4):
        task.spans.create(kind="step", name="chop:leek", started=started, seconds=10 * cost, limit=30)
        task.spans.create(kind="agent", agent="S1", started=started, seconds=8)
        call = {"kind": "model", "agent": "S1", "provider": provider, "started": started}
        task.spans.create(seconds=5, cost=cost, input_tokens=100, **call)
        task.spans.create(seconds=None, cost=50, **call)

    found = {name: [(t.name, t.runs, t.seconds, t.sums.cost) for t in rows] for name, rows in totals().items()}
    assert found == {
        "weeks": [(this_week, 2, 30, 3), (last_week, 1, 40, 4)],
        "agents": [("S1", 3, 24, 7)],
        "providers": [("Claude", 2, 10, 6), ("Qwen", 1, 5, 1)],
    }
    (pace,) = paces()
    assert (pace.label, pace.runs, pace.p95, round(pace.share), pace.over) == ("chop", 3, 40, 133, 1)
    assert all(word in page(researcher, "totals").text for word in ("¥7.00", "133%", f"{last_week:%F}", "Qwen"))
    assert [p95(range(1, n + 1)) for n in (1, 20, 21, 100)] == [1, 19, 20, 95]
