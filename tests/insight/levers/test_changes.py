import pytest

from agents.context import ContextPack
from agents.prompts import shipped
from agents.writer import WRITER
from insight.accounts.models import Role, User
from insight.levers.changes import lever_undo
from insight.levers.models import Change
from insight.levers.packs import add_levers, levers_for
from insight.levers.trials import trial_of
from insight.levers.versions import latest_version, levers_at
from insight.quality.models import BadCase, FaultGroup, Ticket
from insight.studies.models import brief_of
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy
from insight.tracing.models import Span
from insight.workflow.models import Task
from tests.insight.studies.staged import unsaved
from tools.errors import InsightError

TEXT = "Write plainly, and keep every id."


def test_an_undo_brings_back_the_earlier_value_and_old_versions_stay(pull, researcher):
    first, second = (pull("threshold", name="reviews", number=number) for number in (80, 120))
    undone = lever_undo(second, user=researcher)
    versions = (0, first.pk, second.pk, undone.pk)
    assert [levers_at(each).thresholds.get("reviews") for each in versions] == [None, 80, 120, 80]
    assert lever_undo(second, user=researcher) == undone


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        ("term", {"name": " Gold  Mine"}, "already in force"),
        ("term", {"name": "--"}, "Write words"),
        ("term", {"name": "a​b"}, "hidden characters"),
        ("term", {"name": "cure", "ticket": 99}, "valid choice"),
        ("threshold", {"name": "score", "number": 6}, "a number from 0 to 5"),
        ("threshold", {"name": "reviews", "number": 2.5}, "a whole number"),
        ("threshold", {"name": "reviews", "number": "nan"}, "Enter a number"),
        ("prompt", {"name": "../prose", "text": TEXT, "percent": 5}, "valid choice"),
        ("prompt", {"name": "prose", "text": TEXT, "percent": 101}, "100"),
        ("prompt", {"name": "prose", "text": shipped("prose").text.replace("\n", "\r\n"), "percent": 5}, "in force"),
        ("case", {"name": "It holds", "bad_case": 10**30}, "valid choice"),
    ],
)
def test_a_wrong_change_is_refused(pull, kind, fields, message):
    pull("term", name="gold mine")
    with pytest.raises(InsightError, match=message):
        pull(kind, **fields)
    assert Change.objects.count() == 1


def test_a_task_keeps_the_levers_that_it_started_with(pull, researcher, idle, few_reviews):
    pull("threshold", name="reviews", number=80)
    pull("hint", name="tea pot", category="Kettle")
    pull("hint", name="sleeping bag", category="tent")
    trial, term = pull("prompt", name="prose", text=TEXT, percent=100), pull("term", name="gold mine")
    uploads = [upload_copy(owner=researcher, content="review", path=few_reviews, options={})]
    task = study_start(
        brief=brief_from(category="electric kettle", marketplace="US"), owner=researcher, uploads=uploads
    )
    lever_undo(term, user=researcher)
    pull("threshold", name="reviews", number=5)

    task.refresh_from_db()
    pack = ContextPack(agent="S6", brief=brief_of(task), output_schema="", prompt_version=WRITER.prompt_version)
    add_levers(task, pack)
    assert (pack.levers.version, pack.levers.forbidden) == (term.pk, ["gold mine"])
    assert (pack.brief.thresholds.reviews, pack.retrieval_hints) == (80, ["tea pot"])
    assert pack.prompt_version == f"{shipped('prose')}.{trial.pk}, {shipped('translate')}"


def test_a_trial_takes_its_share_of_tasks_and_is_measured_against_the_rest(pull, researcher, client):
    change = pull("prompt", name="prose", text=TEXT, percent=30)
    tasks = [unsaved(researcher, id=f"{number:012x}", state="delivered") for number in range(200)]
    for number, task in enumerate(tasks):
        task.pins = {"providers": ["claude"], "levers": levers_for(task.pk).model_dump()}
        task.score = 3.5 + number % 5 / 10 + 0.5 * bool(task.pins["levers"]["prompts"])
    chosen = [task for task in tasks if task.pins["levers"]["prompts"]]
    lever_undo(change, user=researcher)
    late = unsaved(researcher, score=1, pins={"providers": ["claude"], "levers": {"version": latest_version()}})
    keyless = unsaved(researcher, score=1, pins={"levers": {"version": change.pk}})
    Task.objects.bulk_create([*tasks, late, keyless])
    Span.objects.bulk_create(Span(task=task, kind="model", name="prose", cost=2) for task in chosen)
    BadCase.objects.bulk_create(BadCase(task=task, source="feedback") for task in chosen[:10])

    trial = trial_of(change, researcher)
    assert 40 < trial.tasks == len(chosen) < 80 and trial.others == 200 - len(chosen)
    assert 0.35 < trial.score.gap.low < trial.score.gap.high < 0.65
    assert trial.cost.gap.value == pytest.approx(2)
    assert 0 < trial.faulty.gap.low < trial.faulty.gap.value == pytest.approx(10 / len(chosen))
    assert f"{trial.score.gap.low:.2f} to {trial.score.gap.high:.2f}" in client.get("/levers/").text


def test_the_page_attributes_a_change_and_ties_it_to_its_ticket(client, researcher):
    ticket = Ticket.objects.create(group=FaultGroup.objects.create(title="Hype", fault="A"), title="No hype")
    page = client.post("/levers/?kind=term", {"name": "<b>hype</b>", "ticket": ticket.pk}, follow=True)
    assert "&lt;b&gt;hype" in page.text and "<b>hype" not in page.text
    assert ticket.changes.get().user == researcher
    for kind in ("term", "threshold", "hint", "prompt", "case", "undo"):
        assert client.get("/levers/", {"kind": kind, "ticket": "²", "prompt": "x", "page": "y"}).status_code == 200


def test_only_researchers_reach_the_levers(client, pull):
    change = pull("term", name="gold mine")
    client.force_login(User.objects.create(username="pm", role=Role.PM))
    for path in ("", f"{change.pk}/undo/", "runs/", "runs/1/", "replay/1/"):
        assert client.post(f"/levers/{path}", {"name": "cure"}).status_code == 403
    assert Change.objects.count() == 1


def test_the_pages_name_a_thresholds_range_and_a_tasks_version(client, researcher):
    page = client.post("/levers/?kind=threshold", {"name": "reviews", "number": 80}, follow=True)
    assert "Score for sign-off (0–5)" in page.text
    task = unsaved(researcher, pins={"levers": levers_for("any").model_dump()})
    task.save()
    assert f"Levers at version {latest_version()}" in client.get(f"/traces/{task.pk}/").text
