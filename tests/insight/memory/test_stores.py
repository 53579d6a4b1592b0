"""Each of these runs on SQLite with NumPy, and on PostgreSQL with pgvector."""

import environ
import numpy as np
import pytest
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import ConnectionHandler, connection, connections

from insight.accounts.permissions import tasks_for
from insight.memory import vectors
from insight.memory.knowledge import entries_of
from insight.memory.lessons import lesson_add, lessons_for
from insight.memory.models import Entry, Lesson, Name
from insight.memory.search import search_as
from insight.memory.studies import earlier_studies
from insight.memory.withdrawal import report_withdraw
from insight.studies.models import brief_of
from tests.insight.memory.known import remember, signed_off
from tests.insight.servers import postgres
from tools.analysis.encoder import unit


@pytest.fixture(scope="module", params=["sqlite", "postgresql"], autouse=True)
def store(request, django_db_setup, django_db_blocker):
    if request.param == "sqlite":
        yield request.param
        return
    embedded = connections["default"]
    with postgres() as url, django_db_blocker.unblock():
        deployed = ConnectionHandler({"default": environ.Env.db_url_config(url)})["default"]
        connections["default"] = deployed
        try:
            call_command("migrate", verbosity=0, skip_checks=True)
            call_command("createcachetable", verbosity=0)
            yield request.param
        finally:
            deployed.close()
            connections["default"] = embedded
    ContentType.objects.clear_cache()


def found(user, query):
    return [str(hit.entry or hit.lesson or hit.definition.en) for hit in search_as(user, query)]


def related(owner, title, keywords=(), hints=(), **fields):
    task = signed_off(owner, title, **fields)
    return [study.category.en for study in earlier_studies(task, brief_of(task), keywords, hints)]


def teach(task, *mistakes, topic="final_gate"):
    for mistake in mistakes:
        lesson_add(task, topic=topic, occasion=mistake, mistake=mistake, correction="Put right.")


def taught(task, about="anything"):
    return [lesson.mistake for lesson in lessons_for(task, topic="final_gate", about=about)]


def test_a_chinese_query_finds_english_entries_and_definitions(store, mei):
    assert connection.vendor == store
    remember(signed_off(mei), "Water leaks from the lid", "The cable is too short")
    remember(signed_off(mei, "wireless earbuds"), "The battery runs out quickly")
    assert found(mei, "盖子漏水")[0] == "Water leaks from the lid"
    assert found(mei, "电池不耐用")[0] == "The battery runs out quickly"
    assert "Buyers pay to save time" in found(mei, "为节省时间而付费")[0]
    assert found(mei, "Delighter")[0].startswith("KANO class: delighter")
    assert found(mei, "the history of the Roman senate") == []


def test_search_shows_each_user_what_they_may_read(mei, omar, ravi):
    task = remember(signed_off(mei), "The lid leaks")
    teach(task, "The leaking lid was missed")
    both = {"The lid leaks", "The leaking lid was missed"}
    assert [both & set(found(user, "lid leaks")) for user in (mei, ravi, omar)] == [both, both, set()]
    task.readers.add(omar)
    assert both & set(found(omar, "lid leaks")) == {"The lid leaks"}


@pytest.mark.parametrize("most_compared", [0, 1000])
def test_a_narrow_filter_still_gives_the_exact_nearest(store, mei, omar, monkeypatch, most_compared):
    """Hundreds of another's entries are nearer, so an index scan that does not go on would find none."""
    monkeypatch.setattr(vectors, "MOST_COMPARED", most_compared)
    monkeypatch.setitem(vectors.SEARCH_SETTINGS, "hnsw.ef_search", 10)
    chance, (own, other) = np.random.default_rng(0), (signed_off(mei), signed_off(omar))
    query, *noise = unit(chance.standard_normal((201, vectors.DIMENSIONS)))
    spread = [0.5] * 180 + [1 + at / 4 for at in range(20)]
    entries = Entry.objects.bulk_create(
        Entry(task=own if far >= 1 else other, vector=unit(query + far * each))
        for far, each in zip(spread, noise, strict=True)
    )
    if store == "postgresql" and not most_compared:
        connection.cursor().execute("SET LOCAL enable_sort = off")  # leaves only the index
    best = sorted(entries[180:], key=lambda entry: -entry.vector @ query)[:3]
    hits = vectors.nearest(entries_of(tasks_for(mei, "read")), query, 3)
    assert [entry for _, entry in hits] == best
    assert hits[0][0] == pytest.approx(best[0].vector @ query, abs=0.001)


