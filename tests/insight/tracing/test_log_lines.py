import json
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import SecretStr

from insight.environment import settings_read
from insight.logs import JsonLines, SharedFile, tracing
from insight.tracing.settings import Tracing, logging_in
from tools.errors import InsightError


def test_a_line_is_json_with_the_trace_id_and_no_secret(settings):
    key = 'sk-"0123456789'
    given = {"claude_key": SecretStr(key), "database_url": "postgres://me:long-password@db/insight"}
    settings.ENVIRONMENT = settings.ENVIRONMENT.model_copy(update=given)
    error = ValueError(f"{key}\nlong-password /r/{'a' * 44}/")
    record = logging.makeLogRecord({"msg": "With %s", "args": (key,), "exc_info": (ValueError, error, None)})
    record.request = "GET /?q=private"
    with tracing("abc"):
        line = json.loads(JsonLines("%(message)s").format(record))
    assert (line["trace_id"], line["message"], line["exc_info"]) == ("abc", "With …", "ValueError: …\n… /r/…/")
    assert "request" not in line


@pytest.mark.parametrize(("older", "whole"), [(30, True), (2, False)])
def test_writers_that_share_only_the_file_lose_no_line_and_keep_it_bounded(tmp_path, older, whole):
    def write(name):
        handler = SharedFile(tmp_path / "log", maxBytes=100, backupCount=older, delay=True)
        for number in range(40):
            handler.handle(logging.makeLogRecord({"msg": f"{name} {number}"}))

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(write, "abc"))
    texts = [path.read_text() for path in tmp_path.iterdir() if path.suffix != ".lock"]
    assert max(map(len, texts)) <= 100
    assert len(set("".join(texts).splitlines())) == 120 if whole else len(texts) == 3


def test_a_container_logs_each_line_once_to_stderr(tmp_path):
    config = logging_in(tmp_path, Tracing(log_to="stderr"))
    assert config["handlers"]["lines"]["class"] == "logging.StreamHandler"
    assert config["loggers"]["celery"]["handlers"] == []


def test_step_limits_add_to_the_defaults(monkeypatch):
    monkeypatch.setenv("INSIGHT_STEP_LIMITS", "writing=900, intake=30")
    found = settings_read(Tracing, "INSIGHT_").step_limits
    assert (found["writing"], found["intake"], found["review_coding"]) == (900, 30, 300)


@pytest.mark.parametrize("value", ["writing", "writing=soon", "writing=0", "=5", "writing=nan"])
def test_a_wrong_limit_names_its_setting(monkeypatch, value):
    monkeypatch.setenv("INSIGHT_STEP_LIMITS", value)
    with pytest.raises(InsightError, match="INSIGHT_STEP_LIMITS is wrong"):
        settings_read(Tracing, "INSIGHT_")
