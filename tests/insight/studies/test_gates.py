"""Each gate's edits, through to the report."""

import csv
import json
from collections import Counter

import pytest
from django.urls import reverse

from agents.artifacts import Scope
from agents.writer import Manuscript
from insight.accounts.models import Role, User
from insight.environment import Environment
from insight.studies import gates
from insight.studies.evidence import study_evidence
from insight.studies.gates.settlement import ChangeError
from insight.studies.steps import plan_of
from insight.workflow.models import Decision
from insight.workflow.progress import errors
from insight.workflow.services import StaleDecisionError, open_gate
from tests import coded
from tests.agents.prose.models import behave, checker
from tests.insight.program import REVIEWS, first_rows
from tests.insight.studies.archived import archive_folder
from tests.insight.studies.forms import Filled, decide, page_of
from tests.insight.studies.recounting import miscounts
from tests.insight.studies.test_live import services  # noqa: F401
from tests.insight.together import together
from tests.insight.waiting import at_rest
from tests.stand_ins.models import ClaudeStandIn


@pytest.fixture
def reviews(tmp_path):
    return first_rows(REVIEWS, tmp_path / "reviews.csv", 70)


@pytest.fixture
def claude(settings):
    with ClaudeStandIn() as server:
        settings.ENVIRONMENT = Environment.model_validate({"INSIGHT_HOME": settings.HOME} | server.environment)
        yield server


def tents(folder):
    """Some owners say that they hike, and some that it is for their children."""
    with (file := folder / "tents.csv").open("w", newline="") as out:
        csv.writer(out).writerows([("rating", "text"), *((int(r.rating), r.text) for r in coded.reviews(90))])
    return file


def change(task, approved=True, reason="", look_again=False, **changes):
    options = {"approved": approved, "reason": reason, "look_again": look_again, "changes": changes}
    gates.decide(task, step_id=open_gate(task).pk, user=task.owner, **options)
    assert at_rest(task).state != "escalated", errors(task)
    return json.loads(json.dumps(gates.proposal(task)))


def refusal(task, **changes):
    with pytest.raises(ChangeError) as error:
        change(task, **changes)
    return str(error.value)


def log(task):
    return " ".join(line for each in Decision.objects.filter(step__task=task) for line in gates.changes_worded(each))


def clauses(task, *aspects):
    return {(r.id, m.field, m.start) for r in study_evidence(task) for m in r.mentions if m.aspect in aspects}


def field(aspect, name):
    return f"aspect.{aspect.encode().hex()}.{name}"


def test_gate_1_prices_and_collects_what_was_chosen(services, start, browser):  # noqa: F811
    task = start()
    form = {name: value for name, value in Filled(page_of(browser, task)).values.items() if "-ticked" not in name}
    first = plan_of(task).products[0]
    form |= {"platforms": ["reddit"], "reddit": "kettle limescale", "added": "b0descale1", "depth": "quick"}
    nothing_social = browser.post(reverse("prices", args=[task.pk]), form | {"platforms": []}).text
    assert "posts" not in nothing_social
    assert "is not an ASIN" in browser.post(reverse("decide", args=[task.pk]), form | {"added": "kettle"}).text
    assert "terms.reddit" in browser.post(reverse("decide", args=[task.pk]), form | {"reddit": "a\tb"}).text
    assert "nothing called" in refusal(task, ticked={"B0NOTHERE1": True})
    assert "facts.x.price" in refusal(task, facts={"x": {"price": -1}})

    browser.post(reverse("decide", args=[task.pk]), form)
    assert at_rest(task).state != "escalated", errors(task)
    bought = json.dumps([call.body for call in services.apify.requests if call.method == "POST"])
    assert "B0DESCALE1" in bought
    assert first.id not in bought
    assert {name: terms for name, terms in plan_of(task).terms.items() if terms} == {"reddit": ["kettle limescale"]}
    for line in ("Left out YouTube.", "Searches Reddit for kettle limescale.", "Included B0DESCALE1.", "Quick"):
        assert line in log(task)


