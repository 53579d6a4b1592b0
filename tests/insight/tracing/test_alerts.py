"""No test here has a worker: the watch finds and sends by itself."""

import json

import pytest
from django.urls import reverse
from pydantic import SecretStr

from insight.quality.sorting import sort_cases
from insight.reports.delivery.queue import News, announce
from insight.tracing.models import Alert
from insight.tracing.watch import keep_watch
from insight.workflow.engine import escalate
from insight.workflow.models import Task, locked
from tests.insight.tracing.past import ago, ran
from tests.stand_ins.delivery import FeishuBot


@pytest.fixture
def bot(settings):
    """It takes only cards that are signed."""
    with FeishuBot() as bot:
        given = {"feishu_webhook": SecretStr(bot.url + bot.path), "feishu_secret": SecretStr(bot.secret)}
        settings.DELIVERY = settings.DELIVERY.model_copy(update=given)
        yield bot


def told(bot):
    keep_watch()
    keep_watch()
    return [json.dumps(card, ensure_ascii=False) for card in bot.cards]


def cases(task):
    sort_cases()
    found = task.bad_cases.filter(source="alert", trace_id=task.trace_id)
    return list(found.values_list("step", "fault", "group__title"))


def test_cost_over_the_limit_is_told_once_and_a_reservation_is_no_cost(task, bot):
    shop, read = (ran(task, name, began=1, seconds=1).step for name in ("shop", "read"))
    for step, cost in (shop, 30), (shop, 30), (read, 40):
        task.spans.create(kind="service", step=step, seconds=1, cost=cost)
    task.spans.create(kind="model", cost=30)
    assert not told(bot)
    task.spans.create(kind="service", seconds=1, cost=0.5)
    (card,) = told(bot)
    assert all(word in card for word in ("High cost · Soup", "¥100.50", task.trace_id))
    assert cases(task) == [("shop", "F", "High cost.")]


def test_an_escalation_is_listed_and_sent_once(task, bot):
    step = ran(task, "shop", began=1, seconds=1).step
    with locked(task.pk) as held:
        escalate(held, step, code="closed", reason="The shop is closed.")
    (card,) = told(bot)
    assert "The shop is closed." in card
    assert Alert.objects.get().trouble == "escalation"


def test_a_step_is_stuck_only_while_it_makes_no_call(task, bot):
    step = ran(task, "shop", began=90)
    call = task.spans.create(kind="service", parent=step, started=ago(29))
    assert not told(bot)
    task.spans.filter(pk=call.pk).update(started=ago(31))
    (card,) = told(bot)
    assert "“shop” has made no new call for 31 min" in card
    assert cases(task) == [("shop", "E", "Stuck study: shop.")]


@pytest.mark.parametrize(("hours", "cards"), [(11, 0), (13, 1)])
def test_twelve_hours_count_work_and_not_waiting(task, bot, hours, cards):
    for name in "chop", "boil":
        ran(task, name, began=3000, seconds=3600 * hours)
    ran(task, "salt", began=1)
    assert ["over 12 h" in card for card in told(bot)] == [True] * cards
    assert cases(task) == [("chop", "F", "Long study.")] * cards


def test_a_step_is_slow_against_its_own_limit(task, bot):
    ran(task, "read", began=20, seconds=900, limit=1200)
    ran(task, "shop", began=4, seconds=130, limit=120)
    (card,) = told(bot)
    assert "“shop” took 130 s, against a limit of 120 s" in card
    assert cases(task) == [("shop", "F", "Slow step: shop.")]


def test_dead_workers_are_told_once_for_each_backlog(task, bot):
    Task.objects.create(workflow_name="toy", owner=task.owner, created=ago(500), waiting=True)
    ran(task, "shop", began=6)
    assert not told(bot)
    task.steps.update(expires=ago(5))
    assert "waiting for a worker: 1, the longest for 6 min" in told(bot)[0]

    Task.objects.create(workflow_name="toy", owner=task.owner, created=ago(7))
    assert len(told(bot)) == 1
    Alert.objects.update(seen=ago(61))
    assert "waiting for a worker: 2" in told(bot)[1]


def test_without_feishu_researchers_see_alerts_on_the_page(task, researcher):
    Task.objects.update(title="<b>Soup")
    task.spans.create(kind="service", seconds=1, cost=101)
    keep_watch()
    text = researcher.get(reverse("tracing:totals")).text
    assert all(word in text for word in ("It has cost ¥101.00", "&lt;b&gt;Soup", "INSIGHT_FEISHU_WEBHOOK"))


def test_news_goes_once_by_email_too_and_a_refusal_shows(bot, researcher, mailoutbox):
    bot.secret = "another"
    for _ in range(2):
        announce("digest 1", News("Digest", "Three faults."), ["ravi@firm.example"])
    assert not told(bot)
    assert [(mail.subject, "Three faults." in mail.body) for mail in mailoutbox] == [("Digest", True)]
    assert "Check INSIGHT_FEISHU_SECRET" in researcher.get(reverse("tracing:totals")).text
