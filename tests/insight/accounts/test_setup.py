import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth import get_user
from django.test import Client

from insight.accounts.models import Role, User, local_owner
from insight.accounts.tokens import token_create, token_user
from insight.tracing.spans import record_cost
from insight.workflow.models import Task

WEI = {"username": "wei", "email": "wei@example.com", "role": "pm"}


def change(client, person, **fields):
    return client.post(f"/set-up/people/{person.pk}/", {"role": "pm", "is_active": "on"} | fields)


def test_a_person_is_added_with_a_link_when_no_mail_is_set_up(client, researcher, settings):
    settings.EMAIL_BACKEND = settings.FOLDER_BACKEND
    added, theirs = client.post("/set-up/", WEI), Client()
    assert "No email was sent" in added.text
    form = theirs.get(added.context["link"])["Location"]
    theirs.post(form, dict.fromkeys(["new_password1", "new_password2"], "a-second-brew"))
    assert (get_user(theirs).username, get_user(theirs).role) == ("wei", "pm")


def test_with_mail_the_link_is_also_sent(client, researcher, mailoutbox):
    assert client.post("/set-up/", WEI).context["link"] in mailoutbox[0].body


def test_a_mail_server_that_is_down_still_leaves_the_link(client, researcher, settings, monkeypatch):
    def refuse(backend):
        raise ConnectionRefusedError

    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    monkeypatch.setattr(f"{settings.EMAIL_BACKEND}.open", refuse)
    assert "No email was sent" in client.post("/set-up/", WEI).text


@pytest.mark.parametrize("fields", [{"username": "mei"}, {"email": "MEI@example.com"}, {"role": "researcher"}])
def test_it_refuses_a_twin_and_a_role_that_is_not_theirs_to_give(client, researcher, mei, fields):
    assert list(client.post("/set-up/", WEI | fields).context["form"].errors) == list(fields)
    assert User.objects.count() == 2


def test_role_and_quota_change_and_the_change_is_logged(client, researcher, mei):
    change(client, mei, email=mei.email, role="business_owner", quota_studies=0)
    mei.refresh_from_db()
    assert (mei.role, mei.quota_studies, mei.quota_yuan) == ("business_owner", 0, None)
    entry = LogEntry.objects.get()
    assert (entry.user, entry.change_message) == (researcher, "role: business_owner; quota_studies: 0")


def test_deactivating_ends_sessions_and_tokens(client, researcher, mei):
    theirs, secret = Client(), token_create(user=mei, name="script")
    theirs.force_login(mei)
    change(client, mei, is_active="")
    assert theirs.get("/").status_code == 302
    assert token_user(secret) is None


def test_a_researcher_cannot_change_themselves_a_peer_or_an_administrator(client, researcher):
    for person in (researcher, User.objects.create(username="peer", role=Role.RESEARCHER), local_owner()):
        assert change(client, person, quota_yuan=10**6).status_code == 404
        assert client.post(f"/set-up/people/{person.pk}/link/").status_code == 404


def test_an_administrator_makes_researchers_and_cannot_deactivate_themselves(client, mei):
    client.force_login(owner := local_owner())
    change(client, mei, role="researcher")
    change(client, owner, is_active="")
    assert User.objects.filter(is_staff=True, is_active=True).count() == 2


def test_the_list_shows_each_persons_month(client, researcher, mei):
    for _ in range(2):
        task = Task.objects.create(owner=mei, workflow_name="study")
        for yuan in (1, 2.5):
            record_cost(task.pk, "call", yuan=yuan, seconds=0)
    assert [(p.username, p.studies, p.yuan) for p in client.get("/set-up/?q=MEI@").context["page"]] == [("mei", 2, 7)]
    assert "Studies this month: 2 of 100." in client.get(f"/set-up/people/{mei.pk}/").text


def test_the_checks_run_only_when_asked(client, researcher):
    assert "CANOPY_API_KEY" not in client.get("/set-up/checks/").text
    assert "because CANOPY_API_KEY is not set" in client.post("/set-up/checks/").text
