"""Grouping, classing, closing and the digest."""

import traceback
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from agents.triage import cue_in_failure, cue_in_words
from insight.quality import triage
from insight.quality.daily import classify_daily
from insight.quality.digest import send_digest
from insight.quality.models import BadCase, FaultGroup, Round, Ticket
from insight.quality.overview import WEEK, plots
from insight.quality.sorting import sort_cases
from insight.reports.models import Message
from insight.tracing.models import Span
from tests.insight.quality.made import FAILURES, case
from tests.insight.quality.remarks import TUNING
from tools.errors import InsightError

WITH_CLAUDE = {"providers": ["claude"]}


def sorted_into(*cases):
    sort_cases()
    for each in cases:
        each.refresh_from_db()
    return [each.group_id for each in cases]


def ruling(fault):
    return lambda call: {"rulings": [{"case": c["case"], "why": "So.", "fault": fault} for c in call.data["cases"]]}


def test_repeats_are_one_kind_whatever_numbers_and_names_they_hold(researcher):
    first, second = (
        sorted_into(
            *(case(researcher, reason.format(n=n, name=name), source, code) for source, code, reason in FAILURES)
        )
        for n, name in ((12, "hair dryer"), (27, "电动牙刷"))
    )
    assert first == second
    assert len(set(first)) == len(FAILURES)
    assert "".join(FaultGroup.objects.get(pk=pk).fault for pk in first) == "BBDBACEBAF"


def test_errors_are_grouped_by_where_they_were_raised(researcher):
    def failed(name):
        try:
            if name == "elsewhere":
                raise InsightError(f"{name} is no brand.")
            raise InsightError(f"{name} is no brand.".strip())
        except InsightError as error:
            return case(researcher, str(error), code="InsightError", failed_output=traceback.format_exc())

    one, same, other = sorted_into(failed("Acme"), failed("Big Kettle Company"), failed("elsewhere"))
    assert one == same != other


def test_people_who_say_the_same_in_other_words_are_one_kind(researcher):
    old, old_zh, long, long_zh, rivals, prices = sorted_into(
        case(researcher, "The reviews are too old, most are from 2019.", "feedback"),
        case(researcher, "评论数据太旧了，都是三年前的。", "rejection"),
        case(researcher, "The summary is far too long.", "rejection"),
        case(researcher, "摘要太啰嗦了，请精简。", "feedback"),
        case(researcher, "There is nothing about competitors.", "feedback"),
        case(researcher, "没有提到价格区间。", "feedback"),
    )
    assert (old, long) == (old_zh, long_zh)
    assert len({old, long, rivals, prices}) == 4
    assert BadCase.objects.get(reason__startswith="摘要").why == "Length: “啰嗦”."


def test_the_rules_read_english_and_chinese():
    assert [text for (_, fault), texts in TUNING.items() for text in texts if cue_in_words(text).fault != fault] == []
    assert cue_in_words("The steam iron section is fine") is None
    assert cue_in_failure("InsightError", "Something new.") is None


def test_a_researchers_class_holds_for_later_repeats_and_a_merge_lasts(researcher):
    one, other = sorted_into(case(researcher, "a", code="old-data"), case(researcher, "b", code="few-posts"))
    triage.groups_classify([other], fault="F", user=researcher)
    triage.groups_merge([one, other])
    assert sorted_into(later := case(researcher, "c", code="old-data")) == [other]
    assert (later.fault, FaultGroup.objects.get().fault) == ("F", "F")


def test_a_choice_made_before_sorting_stays(researcher):
    triage.cases_classify([(chosen := case(researcher, "a", code="old-data")).pk], fault="E", user=researcher)
    sorted_into(chosen, case(researcher, "b", code="old-data"), case(researcher, "c", code="old-data"))
    assert (chosen.fault, chosen.judge, chosen.group.fault) == ("E", "person", "E")


