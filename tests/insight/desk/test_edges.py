"""Odd input, unfinished studies, and the command."""

import json
from argparse import Namespace

import pytest
from django.utils import timezone

from agents.desk.dossier import Dossier
from insight.commands import ask as command
from insight.desk.handing import handover_reply
from insight.desk.models import Handover
from insight.workflow.models import Task
from tests.insight.desk.conftest import written
from tests.insight.reports import stored
from tools.errors import InsightError

HEAVY, OURS = "How many complain about weight?", "How does our product compare?"


def test_the_command_answers_from_the_latest_study_or_the_one_given(tents, study_of, mei, capfd):
    stoves = study_of(mei, "stove")
    for given, study in ((None, stoves), (tents.pk, tents)):
        command.main(Namespace(question=HEAVY, study=given))
        result = json.loads(capfd.readouterr().out)
        assert result["answered"] and result["study"] == study.pk and "of 400 reviews" in result["answer"]
    Task.objects.update(withdrawn=timezone.now())
    for given in (None, "nothing"):
        with pytest.raises(InsightError, match="There is no study"):
            command.main(Namespace(question=HEAVY, study=given))


@pytest.mark.parametrize("product", ["product:NONE", "product:\0", "stars:low"])
def test_a_chosen_product_that_the_study_lacks_is_asked_for_again(ask, tents, product):
    assert ask(OURS, tents, product=product).answer.startswith("Which product")


def test_a_new_question_is_not_taken_for_the_reply_to_a_clarification(ask, tents):
    ask(OURS, tents)
    assert ask("Is TENT2 too heavy?", tents).call.topic == "aspect:Weight"


def test_a_clarified_question_keeps_its_language(ask, tents):
    ask("我们的产品表现如何？", tents)
    assert "评论" in ask("TENT2", tents).answer


def test_a_study_with_no_report_answers_nothing_and_says_where_it_stands(ask, tents):
    tents.steps.update(superseded=True)
    result = ask(HEAVY, tents)
    assert not result.answered and "none yet" in result.answer and tents.pk in result.answer


@pytest.mark.parametrize(
    "message",
    ["What do people say about " + "z" * 300, "The summary is wrong " + "a@b.co " * 568, "How\0 heavy\ud800 {is} it?"],
    ids=["long word", "longer once masked", "unprintable"],
)
def test_an_odd_message_gets_a_reply(ask, tents, message):
    assert ask(message, tents).answer


def test_a_lesson_follows_its_reply_and_goes_with_its_approval(ask, tents, ravi):
    ask("Has one ever caught fire?", tents)
    for reply, approved, lessons in (("No.", True, ["No."]), ("Once.", True, ["Once."]), ("Once.", False, [])):
        handover_reply(Handover.objects.get(), user=ravi, reply=reply, approved=approved)
        assert [lesson.correction for lesson in tents.lessons.all()] == lessons


def test_a_rewrite_retires_a_learned_reply(ask, tents, ravi):
    ask(HEAVY, tents)
    ask("Talk to a human", tents)
    handover_reply(Handover.objects.get(), user=ravi, reply="Mostly hikers do.", approved=True)
    assert ask(HEAVY, tents).answer == "Mostly hikers do."
    stored.checkpoint(tents, "rewritten", lambda step: written().artifacts["Manuscript"])
    assert "of 400 reviews" in ask(HEAVY, tents).answer


def test_a_study_with_no_products_does_not_ask_which(ask, tents, monkeypatch):
    monkeypatch.setattr(Dossier, "tags", lambda self, *families: [])
    assert ask(OURS, tents).answer.startswith("The evidence cannot answer")
