"""Studies with a language model's key, against loopback stand-ins."""

import base64
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO

import pytest
from django.core import serializers
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from agents.artifacts import Scope
from agents.collection import AmazonKeywords, SocialTerms
from agents.llm import Ask
from agents.llm.config import Config
from agents.llm.errors import BudgetError, ModelError
from insight.quality.models import BadCase
from insight.studies.evidence import evidence_by_id
from insight.studies.workflow import GATES
from insight.tracing.spans import cost_of
from insight.workflow.engine import sweep
from insight.workflow.gateway import gateway_of, model_pins
from insight.workflow.ledger import TaskLedger
from insight.workflow.models import Checkpoint, PaidReply, Task
from insight.workflow.progress import errors, shortfalls
from insight.workflow.services import task_cancel
from insight.workflow.turns import heavy_turn
from tests.insight.program import REVIEWS, Program, first_rows
from tests.insight.studies.archived import archive_folder
from tests.insight.studies.forms import decide, page_of
from tests.insight.waiting import at_rest
from tests.stand_ins import researcher
from tests.stand_ins.models import ClaudeStandIn, QwenStandIn, Say, garbage, lie
from tests.stand_ins.server import Reply


@pytest.fixture
def reviews(tmp_path):
    return first_rows(REVIEWS, tmp_path / "reviews.csv", 80)


@pytest.fixture
def task(pm, claude):
    return Task.objects.create(workflow_name="study", title="kettle", owner=pm, pins=model_pins())


def photo(size=(3000, 2000), kind="JPEG"):
    file, details = BytesIO(), Image.Exif()
    details[0x010F] = "A private camera"
    Image.new("RGB", size, "red").save(file, kind, exif=details)
    file.seek(0)
    file.name = "photo.jpg"
    return file


def report_of(task):
    assert task.state == "delivered", errors(task)
    return json.loads((archive_folder(task) / "report.json").read_text())


def test_a_study_from_a_chinese_name_is_taught_and_traced(claude, start, reviews):
    claude.on("amazon_keywords", Say(tools=[("amazon-keyword-mapper", {"category": "kettle", "marketplace": "US"})]), 1)
    researcher.employ(claude)
    task = start(reviews, category="电水壶", gates=["keyword_gate"])

    found, scope = task.artifact(AmazonKeywords), task.artifact(Scope)
    assert (found.itk, found.keywords[:2]) == ("electric-kettle", ["electric kettle", "tea kettle"])
    assert claude.asked("amazon_keywords")[1].later[0]["keywords"][0] == "kettle"
    assert "water boiler" in scope.keywords
    assert scope.fallbacks == []
    assert any(aspect.definition.startswith("How buyers find") for aspect in scope.aspects)

    clauses = [clause["text"] for call in claude.asked("lessons") for clause in call.data["clauses"]]
    assert len(clauses) == len(set(clauses)) == scope.teaching.taught + scope.teaching.checked
    assert scope.teaching.checked / 2 < scope.teaching.agreed <= scope.teaching.checked

    pack = task.current_steps.get(name="review_coding").pack
    assert (pack["brief"]["category"], pack["brief"]["category_zh"]) == ("electric kettle", "电水壶")
    assert pack["prompt_version"] == "aspects v1, lessons v1"
    calls = task.spans.filter(kind="model")
    assert len(calls) == len(claude.requests)
    assert all(call.cost and call.input_tokens and call.output_tokens and call.parent for call in calls)


@pytest.mark.parametrize("answer", [lie, garbage, Reply(None, 503)], ids=["liar", "garbage", "down"])
def test_a_study_outlasts_a_useless_model(claude, start, tmp_path, answer):
    claude.otherwise = answer
    task = start(first_rows(REVIEWS, tmp_path / "reviews.csv", 40), gates=GATES)

    report, evidence = report_of(task), evidence_by_id(task)
    for name in "report.json", "report.html", "report.md":
        assert not any(mark in (archive_folder(task) / name).read_text() for mark in ("insomnia", "lies.invalid"))
    for quote in report["quotes"]:
        record = evidence[quote["evidence_id"]]
        assert quote["text"] in f"{record.title}\n{record.text}"
    assert [fallback.agent for fallback in task.artifact(Scope).fallbacks] == ["S1", "S2", "S4", "S4"]
    assert "the labelling of opinions" in " ".join(report["limitations"])
    assert BadCase.objects.filter(task=task, step="social_keywords", prompt_version="social_keywords v1").exists()
    assert callable(answer) or len(claude.requests) == 2
    stored = [*task.steps.all(), *task.spans.all(), *task.paid_replies.all(), *Checkpoint.objects.all(), task]
    assert claude.key not in serializers.serialize("json", [*stored, *BadCase.objects.all()])


def test_a_teacher_that_reverses_every_opinion_is_not_learned_from(claude, start, reviews):
    def reversed_labels(call):
        other = {"positive": "negative", "negative": "positive", "neutral": "neutral"}
        return {"labels": [label | {"tone": other[label["tone"]]} for label in researcher.lessons(call)["labels"]]}

    claude.on("lessons", reversed_labels)
    researcher.employ(claude)
    scope = start(reviews, gates=["keyword_gate"]).artifact(Scope)
    assert scope.teaching is None
    assert "did not learn" in scope.fallbacks[0].message


