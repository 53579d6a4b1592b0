"""Triage in the admin, and the summary page."""

import pytest
from django.urls import reverse

from insight.accounts.models import Role, User
from insight.levers.models import Change
from insight.quality import triage
from insight.quality.models import BadCase, FaultGroup, Ticket
from insight.quality.sorting import sort_cases
from tests.insight.quality.made import FAILURES, case

SUMMARY = reverse("quality:summary")


def listing(model):
    return reverse(f"admin:quality_{model.__name__.lower()}_changelist")


def page_of(row):
    return reverse(f"admin:quality_{type(row).__name__.lower()}_change", args=[row.pk])


def act(client, action, *rows, query=""):
    fields = {"action": action, "_selected_action": [row.pk for row in rows]}
    return client.post(listing(type(rows[0])) + query, fields, follow=True)


@pytest.fixture
def cases(researcher):
    for source, code, reason in FAILURES * 2:
        case(researcher, reason.format(n=12, name="<b>tent</b>"), source, code, failed_output="<i>made</i>")
    sort_cases()
    return {each.code: each for each in BadCase.objects.all()}


def test_a_kind_is_classed_ticketed_and_closed_and_leaves_the_queue(client, cases):
    group, queue = cases["old-data"].group, listing(FaultGroup) + "?state=new"
    act(client, "class_d", group, query="?fault__exact=B")
    assert set(group.cases.values_list("fault", "judge")) == {("D", "person")}
    assert page_of(group) in client.get(queue).text
    page = act(client, "ticket", group).text
    act(client, "ticket", *group.cases.all())
    assert f"{reverse('levers:levers')}?ticket={Ticket.objects.get().pk}&amp;kind=hint" in page
    assert "add a retrieval hint" in client.get(listing(Ticket)).text
    assert page_of(group) not in client.get(queue).text
    assert page_of(group.ticket) in client.get(SUMMARY).text
    act(client, "close", group.ticket)
    assert page_of(group.ticket) not in client.get(SUMMARY).text


def test_what_came_back_is_first_and_then_what_misleads(client, cases, researcher):
    assert client.get(SUMMARY).context["first"][0].fault == "A"
    act(client, "close", group := cases["old-data"].group)
    case(researcher, "Old.", "shortfall", "old-data")
    assert "not grouped yet: 1" in client.get(SUMMARY).text
    assert client.post(reverse("quality:sort"), follow=True).context["first"][0] == group


def test_a_case_shows_text_as_text_with_its_replay_and_trace(client, cases):
    shown = cases["NoTextColumnError"]
    page = client.get(page_of(shown)).text
    assert reverse("levers:replay", args=[shown.pk]) in page
    assert reverse("tracing:trace", args=[shown.task_id]) in page
    assert "&lt;i&gt;made" in page
    others = (SUMMARY, listing(BadCase), listing(FaultGroup), page_of(shown.group))
    assert not any("<b>tent" in text for text in (page, *(client.get(each).text for each in others)))


def test_saving_an_old_page_undoes_nobodys_choice(client, cases, researcher):
    group = cases["old-data"].group
    triage.groups_classify([group.pk], fault="E", user=researcher)
    client.post(page_of(group), {"title": "Stale reviews", "fault": "B", "initial-fault": "B"})
    group.refresh_from_db()
    assert (group.title, group.fault) == ("Stale reviews", "E")
    client.post(page_of(one := cases["old-data"]), {"fault": "A", "initial-fault": "E"})
    assert BadCase.objects.get(fault="A", judge="person") == one


def test_a_case_is_split_off_and_merged_back(client, cases):
    act(client, "split", moved := cases["old-data"])
    assert FaultGroup.objects.count() == len(FAILURES) + 1
    act(client, "merge", *FaultGroup.objects.filter(cases__code="old-data"))
    assert FaultGroup.objects.get(cases=moved).cases.count() == 2


def test_a_failure_enters_the_eval_set_and_another_case_is_told_what_it_needs(client, cases):
    for each in (cases["wrong-quote"], cases["old-data"]):
        step = each.task.steps.create(name="writing", position=0, pack={"agent": "S6"})
        BadCase.objects.filter(code=each.code).update(step_row=step, task=each.task)
    page = act(client, "add_to_eval_set", cases["wrong-quote"].group, cases["old-data"].group).text
    assert Change.objects.get().bad_case.code == "wrong-quote"
    assert "State what the step must say" in page


@pytest.mark.parametrize("role", [Role.PM, Role.BUSINESS_OWNER])
def test_only_researchers_triage(client, db, role):
    client.force_login(User.objects.create(username="other", role=role))
    assert client.get(SUMMARY).status_code == client.post(reverse("quality:sort")).status_code == 403
    assert {client.get(listing(model)).status_code for model in (BadCase, FaultGroup, Ticket)} == {302}
