import asyncio
import json
import runpy
import stat
from argparse import ArgumentParser

import pytest
from django.core import checks

from insight import asgi, cli
from insight.security import bodies
from insight.security.templatetags.pictures import is_amazons
from tools.errors import InsightError


@pytest.fixture
def configured(monkeypatch, tmp_path):
    def read(**variables):
        for name, value in ({"INSIGHT_HOME": str(tmp_path / "home")} | variables).items():
            monkeypatch.setenv(name, value)
        return {name: value for name, value in runpy.run_module("insight.security.settings").items() if name.isupper()}

    return read


pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules")


def test_by_default_debug_is_off_the_secret_is_private_and_nothing_expires(configured, tmp_path):
    found, home = configured(), tmp_path / "home"
    assert found["DEBUG"] is False
    assert found["ALLOWED_HOSTS"] == ["localhost", "127.0.0.1", "[::1]"]
    assert found["SECRET_KEY"] == configured()["SECRET_KEY"] == (home / "secret").read_text()
    assert found["SECRET_KEY"] != configured(INSIGHT_HOME=str(tmp_path / "other"))["SECRET_KEY"]
    assert [stat.S_IMODE(path.stat().st_mode) for path in (home, home / "secret")] == [0o700, 0o600]
    assert dict(found["RETENTION"]) == {"studies_days": None, "uploads_days": None}


def test_the_server_listens_on_loopback_unless_told_otherwise():
    cli._serve(parser := ArgumentParser())
    assert parser.parse_args([]).host == "127.0.0.1"


def test_a_wrong_retention_is_refused_by_name(configured):
    with pytest.raises(InsightError, match="INSIGHT_KEEP_STUDIES_DAYS"):
        configured(INSIGHT_KEEP_STUDIES_DAYS="0")


def test_behind_a_tls_proxy_the_deploy_checks_are_clean(configured, settings, client, db):
    for name, value in configured(INSIGHT_PUBLIC_URL="https://insight.example").items():
        if name != "MIDDLEWARE":
            setattr(settings, name, value)
    assert checks.run_checks(include_deployment_checks=True, tags=["security"]) == []
    assert client.get("/sign-in/", headers={"Host": "localhost"})["Location"] == "https://insight.example/sign-in/"
    assert client.get("/healthz", headers={"Host": "localhost"}).status_code == 200
    page = client.get("/sign-in/", headers={"Host": "insight.example", "X-Forwarded-Proto": "https"})
    assert "max-age=" in page["Strict-Transport-Security"]
    assert page.cookies["csrftoken"]["secure"]


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://m.media-amazon.com/images/I/1.jpg", True),
        ("https://images-na.ssl-images-amazon.com/1.jpg", True),
        ("https://m.media-amazon.com.other.example/1.jpg", False),
        ("http://m.media-amazon.com/1.jpg", False),
        (None, False),
    ],
)
def test_only_amazons_pictures_are_shown(address, shown):
    assert is_amazons(address) is shown


@pytest.mark.parametrize(("declared", "taken"), [([(b"content-length", b"1000")], 0), ([], 3)])
def test_a_long_body_is_refused_without_being_read(transactional_db, monkeypatch, declared, taken):
    monkeypatch.setattr(bodies, "MAX_BODY", 25)
    scope = {"type": "http", "method": "POST", "path": "/api/studies", "headers": [(b"host", b"localhost"), *declared]}
    pieces, sent = [], []

    async def receive():
        if len(pieces) == taken:
            await asyncio.Future()
        pieces.append(b"0123456789")
        return {"type": "http.request", "body": pieces[-1], "more_body": True}

    async def send(message):
        sent.append(message)

    asyncio.run(asyncio.wait_for(asgi.application(scope, receive, send), 60))
    assert (sent[0]["status"], json.loads(sent[1]["body"])["code"]) == (413, "too_large")
