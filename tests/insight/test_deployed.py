import json
import re
import subprocess
from contextlib import suppress

import httpx
import psycopg

from insight.quality.models import BadCase
from tests.insight.program import SAMPLE, Program
from tests.insight.servers import free_port, postgres, redis
from tests.insight.waiting import until
from tests.stand_ins.delivery import Mailbox

SEARCH = """
from insight.memory.knowledge import knowledge_search
task = Task.objects.get()
print(knowledge_search("who buys kettles", among=Task.objects.all())[0][1].task == task)
from insight.accounts.links import sign_in_path
print(sign_in_path(task.owner))
"""
BOSS = "boss@firm.example"


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, timeout=60)


def read_and_answer(link):
    with httpx.Client(base_url=link, follow_redirects=True, timeout=60) as holder:
        assert "made-up" in holder.get("").text
        holder.get("feedback/")
        form = {"text": "Too sure.", "csrfmiddlewaretoken": holder.cookies["csrftoken"]}
        assert "Thank you" in holder.post("feedback/", data=form).text


def explore(address, sign_in, study):
    with httpx.Client(base_url=address, follow_redirects=True, timeout=60) as owner:
        owner.get(sign_in)
        assert [study in owner.get("/reports/", params={"q": q}).text for q in ("KETTLE", "zebra")] == [True, False]
        assert "<b>lid</b>" in owner.get(f"/studies/{study}/evidence/?q=lid&polarity=negative").text
        assert BOSS in owner.get(f"/studies/{study}/").text


def test_postgresql_redis_and_two_workers_deliver_the_same_report(finished, tmp_path):
    address = f"http://127.0.0.1:{(port := free_port())}"
    with postgres() as database, redis() as broker, Mailbox().running() as mailbox:
        mail = {"INSIGHT_SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}", "INSIGHT_MAIL_FROM": "insight@firm.example"}
        insight = Program(
            tmp_path / "home", DATABASE_URL=database, REDIS_URL=broker, INSIGHT_PUBLIC_URL=address, **mail
        )
        workers = ["worker", "--concurrency", "2", "--beat", "--schedule", tmp_path / "beat"]
        with (
            insight.started("celery", "--quiet", "-A", "insight.celery", *workers),
            insight.started("uvicorn", "insight.asgi:application", "--port", port, stdout=subprocess.DEVNULL),
        ):
            insight.succeeds("run", *SAMPLE, "--recipient", BOSS, "--yes", "--out", tmp_path)
            found, sign_in = insight.succeeds("shell", "-v0", "-c", SEARCH).stdout.splitlines()
            until(lambda: mailbox.mails and answers(address) and list(insight.home.glob("files/index/*/[0-9]*")), 60)
            read_and_answer(re.search(r"http://\S+", mailbox.to(BOSS)[0].get_body(["plain"]).get_content())[0])
            explore(address, sign_in, json.loads((tmp_path / "report.json").read_text())["id"])
        assert (found, len(mailbox.mails)) == ("True", 1)
        with psycopg.connect(database) as connection:
            assert connection.execute("SELECT 1 FROM pg_indexes WHERE indexdef LIKE '%USING hnsw%'").fetchone()
            cases = connection.execute(f"SELECT sender, reason FROM {BadCase._meta.db_table} WHERE code = 'feedback'")
            assert cases.fetchall() == [(BOSS, "Too sure.")]
    deployed, embedded = (json.loads((folder / "report.json").read_text()) for folder in (tmp_path, finished))
    assert deployed | {"id": ""} == embedded | {"id": ""}
    assert (tmp_path / "evidence.jsonl").read_text() == (finished / "evidence.jsonl").read_text()