def test_a_model_classes_once_a_day_in_batches_and_no_task_pays(claude, researcher):
    spent = case(researcher, "Odd.", code="InsightError", pins=WITH_CLAUDE).task
    spent.input["budget"] = 0
    spent.save()
    for _ in range(21):
        case(researcher, "Odd.", code="InsightError", task=spent)
    private = case(researcher, "Private.", code="InsightError")
    certain = case(researcher, "Old.", code="old-data", task=spent)
    claude.on("classify", ruling("D"))
    classify_daily()
    late = case(researcher, "Odd.", code="InsightError", task=spent)
    classify_daily()
    assert sorted(len(call.data["cases"]) for call in claude.asked()) == [2, 20]
    assert BadCase.objects.filter(judge="model", fault="D", why="So.", group__fault="D").count() == 22
    sorted_into(private, certain, late)
    assert [(each.fault, each.judge) for each in (private, certain, late)] == [
        ("F", "guess"),
        ("B", "rule"),
        ("D", "guess"),
    ]
    assert not Span.objects.exists()
    assert Round.objects.get(name__startswith="classes").yuan > 0


def test_a_choice_made_while_the_model_answers_stays(transactional_db, claude, researcher):
    chosen, kin = (case(researcher, text, code="InsightError", pins=WITH_CLAUDE) for text in ("Odd.", "Strange."))

    def meanwhile(call):
        triage.cases_classify([chosen.pk], fault="A", user=researcher)
        triage.tickets_open([BadCase.objects.get(pk=kin.pk).group_id], user=researcher)
        connection.close()
        return ruling("D")(call)

    claude.on("classify", meanwhile)
    classify_daily()
    sorted_into(chosen, kin)
    assert len(claude.asked()) == 1
    assert (chosen.fault, chosen.group.fault, kin.group.fault) == ("A", "A", "F")


def test_without_a_budget_the_rules_stand_and_the_round_says_why(claude, researcher, settings):
    settings.LLM = settings.LLM.model_copy(update={"budget": 0})
    case(researcher, "Odd.", code="InsightError", pins=WITH_CLAUDE)
    classify_daily()
    assert (BadCase.objects.get().fault, claude.asked()) == ("F", [])
    assert "INSIGHT_LLM_BUDGET" in Round.objects.get(name__startswith="classes").note


def test_a_kind_closes_once_studies_run_without_it_and_reopens_with_its_ticket(researcher):
    [group] = sorted_into(case(researcher, "Old.", code="old-data", days_ago=20))
    [ticket] = triage.tickets_open([group], user=researcher)
    Ticket.objects.update(created=timezone.now() - timedelta(days=19))
    sort_cases()
    assert not FaultGroup.objects.get().closed  # no study ran since
    [other, *_] = sorted_into(*(case(researcher, "Few.", code="few-posts") for _ in range(5)))
    assert list(FaultGroup.objects.filter(closed=None).values_list("pk", flat=True)) == [other]
    assert sorted_into(case(researcher, "Old again.", code="old-data")) == [group]
    assert Ticket.objects.get(group__closed=None, group__reopened__isnull=False) == ticket


def test_a_merge_loses_no_ticket(researcher):
    groups = sorted_into(case(researcher, "a", code="old-data"), case(researcher, "b", code="few-posts"))
    triage.tickets_open(groups, user=researcher)
    with pytest.raises(InsightError, match="ticket"):
        triage.groups_merge(groups)


def test_cases_are_plotted_in_their_weeks(researcher):
    [group, *_] = sorted_into(*(case(researcher, "a", code="old-data", days_ago=days) for days in (0, 14, 14, 200)))
    assert [bar.count for bar in plots(BadCase.objects.all(), "group")[group]] == [0] * 9 + [2, 0, 1]


def test_the_digest_goes_once_a_week_and_not_when_there_is_nothing_to_say(researcher, monkeypatch):
    case(researcher, "Too few reviews: 12.", "shortfall", "few-reviews")
    send_digest()
    assert not Message.objects.exists()
    later = timezone.now() + WEEK
    monkeypatch.setattr(timezone, "now", lambda: later)
    send_digest()
    send_digest()
    message = Message.objects.get()
    assert message.address == researcher.email
    assert "last week: 1," in message.news["lead"]
    assert "Data quality: Too few reviews" in message.news["lines"][0]
