"""What the rest of the product does with a task that is not a study."""

from django.urls import reverse

from insight.accounts.models import User
from insight.accounts.quotas import studies_of, with_usage
from insight.reports.delivery.letters import letter_for
from insight.security.deleting.services import erase_due, task_delete
from insight.workflow.models import Task
from tests.insight.workflow.test_engine import run


def test_it_has_a_trace_and_no_page_of_a_study(task, client):
    client.force_login(run(task).owner)
    assert "Soup" not in client.get(reverse("tasks")).text
    assert client.get(reverse("task", args=[task.pk])).status_code == 404
    assert client.get(reverse("evidence", args=[task.pk])).status_code == 404
    assert "Soup" in client.get(task.get_absolute_url()).text


def test_the_message_about_its_gate_leads_to_its_own_page(task, settings):
    settings.ENVIRONMENT = settings.ENVIRONMENT.model_copy(update={"public_url": "https://insight.example"})
    User.objects.filter(pk=task.owner_id).update(email="cook@firm.example")
    letter = letter_for(run(task).messages.get())
    assert letter.url == "https://insight.example" + reverse("tracing:trace", args=[task.pk])


def test_it_uses_up_no_study_of_the_quota_even_once_deleted(task):
    owner = run(task).owner
    assert (studies_of(owner).used, with_usage(User.objects.filter(pk=owner.pk)).get().studies) == (0, 0)
    task_delete(task.pk, user=owner)
    erase_due()
    assert (Task.objects.count(), studies_of(owner).used) == (0, 0)
