"""Corrections: making them, and whose studies they reach."""

import pytest
from django.urls import reverse
from django.utils import timezone

from agents.writer import Manuscript
from insight.accounts.models import Role, User
from insight.labels.models import Correction, place_of
from insight.workflow.models import Task
from tests.insight.labels.tents import decide, labels_of, saying, stored
from tools.analysis import Guidance

LIST = "/corrections/"


@pytest.fixture
def task(pm, client):
    client.force_login(pm)
    return stored(pm)


def correct(client, task, words="too heavy", **fields):
    review, mention = saying(task, words)
    given = {"place": place_of(mention), "old": f"{mention.polarity}:{mention.aspect}"} if mention else {}
    return client.post(reverse("labels:opinions", args=[task.pk, review.id]), given | fields)


def taught(task):
    corrections = labels_of(task).guidance.corrections
    return [[(opinion.aspect, opinion.polarity) for opinion in each.opinions] for each in corrections]


@pytest.mark.parametrize(
    ("fields", "opinions"),
    [
        ({"new": "negative:Size"}, [("Size", "negative")]),
        ({"new": "positive:Weight"}, [("Weight", "positive")]),
        ({"new": ""}, []),
        ({"old": "", "new": "negative:Size"}, [("Size", "negative"), ("Weight", "negative")]),
    ],
)
def test_a_correction_is_marked_and_reaches_the_next_study(client, task, pm, fields, opinions):
    correct(client, task, **fields)
    review, mention = saying(task, "too heavy")
    page = client.get(reverse("evidence", args=[task.pk]), {"record": review.id}).text
    following = stored(pm, "Camping-Tents (spring)")

    assert "<span>Corrected</span>" in page
    assert taught(following) == [opinions]
    assert labels_of(following).guidance.corrections[0].text == mention.within(review)
    assert labels_of(following, Manuscript).carried.passages == 1
    assert taught(task) == taught(stored(pm, "kettle")) == []


def test_a_study_keeps_what_it_pinned(client, task, pm):
    correct(client, task, new="negative:Size")
    following = stored(pm)
    assert taught(following) == [[("Size", "negative")]]

    correct(client, task, old="negative:Size", new="positive:Size")
    assert taught(stored(pm)) == [[("Size", "positive")]]
    correct(client, task, undo="")
    assert taught(stored(pm)) == []
    assert taught(Task.objects.get(pk=following.pk)) == [[("Size", "negative")]]


@pytest.mark.parametrize("fields", [{"new": "negative:Pegs"}, {"new": "cross:Size"}, {"place": "text:0:1\0"}])
def test_a_correction_that_does_not_fit_is_refused(client, task, fields):
    assert 'role="alert">' in correct(client, task, **fields).text.partition('class="said"')[2].partition("</main>")[0]
    assert not Correction.objects.exists()


def test_texts_reach_only_those_who_may_read_them_until_a_researcher_shares_them(client, task, researcher):
    correct(client, task, new="")
    other, reader = (User.objects.create(username=name, role=Role.PM) for name in ("other", "reader"))
    task.readers.add(reader)
    task.move("delivered")
    assert [taught(stored(user)) for user in (other, reader, researcher)] == [[], [[]], [[]]]

    client.force_login(reader)
    assert correct(client, task, new="").status_code == 404
    assert "Add a missed one" not in client.get(reverse("evidence", args=[task.pk])).text
    assert client.get(LIST).status_code == client.post(LIST, {"action": "share", "all": "on"}).status_code == 403

    client.force_login(researcher)
    client.post(LIST, {"action": "share", "row": Correction.objects.get().pk})
    assert taught(stored(other)) == [[]]
    Task.objects.filter(pk=task.pk).update(withdrawn=timezone.now())
    assert taught(stored(other)) == []


def test_the_sample_teaches_nothing(client, task, pm):
    correct(client, task, new="")
    decide(task, pm, ["Weight"], "Heft")
    Task.objects.filter(pk=task.pk).update(input=task.input | {"sample": True})
    assert labels_of(stored(pm)).guidance == Guidance()


def test_renames_and_merges_carry_over_and_corrections_follow_them(client, task, pm):
    correct(client, task, new="negative:Size")
    second = stored(pm)
    decide(second, pm, ["Size", "Weight"], "Bulk")
    decide(second, pm, ["Bulk"], "Packing")
    decide(second, pm, ["Durability"], "Zips", "Poles")
    guidance = labels_of(third := stored(pm)).guidance

    assert [(r.replaces, r.name, r.examples) for r in guidance.revisions] == [
        (["Size", "Weight"], "Bulk", []),
        (["Bulk"], "Packing", []),
    ]
    assert taught(third) == [[("Packing", "negative")]]
    assert [aspect.name for aspect in guidance.aspects] == ["Packing"]
    assert [aspect.en for aspect in labels_of(third, Manuscript).carried.aspects] == ["Packing"]


def test_a_researcher_retires_what_a_search_finds(client, task, pm, researcher):
    correct(client, task, new="")
    decide(task, pm, ["Weight"], "Heft")
    client.force_login(researcher)
    assert all(words in client.get(LIST, {"q": "Camping Tents"}).text for words in ("too heavy", "Heft"))

    client.post(f"{LIST}?kind=aspect", {"action": "retire", "all": "on"})
    guidance = labels_of(stored(pm)).guidance
    assert (len(guidance.corrections), guidance.revisions) == (1, [])
    assert "Heft" not in client.get(LIST).text and "Heft" in client.get(LIST, {"state": "retired"}).text