def test_changed_aspects_reach_the_report_and_its_evidence(start, browser, reviews, monkeypatch):
    task = start(reviews, gates=["keyword_gate", "final_gate"])
    first, second, third, fourth, fifth, *_ = (each["name"] for each in gates.proposal(task)["aspects"])
    renamed, merged = clauses(task, first), clauses(task, second, third)
    assert "already an aspect" in refusal(task, aspects=[{"old": [first], "new": [{"name": second.upper()}]}])
    assert "cannot name" in refusal(task, aspects=[{"old": [first], "new": [{"name": "On/off"}]}])
    assert "nothing called" in refusal(task, hidden={"Overall satisfaction": True})
    assert "nothing to apply" in refusal(task, look_again=True)

    with monkeypatch.context() as patch:
        patch.setattr("agents.recoding.analysis", None)
        edits = {field(first, "name"): "Main worry", field(third, "merge"): field(second, "")[:-1]}
        decide(browser, task, approve="", **edits)
    assert task.state == "persona_review", errors(task)
    assert (clauses(task, "Main worry"), clauses(task, second), clauses(task, first, third)) == (renamed, merged, set())

    parts = {field(fourth, "parts"): "Lid | 壶盖 | How the lid opens and shuts\nSpout", field(fifth, "hidden"): "on"}
    divided = clauses(task, fourth)
    decide(browser, task, apply="", **parts)
    assert (clauses(task, "Lid", "Spout"), clauses(task, "Main worry")) == (divided, renamed)
    decide(browser, task, apply="", **{"new.name": "Limescale", "new.examples": "Scale builds up inside"})
    shown = {each["name"]: each for each in gates.proposal(task)["aspects"]}
    assert {"Main worry", "Lid", "Spout", "Limescale"} <= shown.keys()
    assert (fourth in shown, shown["Lid"]["name_zh"], shown["Lid"]["texts"] > 0) == (False, "壶盖", True)

    with monkeypatch.context() as patch:
        patch.setattr("agents.recoding.analysis", None)
        change(task, aspects=[{"old": ["Lid"], "new": [{"name": "Lid catch"}]}])
    assert change(task) is None
    folder, names = archive_folder(task), {aspect.name for aspect in task.artifact(Scope).aspects}
    records = [json.loads(line) for line in (folder / "evidence.jsonl").read_text().splitlines()]
    complaints = Counter(
        a for r in records for a in {m["aspect"] for m in r["mentions"] if m["polarity"] == "negative"}
    )
    assert complaints.keys() <= names
    assert complaints["Lid catch"] == shown["Lid"]["complaints"]
    report = json.loads((folder / "report.json").read_text())
    assert not miscounts(*((folder / name).read_bytes() for name in ("report.json", "evidence.jsonl")))
    assert "main worry" in (folder / "report.md").read_text().lower()
    assert f":{fifth}" not in json.dumps(report["tree"]["facts"])
    assert task.steps.filter(name="review_coding").count() == 1
    assert not task.bad_cases.filter(source="rejection").exists()
    assert f"Merged the aspects {second} and {third} into {second}." in log(task)


def test_personas_are_previewed_merged_and_brought_back(start, browser, tmp_path):
    task = start(tents(tmp_path), category="tent", gates=["keyword_gate"])
    task.input["limitations"] = ["Reddit was down for 2 days."]
    task.save()
    first, second, *_ = gates.proposal(task)["personas"]
    signs = {*first["include"], *second["include"]}
    both = {r.id for r in study_evidence(task) if signs & {f"{f.kind}:{f.value}" for f in r.facets}}
    form = Filled(page_of(browser, task)).values | {f"{second['id']}.fate": first["id"]}
    assert f"{len(both)} of " in browser.post(reverse("persona-members", args=[task.pk]), form).text
    assert "both included and excluded" in refusal(task, personas={first["id"]: {"exclude": first["include"]}})
    assert "Include from 1" in refusal(task, personas={first["id"]: {"include": []}})
    assert "that stays" in refusal(task, personas={first["id"]: {"merge_into": first["id"]}})

    decide(browser, task, apply="", **{f"{second['id']}.fate": first["id"], f"{first['id']}.name": "Everyone <b>"})
    merged, gone, *_ = gates.proposal(task)["personas"]
    assert (merged["name"], merged["size"], gone["dropped"]) == ("Everyone <b>", len(both), True)

    decide(browser, task, **{f"{second['id']}.fate": "keep", f"{second['id']}.rules": "Bid on “quiet kettle”."})
    manuscript = task.artifact(Manuscript)
    assert [len(each.evidence_ids) for each in manuscript.report.personas[:2]] == [len(both), second["size"]]
    assert "Bid on “quiet kettle”." in manuscript.markdown
    assert "Reddit was down for 2 days." in manuscript.report.model_dump_json(include={"limitations"})


