import re
import subprocess

import pytest

from insight.environment import NAMES, environment
from insight.operations import health
from insight.operations.start import settings_check
from tests.insight.compose import OURS, ROOT
from tests.insight.program import BIN, Program


def test_one_page_lists_every_setting_and_no_other():
    page = (ROOT / "docs/reference/settings.md").read_text()
    cells = " ".join(re.findall(r"^\|([^|]+)\|", page.split("## Read by libraries")[0], re.MULTILINE))
    assert set(re.findall(r"`([A-Z][A-Z0-9_]+)`", cells)) == NAMES


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("INSIGHT_BUGDET", "5", "Did you mean INSIGHT_BUDGET"),
        ("insight_budget", "5", "Did you mean INSIGHT_BUDGET"),
        ("INSIGHT_DATABASE_URL", "postgres://", "Did you mean DATABASE_URL"),
        ("INSIGHT_ZEBRA", "1", "docs/reference/settings.md"),
        ("INSIGHT_RETRY_SECONDS", "10,soon", "valid number"),
        ("INSIGHT_MODEL_DIR", "no-such-folder", "holds no sentence encoder"),
        ("INSIGHT_HEARTBEAT_FILE", "no-such-folder/file", "can be written"),
        ("DATABASE_URL", "postgres://insight:hunter/2@127.0.0.1/insight", "percent-encoded"),
    ],
)
def test_a_wrong_setting_is_named_with_its_remedy(monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit, match=f"{name}.*{said}") as stop:
        settings_check()
    assert "hunter" not in str(stop.value)


@pytest.mark.parametrize(
    ("service", "settings", "said"),
    [
        ("web", {"INSIGHT_BUGDET": "5"}, "no setting INSIGHT_BUGDET"),
        ("quick", {"INSIGHT_OIDC_ISSUER": "x"}, "INSIGHT_OIDC_CLIENT_ID is missing"),
        ("beat", {}, "REDIS_URL is missing"),
    ],
)
def test_each_kind_of_process_stops_with_that_one_line(service, settings, said, tmp_path):
    (name, *arguments), env = OURS[service]["command"], Program(tmp_path, UVICORN_PORT="0", **settings).environment
    result = subprocess.run([BIN / name, *arguments], env=env, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert said in result.stderr


def test_retry_delays_are_a_list(monkeypatch):
    monkeypatch.setenv("INSIGHT_RETRY_SECONDS", "0.5, 60")
    assert environment().retry_seconds == (0.5, 60)


def test_probes_need_no_session_host_or_tls(client, db, settings):
    settings.SECURE_SSL_REDIRECT = True
    for path in ("/healthz", "/readyz"):
        response = client.get(path, headers={"Host": "a-container"})
        assert (response.status_code, response.json()) == (200, {"failed": []})


def test_a_server_that_is_not_ready_says_what_failed_and_is_still_alive(client, db, settings, tmp_path):
    settings.HOME = tmp_path / "unmounted"
    settings.ENVIRONMENT = settings.ENVIRONMENT.model_copy(update={"redis_url": f"unix://{tmp_path}/none"})
    health._migrated.cache_clear()
    with health.connection.cursor() as cursor:
        cursor.execute("DELETE FROM django_migrations WHERE app = 'sessions'")
    response = client.get("/readyz")
    assert (response.status_code, response.json()) == (503, {"failed": ["database", "redis", "files"]})
    assert client.get("/healthz").status_code == 200
