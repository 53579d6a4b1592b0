import re
import threading
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from insight.accounts.models import User
from insight.accounts.views import signing

PASSWORD = "kettle-on-the-hob"
NEW = dict.fromkeys(["new_password1", "new_password2"], "a-second-brew")


def sign_in(client, password, path="/sign-in/", name="mei", **meta):
    return client.post(path, {"username": name, "password": password}, **meta).status_code


def reset(client, email):
    page = client.post("/password/reset/", {"email": email}).text
    signing.resets.submit(int).result()
    return page


def link_in(message):
    return re.search(r"http\S+", message.body)[0]


@pytest.mark.parametrize("path", ["/sign-in/", "/admin/login/"])
def test_five_wrong_passwords_pause_that_name_at_that_address(client, mei, path):
    User.objects.create_user("wei", password=PASSWORD)
    assert [sign_in(client, "wrong", path) for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in(client, PASSWORD) == 429
    assert sign_in(Client(), PASSWORD, name="wei") == 302
    assert sign_in(Client(), PASSWORD, REMOTE_ADDR="127.0.0.2") == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(client, PASSWORD) == 302


@pytest.mark.parametrize("name", ["a\0b", "x" * 400, ""])
def test_an_odd_name_is_only_a_failed_sign_in(client, db, name):
    assert sign_in(client, "wrong", name=name) == 200


def test_a_reset_link_works_once_and_ends_a_pause(transactional_db, client, mei, mailoutbox):
    for _ in range(5):
        sign_in(client, "wrong")
    reset(client, "MEI@example.com")
    link = link_in(mailoutbox[0])
    client.post(client.get(link)["Location"], NEW)
    assert get_user(client) == mei
    assert sign_in(Client(), "a-second-brew") == 302
    assert "already used" in Client().get(link).text


def test_a_reset_tells_nobody_who_has_an_account_and_cannot_flood_them(transactional_db, client, mei, mailoutbox):
    for email in ("mei@example.com", "mei@example.com", "nobody@example.com"):
        assert "a link is on its way" in reset(client, email)
    assert [message.to for message in mailoutbox] == [["mei@example.com"]]


def test_the_reset_page_does_not_wait_for_the_mail_server(transactional_db, client, mei, monkeypatch):
    answered, sent = threading.Event(), []
    monkeypatch.setattr(signing, "password_link_send", lambda user, link: sent.append(answered.wait(20)))
    client.post("/password/reset/", {"email": mei.email})
    answered.set()
    signing.resets.submit(int).result()
    assert sent == [True]


def test_a_link_uses_the_public_address_and_dies_with_the_account(transactional_db, client, mei, mailoutbox, settings):
    settings.ENVIRONMENT = settings.ENVIRONMENT.model_copy(update={"public_url": "https://insight.example.com"})
    reset(client, mei.email)
    assert (link := link_in(mailoutbox[0])).startswith("https://insight.example.com/password/set/")
    User.objects.update(is_active=False)
    assert "already used" in client.get(link).text


def test_without_mail_the_reset_page_says_whom_to_ask(client, db, settings):
    settings.EMAIL_BACKEND = settings.FOLDER_BACKEND
    assert "Ask a researcher for a link" in client.get("/password/reset/").text


def test_a_change_needs_the_old_password_and_signs_other_browsers_out(client, mei):
    other = Client()
    other.force_login(mei)
    client.force_login(mei)
    assert client.post("/password/", NEW | {"old_password": "wrong"}).status_code == 200
    assert client.post("/password/", NEW | {"old_password": PASSWORD}).status_code == 302
    assert [each.get("/account/").status_code for each in (client, other)] == [200, 302]