def test_a_broad_category_is_narrowed_at_gate_1(claude, start, few_reviews, browser):
    broad = {"category": "kitchen", "category_zh": "厨房", "keywords": [], "narrower": ["electric kettle", "toaster"]}
    claude.on("amazon_keywords", broad, times=1)
    researcher.employ(claude)
    task = start(few_reviews, category="kitchen")
    assert "toaster" in page_of(browser, task).text
    assert "is broad" in " ".join(shortfalls(task))

    decide(browser, task, narrower="electric kettle")
    assert (task.state, task.title) == ("keyword_review", "electric kettle")
    decide(browser, task, reject="", reason="Add the word for a gooseneck.")
    asked = claude.asked("amazon_keywords")[-1].data
    assert (asked["typed"], asked["rejections"][-1]) == ("electric kettle", "Add the word for a gooseneck.")


@pytest.mark.parametrize(
    ("fault", "told"), [({"terms": []}, "no search term for reddit"), ({"keywords": ["this product"]}, "on anything")]
)
def test_s2_repairs_what_its_checks_find(claude, start, few_reviews, fault, told):
    claude.on("social_keywords", lambda call: researcher.social_keywords(call) | fault, times=1)
    researcher.employ(claude)
    assert "water boiler" in start(few_reviews).artifact(SocialTerms).keywords
    assert told in claude.asked("social_keywords")[1].later[0]["faults"]


@pytest.mark.parametrize(("typed", "title"), [({}, "电热水壶"), ({"category_zh": "烧水壶"}, "烧水壶")])
def test_the_chinese_title_is_the_typed_one_or_has_no_statistic(claude, start, few_reviews, typed, title):
    claude.on("amazon_keywords", lambda call: researcher.amazon_keywords(call) | {"category_zh": "九成退货的壶"}, 1)
    researcher.employ(claude)
    assert start(few_reviews, **typed).artifact(AmazonKeywords).category_zh == title


def test_a_study_starts_from_a_photo_alone(claude, worker, browser, few_reviews):
    claude.on("name_photo", {"category": "electric kettle"})
    researcher.employ(claude)
    with few_reviews.open("rb") as file:
        browser.post(reverse("new-study"), {"marketplace": "US", "language": "en", "photo": photo(), "review": file})
    task = at_rest(Task.objects.get())
    assert (task.state, task.title) == ("keyword_review", "electric kettle")
    assert "took the category to be “electric kettle”" in page_of(browser, task).text
    sent = base64.b64decode(claude.requests[0].body["messages"][0]["content"][0]["source"]["data"])
    assert Image.open(BytesIO(sent)).size == (1024, 683)
    assert b"private camera" not in sent


@pytest.mark.parametrize(("file", "told"), [(lambda: photo(kind="TIFF"), "cannot be read"), (str, "Name the category")])
def test_the_form_needs_a_name_or_a_readable_photo(claude, browser, file, told):
    assert told in browser.post(reverse("new-study"), {"marketplace": "US", "language": "en", "photo": file()}).text


def test_a_photo_needs_a_key(tmp_path, new_home, few_reviews):
    (path := tmp_path / "photo.jpg").write_bytes(photo((50, 50)).read())
    arguments = ["--photo", path, "--marketplace", "US", "--reviews", few_reviews, "--out", tmp_path / "out"]
    assert "Only a language model can read a photo" in Program(new_home()).refuses("run", *arguments)


def test_workers_cannot_overrun_the_budget_together(task, settings):
    settings.LLM = Config(budget=3)
    highest, together = [], threading.Barrier(12, timeout=20)

    def call(_):
        together.wait()
        try:
            with TaskLedger(task.pk).reserve("call", 1) as bill:
                highest.append(cost_of(task.pk))
                bill.yuan = 0.5
        except BudgetError:
            return 0
        return 1

    with ThreadPoolExecutor(12) as threads:
        assert sum(threads.map(call, range(12))) == 5  # a sixth could have cost more than the 0.5 that is left
    assert max(highest) <= 3
    assert cost_of(task.pk) == 2.5


@pytest.mark.parametrize("asking", [lambda models, ask: [models.ask(ask)], lambda models, ask: models.ask_all([ask])])
def test_another_heavy_step_runs_while_one_waits_for_a_model(task, claude, settings, asking):
    def in_a_turn_of_its_own(call):
        with heavy_turn():
            return "ready"

    settings.LLM = Config(patience=0.2)
    claude.on("ping", in_a_turn_of_its_own)
    with heavy_turn():
        assert asking(gateway_of(task, print), Ask("ping", str)) == ["ready"]


def test_a_cancelled_task_pays_for_nothing_more(task, claude):
    task_cancel(task.pk)
    with pytest.raises(ModelError, match="cancelled"):
        gateway_of(task, print).ask(Ask("ping", str))
    assert not claude.requests


def test_at_the_limit_nothing_is_sent(task, claude, settings):
    settings.LLM = Config(budget=0)
    with pytest.raises(BudgetError, match="INSIGHT_LLM_BUDGET"):
        gateway_of(task, print).ask(Ask("ping", str))
    assert not claude.requests


@pytest.mark.parametrize(("hours", "kept"), [(None, True), (23, True), (25, False)])
def test_replies_expire_a_day_after_their_task_ends(task, hours, kept):
    gateway_of(task, print).ask(Ask("ping", str))
    Task.objects.update(waiting=True, ended=hours and timezone.now() - timedelta(hours=hours))
    sweep()
    assert PaidReply.objects.exists() == kept


def test_doctor_makes_one_call_for_each_key(new_home):
    with ClaudeStandIn() as claude, QwenStandIn() as qwen:
        given = claude.environment | qwen.environment | {"INSIGHT_LLM_CLAUDE_SMALL": "claude-next,1,2,0.1"}
        result = Program(new_home(), **given | {"DASHSCOPE_API_KEY": "wrong"})("doctor")
    assert "ok    Claude: claude-next answers" in result.stdout
    assert "Check DASHSCOPE_API_KEY" in result.stdout
    assert (len(claude.requests), len(qwen.requests), result.returncode) == (1, 1, 1)
