import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from insight.memory.lessons import lesson_add
from insight.memory.models import Lesson
from insight.reports.delivery.links import link_to_copy, report_share
from insight.reports.delivery.tokens import link_path
from insight.reports.models import ArchivedReport, Sending
from insight.studies.reporting import Page
from tests.insight.memory.known import remember, signed_off
from tests.insight.reports.stored import checkpoint
from tests.insight.studies.staged import staged
from tools.errors import InsightError


def withdraw(client, task, reason="The file held <b>toasters</b>."):
    return client.post(reverse("memory:withdraw", args=[task.pk]), {"reason": reason}, follow=True)


def test_search_shows_text_as_text_and_explains_a_bad_query(client, mei):
    task = remember(signed_off(mei), "The <b>lid</b> leaks")
    client.force_login(mei)
    page = client.get(reverse("memory:search"), {"q": "盖子漏水"}).text
    assert f'{reverse("report", args=[task.pk])}#fix-0">The &lt;b&gt;lid' in page
    assert client.get(reverse("memory:search")).text.count("KANO class") == 4
    assert "at most 200" in client.get(reverse("memory:search"), {"q": "x" * 201}).text
    assert "Null characters" in client.get(reverse("memory:search"), {"q": "\0"}).text


def test_a_withdrawn_report_is_gone_for_all_but_its_owner_and_researchers(client, mei, omar):
    task = signed_off(mei)
    ArchivedReport.objects.create(task=task, summaries={"en": {"title": "Kettles in short"}})
    [link], address = report_share(task, [omar.email], user=mei), reverse("task", args=[task.pk])
    client.force_login(omar)
    assert "Withdraw the report" not in client.get(address).text
    assert withdraw(client, task).status_code == 404
    client.force_login(mei)
    assert "Kettles in short" in client.get(reverse("reports")).text
    assert "Say why" in withdraw(client, task, " ").text
    page = withdraw(client, task).text
    assert "The file held &lt;b&gt;toasters" in page
    assert "Share the report" not in page
    assert "only once" in withdraw(client, task).text
    assert "Kettles in short" not in client.get(reverse("reports")).text
    assert client.get(link_path(link)).status_code == 410
    assert link.messages.get().status == Sending.NEEDLESS
    for share in (lambda: link_to_copy(task, user=mei), lambda: report_share(task, [omar.email], user=mei)):
        with pytest.raises(InsightError, match="withdrawn"):
            share()
    client.force_login(omar)
    assert client.get(address).status_code == 404


def test_a_withdrawn_report_opens_with_its_reason(client, mei):
    task = signed_off(mei)
    page = default_storage.save(f"pages/{task.pk}/report.html", ContentFile(b"<main>Kettles</main>"))
    checkpoint(task, "drawn", lambda step: Page(file=page))
    client.force_login(mei)
    assert client.get(address := reverse("report", args=[task.pk])).text == "<main>Kettles</main>"
    withdraw(client, task)
    assert "The file held &lt;b&gt;toasters" in client.get(address).text


def test_only_a_delivered_report_is_withdrawn(client, mei):
    client.force_login(mei)
    assert "Only a delivered report" in withdraw(client, staged(mei, "writing")).text


def test_only_researchers_see_share_and_retire_lessons(client, mei, ravi):
    lesson_add(signed_off(mei), topic="final_gate", occasion="1", mistake="Too <i>sure</i>", correction="Hedged.")
    change = reverse("memory:lesson", args=[Lesson.objects.get().pk])
    client.force_login(mei)
    assert client.get(reverse("memory:lessons")).status_code == client.post(change, {"retire": ""}).status_code == 403
    client.force_login(ravi)
    assert "Too &lt;i&gt;sure" in client.get(reverse("memory:lessons")).text
    assert "Shared with everyone" in client.post(change, {"share": ""}, follow=True).text
    assert "Retired by ravi" in client.post(change, {"retire": ""}, follow=True).text
    assert "Retired by" not in client.post(change, {"restore": ""}, follow=True).text
