from datetime import timedelta

import pytest
from django.utils import timezone

from agents.llm.errors import BudgetError
from insight.accounts.models import User, local_owner
from insight.accounts.quotas import QuotaError, spend_of
from insight.environment import Environment
from insight.studies.services import brief_from, study_set_budget, study_start
from insight.studies.uploads import upload_copy
from insight.tracing.models import Span
from insight.tracing.spans import record_cost
from insight.workflow.ledger import TaskLedger
from insight.workflow.models import Task
from insight.workflow.paying import Replies, budget_of, charge
from tests.insight.together import together
from tools.errors import InsightError


@pytest.fixture
def start(idle, pm, few_reviews, settings):
    given = {"INSIGHT_QUOTA_STUDIES": 3, "INSIGHT_QUOTA_YUAN": 4, "INSIGHT_BUDGET": 50, "TIKHUB_API_KEY": "unused"}
    settings.ENVIRONMENT = Environment.model_validate(given | {"INSIGHT_HOME": settings.HOME})

    def start(owner=pm, **options):
        upload = upload_copy(owner=owner, content="review", path=few_reviews, options={})
        brief = brief_from(category="kettle", marketplace="US")
        return study_start(brief=brief, owner=owner, uploads=[upload], **options)

    return start


def succeeds(act, refusal):
    try:
        act()
    except refusal:
        return False
    return True


def ask(task, most, cost):
    with TaskLedger(task.pk).reserve("call", most) as bill:
        bill.yuan = cost


def test_parallel_submissions_stop_at_the_quota(start):
    assert sum(together(lambda _: succeeds(start, QuotaError), 8)) == Task.objects.count() == 3


def test_a_users_own_quota_beats_the_default_and_an_administrator_has_none(start):
    User.objects.update(quota_studies=0)
    with pytest.raises(QuotaError, match="quota of 0 studies"):
        start()
    assert len({start(local_owner()) for _ in range(4)}) == 4


def test_a_spent_month_allows_only_free_studies_until_the_next(start):
    record_cost(start().pk, "call", yuan=4, seconds=0)
    with pytest.raises(QuotaError, match="¥4"):
        start()
    start(depth="none"), start(depth="none")
    last_month = timezone.now() - timedelta(days=32)
    Span.objects.update(started=last_month)
    Task.objects.update(created=last_month)
    assert start().input["services"] == ["TikHub"]


def test_parallel_studies_cannot_overrun_their_owners_month(start, pm):
    tasks = [start() for _ in range(3)]
    paid = together(lambda number: succeeds(lambda: ask(tasks[number % 3], 1, 0.5), BudgetError), 12)
    assert (sum(paid), spend_of(pm).used) == (7, 3.5)


def test_a_data_call_stops_at_what_the_owners_other_studies_left(start):
    record_cost(start().pk, "call", yuan=3, seconds=0)
    with pytest.raises(InsightError, match="monthly quota"):
        charge(start().pk, "call", yuan=2, seconds=0)


def test_a_study_keeps_to_its_own_budget_until_that_is_raised(start):
    task = start(budget=1)
    with pytest.raises(BudgetError, match="the study's budget"):
        ask(task, 1.5, 1)
    Replies(task.pk).put("paid", {"kept": True})
    with pytest.raises(InsightError, match="the study's budget"):
        charge(task.pk, "call", yuan=1.2, seconds=0)
    assert Replies(task.pk).get("paid") == {"kept": True}
    with pytest.raises(InsightError, match="nothing is left"):
        Replies(task.pk).get("new")
    study_set_budget(task.pk, 3)
    assert Replies(task.pk).get("new") is None


@pytest.mark.parametrize("budget", [50.01, -1, float("nan")])
def test_a_budget_is_at_most_the_installations(start, budget):
    with pytest.raises(InsightError, match="between ¥0 and ¥50"):
        start(budget=budget)


def test_a_lowered_installation_budget_holds_for_running_studies(start, settings):
    task = start(budget=40)
    settings.ENVIRONMENT.budget = 5
    assert budget_of(task) == 5


def test_a_study_follows_only_one_that_its_owner_may_read(start):
    mine, theirs = start(), start(local_owner())
    assert start(follows=mine.pk).input["follows"] == mine.pk
    with pytest.raises(InsightError, match="not found"):
        start(follows=theirs.pk)
