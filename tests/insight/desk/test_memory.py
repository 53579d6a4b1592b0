"""What the desk remembers and learns, and who may see it."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from insight.accounts.models import User
from insight.accounts.tokens import token_create
from insight.desk.handing import handover_reply
from insight.desk.models import Handover, Kind, Memory, Turn
from insight.desk.remembering import expire_memories, memories_of, profile_of, recalled, strength
from insight.reports.models import Message

HEAVY, WHY = "How many complain about weight?", "What margin can we make on these?"


def age(days):
    Memory.objects.update(used=F("used") - timedelta(days=days), created=F("created") - timedelta(days=days))


def test_a_memory_halves_in_a_week_gains_on_use_and_ends_at_thirty_days(ask, tents, mei):
    ask(HEAVY, tents)
    ask("My product is TENT1")
    age(7)
    summary = Memory.objects.get(kind=Kind.SUMMARY)
    assert strength(summary) == pytest.approx(0.5, abs=0.001)
    assert recalled(mei, tents, "Is it too heavy?") == [summary]
    assert strength(Memory.objects.get(kind=Kind.SUMMARY)) == pytest.approx(0.65, abs=0.001)
    age(24)
    assert [each.kind for each in memories_of(mei)] == [Kind.PROFILE]
    expire_memories()
    assert Memory.objects.get().kind == Kind.PROFILE


def test_a_newer_fact_replaces_the_one_that_it_contradicts(ask, tents, mei):
    assert ask("My product is TENT1").answer == "I will remember that."
    ask("我的产品是 tent2")
    assert profile_of(mei) == {"product": "TENT2"}
    assert ask("How does my product compare?", tents).call.among == ["product:TENT2"]


def test_a_safety_question_is_answered_and_handed_over_once(ask, tents, ravi):
    for _ in range(2):
        assert ask("Has one ever caught fire?", tents).handed_over
    assert Handover.objects.get().cause == "safety"
    assert [message.address for message in Message.objects.all()] == [ravi.email]


def test_a_reply_answers_the_next_such_question_only_once_it_is_approved(ask, tents, ravi):
    ask(HEAVY, tents)
    ask("Talk to a human", tents)
    handover = Handover.objects.get()
    assert handover.question == HEAVY and "of 400 reviews" in handover.suggested
    handover_reply(handover, user=ravi, reply="Mostly hikers do.", approved=False)
    assert "of 400 reviews" in ask(HEAVY, tents).answer
    handover_reply(handover, user=ravi, reply="Mostly hikers do.", approved=True)
    assert ask("What share of people complain about the weight?", tents, ravi).answer == "Mostly hikers do."
    assert "of 400 reviews" in ask("How many complain about durability?", tents).answer
    assert tents.lessons.get().correction == "Mostly hikers do."


def test_a_user_deletes_all_that_is_theirs(ask, tents, mei, ravi, client):
    for user in (mei, ravi):
        for message in (WHY, "Talk to a human", "I work on tents"):
            ask(message, tents, user)
    client.force_login(mei)
    assert WHY in client.get("/ask/memory/").text
    client.post("/ask/memory/", {"forget": ravi.memories.first().pk})
    client.post("/ask/memory/", {"everything": ""})
    assert [set(rows.objects.values_list("user", flat=True)) for rows in (Turn, Memory, Handover)] == [{ravi.pk}] * 3
    assert ravi.memories.count() == 2


def test_no_question_memory_or_learned_answer_reveals_a_study_that_the_user_may_not_read(ask, study_of, mei, ravi):
    lee = User.objects.create(username="lee")
    secret, own = study_of(mei, "zanzibar lamp"), study_of(lee)
    secret.readers.add(lee)
    general = "How do I share the report with a colleague?"
    for user, question, task in ((lee, WHY, secret), (mei, general, None)):
        ask(question, task, user)
        ask("Talk to a human", task, user)
        handover_reply(Handover.objects.last(), user=ravi, reply="As with the Zanzibar lamp.", approved=True)
    ask(HEAVY, secret, lee)
    turn = Turn.objects.last()
    for message in ("Where is my study?", "my product is TENT1"):
        ask(message, secret, lee)
    Turn.objects.update(created=F("created") - timedelta(days=1))
    assert secret.pk in ask("What do people like?", None, lee).answer  # while it is shared

    secret.readers.clear()
    questions = [WHY, general, HEAVY, "Where is my study?", "Summarise the lamp study"]
    said = [ask(question, task, lee).model_dump_json() for question in questions for task in (None, own)]
    client = Client(headers={"Authorization": f"Bearer {token_create(user=lee, name='desk')}"})
    client.force_login(lee)
    pages = ["/ask/", "/ask/memory/", f"/studies/{own.pk}/ask/", *(f"/ask/{each.pk}/" for each in lee.turns.all())]
    said += [answer.text for answer in map(client.get, pages)]
    assert not [text for text in said if "zanzibar" in text.lower() or secret.pk in text]
    assert ask(f"Is {secret.pk} any good?", None, lee).study == own.pk
    closed = [f"/ask/{turn.pk}/", f"/ask/{turn.pk}/facts/{next(iter(turn.answer.facts))}/", f"/ask/{turn.pk}/progress/"]
    closed += [f"/studies/{secret.pk}/ask/", f"/studies/{secret.pk}/ask/raised/"]
    assert {client.get(address).status_code for address in closed} == {404}
    assert client.post("/ask/", {"question": HEAVY, "study": secret.pk}).status_code == 404
    assert client.post("/api/ask", {"question": HEAVY, "study": secret.pk}, "application/json").status_code == 404


def test_the_api_gives_what_the_command_does(tents, mei):
    api = Client(headers={"Authorization": f"Bearer {token_create(user=mei, name='desk')}"})
    result = api.post("/api/ask", {"question": HEAVY}, "application/json").json()
    assert result["answered"] and result["study"] == tents.pk and set(result["quotes"][0]) == {"evidence_id", "text"}
    assert api.post("/api/ask", {"question": "x" * 4001}, "application/json").json()["fields"][0]["name"] == "question"
