import json

import pytest
from django.urls import reverse
from django.utils.html import escape, strip_tags

from agents.writer import Manuscript
from insight.accounts.models import Role, User
from insight.reports.exports import EXPORTS
from insight.reports.index.store import index_requested
from insight.reports.models import IndexRequest
from insight.workflow.models import Task
from tests.insight.reports.stored import checkpoint, stored_study
from tests.tools.report.specimen import COMPLAINT, HOSTILE, specimen
from tools.records import Evidence


@pytest.fixture
def owner(db, client):
    user = User.objects.create(username="owner", role=Role.PM)
    client.force_login(user)
    return user


@pytest.fixture
def study(owner):
    return stored_study(owner, *specimen())


def explore(client, task, **query):
    return client.get(reverse("evidence", args=[task.pk]), query)


def download(client, task, name):
    return client.get(reverse("export", args=[task.pk, name]))


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ({}, range(25)),
        ({"page": "2"}, range(25, 40)),
        ({"page": "many"}, range(25)),
        ({"fact": "lid"}, range(0, 40, 4)),
        ({"fact": "lid", "product": "P0"}, [0, 12, 24, 36]),
        ({"fact": "lid", "verified": "false"}, [0, 20]),
        ({"variant": "red", "until": "2026-01-04"}, [1, 3]),
        ({"stars": "1", "since": "2026-02-02"}, [32, 36]),
        ({"vine": "true"}, [8]),
        ({"kind": "post"}, []),
        ({"aspect": "Lid", "polarity": "negative", "product": "P1"}, [4, 16, 28]),
        ({"aspect": "Lid", "polarity": "positive"}, []),
        ({"product": "unheard of"}, []),
        ({"q": 'HINGE "number 3"'}, [32, 36]),
        ({"q": "r0007"}, [7]),
        ({"q": "(.*"}, []),
        ({"record": "r0009"}, [9]),
    ],
)
def test_it_finds_the_texts_that_the_address_asks_for(client, study, query, numbers):
    items = explore(client, study, **query).context["items"]
    assert [item.record.id for item in items] == [f"r{number:04}" for number in numbers]


def test_it_marks_the_passage_and_the_words_searched_for(client, study):
    page = explore(client, study, fact="lid", q="hinge").text
    assert "May. <mark>The lid </mark><mark><b>hinge</b></mark><mark> snapped after five months.</mark> We" in page
    assert "The texts behind 25%" in page
    assert "The lid fails in 25% (10 of 40 reviews)." in page


def test_a_long_text_is_cut_around_the_words_searched_for_until_it_is_opened(client, owner):
    study = stored_study(owner, *specimen(COMPLAINT + " It leaks." * 300 + " Rust too.", count=4))
    found = explore(client, study, q="rust").text
    assert "<b>Rust</b>" in found
    assert COMPLAINT not in strip_tags(found)
    assert strip_tags(explore(client, study, record="r0000").text).count("It leaks.") == 300


def test_users_text_stays_text(client, owner):
    page = explore(client, stored_study(owner, *specimen(HOSTILE, HOSTILE)), variant=HOSTILE + "!").text
    assert "<img" not in page
    page = explore(client, Task.objects.get()).text
    assert f"<mark>{escape(HOSTILE)}</mark>" in page
    assert "<img" not in page
    assert "javascript:" not in page


@pytest.mark.parametrize("query", [{"stars": "9"}, {"since": "yesterday"}, {"q": "a\0b"}])
def test_a_bad_filter_is_named_and_finds_nothing(client, study, query):
    response = explore(client, study, **query)
    assert response.context["items"] == []
    assert f'role="alert">{next(iter(query))}: ' in response.text


def test_it_follows_a_rewrite(client, study):
    assert explore(client, study, fact="renamed").status_code == 404
    report, _ = specimen()
    report.facts["renamed"] = report.facts["lid"]
    checkpoint(study, "rewriting", lambda step: Manuscript(report=report, markdown=""))
    assert explore(client, study, fact="renamed").context["total"] == 10


def test_its_queries_do_not_grow_with_the_study(client, owner, django_assert_num_queries):
    for count in (4, 400):
        study = stored_study(owner, *specimen(count=count))
        IndexRequest.objects.create(task=study)
        index_requested()
        with django_assert_num_queries(9):
            assert explore(client, study, fact="lid", q="hinge").context["page"].paginator.count == count / 4


def test_a_study_of_posts_alone_can_be_explored(client, owner):
    report, evidence = specimen(count=4)
    posts = {key: Evidence(id=key, kind="post", text=record.text) for key, record in evidence.items()}
    assert len(explore(client, stored_study(owner, report, posts), q="hinge").context["items"]) == 1


def test_it_exports_the_draft(client, study):
    for name in EXPORTS:
        assert download(client, study, name)["Content-Disposition"] == f'attachment; filename="{name}"'
    assert json.loads(download(client, study, "report.json").getvalue())["id"] == study.pk
    assert download(client, study, "..").status_code == 404


def test_only_those_who_may_read_the_study_see_its_evidence(client, study):
    def statuses():
        return {explore(client, study).status_code, download(client, study, "evidence.jsonl").status_code}

    reader = User.objects.create(username="other", role=Role.PM)
    study.readers.add(reader)
    client.force_login(reader)
    assert statuses() == {404}
    Task.objects.update(state="delivered")
    assert statuses() == {200}
    study.readers.clear()
    assert statuses() == {404}
    client.logout()
    assert statuses() == {302}
