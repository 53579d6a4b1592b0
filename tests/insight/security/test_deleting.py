import threading
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from django.utils import timezone

from agents.collection import CodedReviews
from agents.context import ContextPack
from agents.recalled import EarlierStudy
from insight.accounts.models import Role, User
from insight.accounts.quotas import spend_of, studies_of, with_usage
from insight.accounts.tokens import token_create
from insight.labels.packs import add_labels, category_of
from insight.memory.lessons import lessons_pinned
from insight.memory.vectors import DIMENSIONS
from insight.security.deleting import services
from insight.security.deleting.services import apply_retention, erase_due, task_delete
from insight.security.environment import Retention
from insight.security.models import Deletion
from insight.studies import intake
from insight.studies.models import Upload, brief_of
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy
from insight.workflow.models import Task
from insight.workflow.services import task_cancel
from tests.insight.quality.made import case
from tests.insight.security.traces import places_with
from tests.insight.studies.staged import staged
from tests.insight.waiting import until
from tools.language import Label


@pytest.fixture
def mei(db):
    return User.objects.create(username="mei")


def test_only_who_may_act_deletes_and_the_page_asks_first(client, mei):
    task, other = staged(mei, "writing"), staged(mei, "writing")
    Task.objects.update(state="delivered")
    reader = task.readers.create(username="reader", role=Role.PM)

    def by_api(user, task):
        bearer = {"Authorization": f"Bearer {token_create(user=user, name=str(user.tokens.count()))}"}
        return client.delete(f"/api/studies/{task.pk}", headers=bearer).status_code

    client.force_login(reader)
    assert client.post(f"/studies/{task.pk}/delete/", {"confirmed": "on"}).status_code == by_api(reader, task) == 404
    client.force_login(mei)
    assert "cannot be undone" in client.post(f"/studies/{task.pk}/delete/").text
    assert not Deletion.objects.exists()
    client.post(f"/studies/{task.pk}/delete/", {"confirmed": "on"})
    assert client.get(f"/studies/{task.pk}/").status_code == 404
    researcher = User.objects.create(username="ravi", role=Role.RESEARCHER)
    assert [by_api(researcher, other) for _ in range(2)] == [204, 404]


def test_no_quota_comes_back_and_a_failed_pass_is_repeated(mei, monkeypatch):
    task = staged(mei, "writing")
    task.spans.create(kind="service", name="call", cost=7.5, ended=timezone.now())

    def used():
        listed = with_usage(User.objects.all()).get()
        return studies_of(mei).used, spend_of(mei).used, listed.studies, listed.yuan

    task_delete(task.pk, user=mei)
    assert used() == (1, 7.5, 1, 7.5)
    with monkeypatch.context() as patch:
        patch.setattr(services, "folders_erase", None)
        erase_due()
    assert Deletion.objects.update(due=timezone.now())
    erase_due()
    assert not Task.objects.exists()
    assert used() == (1, 7.5, 1, 7.5)


def test_a_running_study_is_erased_once_its_step_has_stopped(worker, pm, few_reviews, monkeypatch):
    began, go_on, store = threading.Event(), threading.Event(), intake.evidence_store
    monkeypatch.setattr(intake, "evidence_store", lambda *given: began.set() or (go_on.wait(60) and store(*given)))
    few_reviews.write_text("text,rating\nThe okapi kettle boils fast and looks good.,5\n")
    upload = upload_copy(owner=pm, content="review", path=few_reviews, options={})
    task = study_start(brief=brief_from(category="okapi kettle", marketplace="US"), owner=pm, uploads=[upload])
    assert began.wait(60)
    task_delete(task.pk, user=pm)
    erase_due()
    assert Task.objects.get().state == "cancelled"
    go_on.set()
    until(lambda: erase_due() or not Task.objects.exists())
    assert not places_with("okapi")


def test_later_packs_lose_what_came_from_the_study_and_keep_the_rest(mei):
    source, other, heir = (staged(mei, "writing") for _ in range(3))
    for task, word in ((source, "tapir"), (other, "ibex")):
        task.lessons.create(topic="gate", subject=word, mistake=word, correction=word, vector=np.ones(DIMENSIONS))
        task.corrections.create(user=mei, category=category_of(brief_of(heir)), kind="review", text=word)
    heir.pins = {"lessons:gate": [task.lessons.get().pk for task in (source, other)], "earlier:kettle": [source.pk]}
    heir.save()
    pack = ContextPack(agent="S4", brief=brief_of(heir), output_schema=CodedReviews.__name__)
    add_labels(heir, pack)
    pack.recalled.lessons = lessons_pinned(heir, "gate")
    earlier = EarlierStudy(id=source.pk, category=Label.verbatim("tapir"), marketplace="US", date="2026-01-01")
    pack.recalled.studies = [earlier]
    heir.steps.filter(name="writing").update(pack=pack.model_dump(mode="json"))
    case(mei, "Thin.", task=heir, pack=pack.model_dump(mode="json"))
    assert {"bad_cases", "workflow_step"} < places_with("tapir")

    task_delete(source.pk, user=mei)
    erase_due()
    assert not places_with("tapir")
    left = ContextPack.model_validate(heir.bad_cases.get().pack)
    assert [lesson.mistake for lesson in left.recalled.lessons] == ["ibex"]
    assert [correction.text for correction in left.labels.guidance.corrections] == ["ibex"]


def test_nothing_expires_until_retention_is_set(pm, settings, few_reviews):
    old, recent, running = tasks = [staged(pm, "writing") for _ in range(3)]
    for task in tasks:
        task.uploads.add(upload_copy(owner=pm, content="review", path=few_reviews, options={}))
    path = Path(recent.uploads.get().file.path)
    for task in (old, recent):
        task_cancel(task.pk)
    Task.objects.filter(pk=old.pk).update(ended=timezone.now() - timedelta(days=31))
    apply_retention()
    assert (Upload.objects.count(), Deletion.objects.count(), path.exists()) == (3, 0, True)
    settings.RETENTION = Retention(studies_days=30, uploads_days=0)
    apply_retention()
    erase_due()
    assert set(Task.objects.all()) == {recent, running}
    assert (Upload.objects.get().task, path.parent.exists()) == (running, False)
