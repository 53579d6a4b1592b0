import json
import re

import httpx
import psycopg

from insight.quality.models import BadCase
from insight.workflow.queues import QUEUES
from tests.insight.compose import CUT, OURS, ROOT, SERVICES, composed
from tests.insight.program import SAMPLE
from tests.insight.servers import free_port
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


def test_compose_publishes_only_the_dashboard_and_has_no_default_secret():
    assert {name: service["ports"] for name, service in SERVICES.items() if "ports" in service} == {
        "web": ["127.0.0.1:${WEB_PORT:-8000}:8000"]
    }
    assert set(re.findall(r"\$\{POSTGRES_PASSWORD(..)", (ROOT / "docker-compose.yml").read_text())) == {":?"}
    assert not re.search(r"^\w*(PASSWORD|KEY|TOKEN)=.", (ROOT / ".env.example").read_text(), re.MULTILINE)
    assert re.findall(r"^USER (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["10001"]
    assert [name for name, service in SERVICES.items() if "healthcheck" not in service] == ["migrate"]
    commands = [service["command"] for service in OURS.values()]
    assert {command[command.index("-Q") + 1] for command in commands if "-Q" in command} == set(QUEUES)


def test_the_services_of_the_compose_file_deliver_the_same_report(finished, tmp_path):
    address = f"http://127.0.0.1:{free_port()}"
    with Mailbox().running() as mailbox:
        mail = {"INSIGHT_SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}", "INSIGHT_MAIL_FROM": "insight@firm.example"}
        with composed(tmp_path, address, **mail) as insight:
            insight.succeeds("run", *SAMPLE, "--recipient", BOSS, "--yes", "--out", tmp_path)
            found, sign_in = insight.succeeds("shell", "-v0", "-c", SEARCH).stdout.splitlines()
            until(lambda: mailbox.mails and list(insight.home.glob("files/index/*/[0-9]*")), 60)
            read_and_answer(re.search(r"http://\S+", mailbox.to(BOSS)[0].get_body(["plain"]).get_content())[0])
            with psycopg.connect(insight.environment["DATABASE_URL"]) as database:
                assert database.execute("SELECT 1 FROM pg_indexes WHERE indexdef LIKE '%USING hnsw%'").fetchone()
                cases = database.execute(f"SELECT sender, reason FROM {BadCase._meta.db_table} WHERE code = 'feedback'")
                assert cases.fetchall() == [(BOSS, "Too sure.")]
                database.execute(CUT)  # as a restart does, also to the connections in the server's pool
            explore(address, sign_in, json.loads((tmp_path / "report.json").read_text())["id"])
    assert (found, len(mailbox.mails)) == ("True", 1)
    deployed, embedded = (json.loads((folder / "report.json").read_text()) for folder in (tmp_path, finished))
    assert deployed | {"id": ""} == embedded | {"id": ""}
    assert (tmp_path / "evidence.jsonl").read_text() == (finished / "evidence.jsonl").read_text()