def test_only_related_studies_are_recalled(mei):
    remember(signed_off(mei, "hair dryer", category_zh="吹风机"), keywords=["blow dryer", "dryer"])
    for title in ("clothes dryer", "kettlebell", "phone case", "charger for phones"):
        remember(signed_off(mei, title), keywords=[title.split()[-1]] if "dryer" in title else [])
    for title in ("Hair-Dryers", "travel hair dryer", "blow dryer", "旅行吹风机", "hair dryer (spring)"):
        assert related(mei, title) == ["hair dryer"], title
    for title in ("hand dryer", "kettle", "phone", "hair clipper"):
        assert related(mei, title, keywords=[title.split()[-1]]) == [], title
    remember(signed_off(mei, "electric kettle"))
    assert related(mei, "gooseneck kettle") == related(mei, "travel kettle") == ["electric kettle"]
    assert related(mei, "electric toothbrush") == []
    assert related(mei, "styler", keywords=["hair dryer"]) == ["hair dryer"]
    assert related(mei, "hair clipper", hints=["Look at hair dryers too"]) == ["hair dryer"]


def test_the_newest_study_of_each_marketplace_is_pinned_until_it_is_withdrawn(mei):
    _, newer, german = (remember(signed_off(mei, marketplace=code)) for code in ("US", "US", "DE"))
    task = signed_off(mei)
    studies = earlier_studies(task, brief_of(task), [], [])
    assert [study.id for study in studies] == [newer.pk, german.pk]
    assert "Safety" not in [aspect.en for aspect in studies[0].aspects]
    remember(signed_off(mei))
    assert earlier_studies(task, brief_of(task), [], []) == studies
    report_withdraw(newer.pk, user=mei, reason="Wrong file")
    assert earlier_studies(task, brief_of(task), [], []) == studies[1:]


def test_a_study_gets_only_what_its_owner_may_read_and_cites_only_what_they_may_share(mei, omar):
    theirs = remember(signed_off(omar))
    assert related(mei, "electric kettle") == []
    theirs.readers.add(mei)
    task = signed_off(mei)
    assert [(s.id, s.citable) for s in earlier_studies(task, brief_of(task), [], [])] == [(theirs.pk, False)]


def test_a_task_pins_the_three_most_relevant_lessons_of_a_topic(mei, ravi):
    teach(signed_off(mei, "camping tent"), "Too much jargon", "No word on rain")
    teach(kettle := signed_off(mei), "Limescale was missed", "The spout was left out", "Prices were wrong")
    teach(kettle, "Kettle keywords were too broad", topic="keyword_gate")
    first = taught(task := signed_off(mei), "kettle")
    assert set(first) == {"Limescale was missed", "The spout was left out", "Prices were wrong"}
    Lesson.objects.filter(task=kettle).update(retired_by=ravi)
    teach(kettle, "Limescale was missed")
    assert taught(task, "kettle") == first
    assert set(taught(signed_off(mei), "kettle")) == {"Too much jargon", "No word on rain"}


def test_a_lesson_reaches_other_owners_once_it_is_shared(mei, omar):
    teach(signed_off(mei), "Too much jargon")
    assert taught(signed_off(omar)) == []
    Lesson.objects.update(shared=True)
    assert taught(signed_off(omar)) == ["Too much jargon"]


def test_withdrawing_removes_entries_and_lessons_for_good(mei):
    teach(task := remember(signed_off(mei)), "Too much jargon")
    assert taught(later := signed_off(mei))
    report_withdraw(task.pk, user=mei, reason="Wrong file")
    teach(remember(task), "Too late")  # as a step would that had read the task before
    assert [model.objects.count() for model in (Entry, Name, Lesson)] == [0, 0, 0]
    assert taught(later) == []
