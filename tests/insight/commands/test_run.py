import json
import re
import signal
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing

import pytest

from tests.insight.program import Program
from tools.analysis.models import PUBLISHED


@pytest.fixture(scope="module")
def insight(new_home):
    return Program(new_home())


@pytest.fixture
def report(finished):
    return json.loads((finished / "report.json").read_text())


@pytest.fixture
def evidence(finished):
    return {record["id"]: record for record in map(json.loads, (finished / "evidence.jsonl").read_text().splitlines())}


def test_every_quote_is_in_its_record(report, evidence):
    assert report["quotes"]
    for quote in report["quotes"]:
        record = evidence[quote["evidence_id"]]
        assert quote["text"] in record["text"] or quote["text"] in record["title"]


def test_every_cited_record_is_in_the_evidence(report, evidence):
    assert report["findings"]
    for claim in report["findings"] + report["personas"]:
        assert claim["evidence_ids"]
        assert set(claim["evidence_ids"]) <= evidence.keys()


def test_aspect_counts_can_be_recomputed(report, evidence):
    reviews = [record for record in evidence.values() if record["kind"] == "review"]
    counts = Counter(pair for r in reviews for pair in {(m["aspect"], m["polarity"]) for m in r["mentions"]})
    assert len(report["aspects"]) >= 5
    for aspect in report["aspects"]:
        for polarity in ("positive", "negative"):
            assert aspect[polarity] == counts[aspect["name"], polarity]


def test_a_delivered_study_keeps_its_uploads_and_writes_its_files_again(finished, report, tmp_path):
    insight = Program(finished.parent / "home")
    assert len(list(insight.home.glob("files/uploads/*"))) == 3
    insight.succeeds("resume", report["id"], "--out", tmp_path)
    assert (tmp_path / "evidence.jsonl").read_bytes() == (finished / "evidence.jsonl").read_bytes()


def test_the_sample_says_that_it_is_made_up(finished, report):
    assert "made-up" in report["title"]
    assert "made-up" in (finished / "report.md").read_text().splitlines()[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--marketplace", "Mars", "--reviews", "{file}"], "Unknown marketplace 'Mars'"),
        (["--marketplace", "US", "--reviews", "{file}.gone"], "no file or folder"),
        (["--marketplace", "US", "--reviews", "{file}", "--recipient", "boss"], "is not an email address"),
        (["--marketplace", "US"], "nothing to study"),
        (["--marketplace", "US", "--reviews", "{file}"], "it is empty"),
    ],
)
def test_bad_input_gives_one_message_and_no_report(insight, tmp_path, arguments, message):
    (file := tmp_path / "empty.csv").touch()
    given = [argument.format(file=file) for argument in arguments]
    told = insight.refuses("run", "kettle", *given, "--yes", "--out", tmp_path / "out")
    assert message in told
    assert "Study " not in told
    assert not list(insight.home.glob("files/uploads/*/*"))
    assert not (tmp_path / "out").exists()


def test_a_study_resumes_after_a_gate_a_failure_and_ctrl_c_to_a_short_report(insight, few_reviews, tmp_path):
    out = tmp_path / "out"
    given = ["--reviews", few_reviews, "--recipient", "boss@firm.example", "--out", out]
    waiting = insight.refuses("run", "kettle", "--marketplace", "us", *given)
    study = re.search(r"insight resume (\w+)", waiting)[1]
    for name in PUBLISHED:  # enough to start with, so that the study fails at the step that loads them
        (tmp_path / name).touch()
    damaged_model = Program(insight.home, INSIGHT_MODEL_DIR=str(tmp_path), HF_ASSETS_CACHE=str(tmp_path))
    assert f"insight resume {study}" in damaged_model.refuses("resume", "--yes", "--out", out)
    with closing(sqlite3.connect(insight.home / "insight.sqlite3")) as database:
        assert database.execute("SELECT state FROM workflow_task WHERE id = ?", [study]).fetchone() == ("escalated",)
    with insight.started("insight", "resume", "--yes", "--out", out, stderr=subprocess.PIPE) as interrupted:
        next(line for line in interrupted.stderr if "Analyse reviews" in line)
        interrupted.send_signal(signal.SIGINT)
        assert interrupted.wait() == 130
    resumed = insight.succeeds("resume", "--out", out).stderr
    assert "Read the files" not in resumed
    assert "Too few reviews" in resumed
    assert "in the background" not in resumed
    (mail,) = insight.home.glob("mail/*.eml")
    assert b"To: boss@firm.example" in mail.read_bytes()
    assert not (insight.home / "files" / "index").exists()
    report = json.loads((out / "report.json").read_text())
    assert report["id"] == study
    assert report["limitations"]