def test_gate_3_rewords_drops_and_rejects_a_chapter(claude, start, browser, tmp_path):
    claude.on("support", checker(doubted="The handle melts"))
    behave(claude)
    task = start(first_rows(REVIEWS, tmp_path / "reviews.csv", 30), gates=["keyword_gate", "persona_gate"])
    shown = gates.proposal(task)
    finding = shown["findings"][0]["id"]
    case = next(each for each in shown["blocks"] if each["id"] == f"{finding}.case")
    texts = [each["text"] for each in case["texts"]]
    assert "number of its own" in refusal(task, wording={case["id"]: [f"{texts[0]} So say 90%.", *texts[1:]]})
    assert "Send the report back" in refusal(task, chapter="logic")
    assert "Apply them" in decide(browser, task, approve="", dropped=finding).text

    written = len(claude.asked("prose"))
    shown = change(task, wording={case["id"]: [f"{texts[0]} The handle melts.", *texts[1:]]})
    assert (task.state, len(claude.asked("prose"))) == ("final_review", written)
    assert shown["checks"][-1]["notes"]
    assert task.score < shown["threshold"]

    change(task, reverted=[case["id"]])
    assert "The handle melts" not in task.artifact(Manuscript).markdown
    change(task, wording={case["id"]: [f"{texts[0]} Ask the factory.", *texts[1:]]})
    change(task, approved=False, reason="Name the buyer.", chapter="findings")
    told = [call for call in claude.asked("prose")[written:] if call.data.get("feedback") == ["Name the buyer."]]
    assert len(told) == 1
    assert task.current_steps.get(name="writing").pack["feedback"]["advice"] == {"findings": ["Name the buyer."]}
    blocks = {block.id: block for block in task.artifact(Manuscript).report.blocks()}
    assert (blocks[case["id"]].origin, "Ask the factory." in task.artifact(Manuscript).markdown) == ("HUMAN", True)

    shown = change(task, dropped={finding: True})
    assert finding not in [each.id for each in task.artifact(Manuscript).report.findings]
    assert shown["lost"][0]["text"].endswith("Ask the factory.")
    assert "Wording that was not kept" in page_of(browser, task).text
    assert change(task, dropped={finding: False})["lost"] == []
    change(task)
    assert "Ask the factory." in (archive_folder(task) / "report.md").read_text()


def test_one_decision_counts_and_the_other_person_keeps_what_they_typed(start, browser, few_reviews):
    task = start(few_reviews)
    late = Filled(page_of(browser, task)).values | {"keywords": "kettle\r\nteapot <i>", "reason": "My own words"}
    step, other = open_gate(task).pk, User.objects.create(username="wen", role=Role.RESEARCHER)

    def send_back(number):
        try:
            gates.decide(task, step_id=step, user=other, approved=False, reason="Too new", changes={"depth": "quick"})
        except StaleDecisionError as error:
            return str(error)

    [told] = filter(None, together(send_back, 2))
    assert all(words in told for words in ("wen", "Sent back", "Too new", "Quick"))
    at_rest(task)
    page = browser.post(reverse("decide", args=[task.pk]), late)
    assert all(words in page.text for words in ("decided by wen", "Too new", "Quick", "teapot &lt;i&gt;</dd>"))
    assert Decision.objects.filter(user__isnull=False).count() == 1

    page = browser.post(reverse("decide", args=[task.pk]), Filled(page).values | {"carry": ""})
    assert Filled(page).values["reason"] == ["My own words"]
    browser.post(reverse("decide", args=[task.pk]), Filled(page).values)
    assert (plan_of(at_rest(task)).keywords, plan_of(task).depth) == (["kettle", "teapot <i>"], "quick")
