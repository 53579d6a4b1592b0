"""One real study, full of text that would like to be code: through every page, message and file, and then deleted."""

import csv
import email
import email.policy
import io
import re
import zipfile
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import resolve
from django.utils import timezone
from markdown_it import MarkdownIt

from agents.writer import Manuscript
from insight.accounts.links import sign_in_path
from insight.accounts.models import local_owner
from insight.labels.packs import category_of
from insight.levers import jobs
from insight.levers.changes import eval_case_add
from insight.levers.models import Run
from insight.memory.lessons import lesson_add
from insight.quality.digest import send_digest
from insight.quality.feedback import feedback_add
from insight.quality.models import FaultGroup
from insight.quality.overview import WEEK
from insight.quality.sorting import sort_cases
from insight.quality.triage import tickets_open
from insight.reports.archive import archived_file
from insight.reports.delivery.links import report_share
from insight.reports.delivery.outbox import send_due
from insight.reports.page import render_html
from insight.security.deleting.services import erase_due
from insight.studies import gates, reporting
from insight.studies.evidence import evidence_by_id
from insight.studies.models import brief_of
from insight.tracing.alerts import alert_raise
from insight.tracing.models import Trouble
from insight.workflow.models import Task
from tests.insight.accounts.test_walk import look
from tests.insight.memory.known import remember
from tests.insight.program import REVIEWS
from tests.insight.reports.conftest import bot, configure  # noqa: F401
from tests.insight.security.traces import places_with
from tests.insight.waiting import at_rest
from tools.language import Label
from tools.report.tree import Chart, walk

WORD = "quokka"
LINE = f"""=1+1 {WORD}"'><script>{WORD}()</script><{WORD}> {{{{7|add:1330}}}} {{0}} %s [x](//{WORD})"""
LINES = f"{LINE}\r\nBcc: {WORD}\n# {{% debug %}} &lt;a href=//{WORD}&gt;x&lt;/a&gt;"
LABEL = f"<a href='//{WORD}'>x</a>"
MUST_SHOW = """task tasks report evidence reports delete approvals quality:summary levers:levers levers:run
    levers:replay memory:search memory:lessons labels:corrections tracing:trace tracing:span tracing:totals
    admin:quality_badcase_change admin:quality_ticket_change"""


class Page(HTMLParser):
    """Fails on any of the text that became markup, or was evaluated."""

    def __init__(self, html):
        super().__init__()
        self.links = []
        assert f"<script>{WORD}" not in html
        assert f"<{WORD}> 1337" not in html.replace("&lt;", "<").replace("&gt;", ">")
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        assert WORD not in tag
        for name, value in attributes:
            assert WORD not in name
            if name in ("href", "src", "hx-get"):
                assert not value.startswith(f"//{WORD}")
                self.links.append(value)


def crawl(client, *addresses):
    """Two pages of each route. Returns the routes that showed the text."""
    waiting, seen, showing = list(addresses), {}, set()
    while waiting:
        address = waiting.pop(0)
        name = resolve(address.partition("?")[0]).view_name
        visited = seen.setdefault(name, set())
        if address in visited or len(visited) > (name != "report") or re.search("export|auth|accounts|celery", name):
            continue
        visited.add(address)
        answer = client.get(address)
        assert answer.status_code < 500
        if "html" in answer["Content-Type"] and answer.status_code == 200:
            assert "default-src 'none'" in answer["Content-Security-Policy"] + answer.text[:400].replace("&#x27;", "'")
            links = (urldefrag(urljoin(address, link)).url for link in Page(answer.text).links)
            waiting += [link for link in links if re.match("/(?!static/)", link)]
            showing |= {name} if WORD in answer.text else set()
    return showing


def reviews():
    rows = list(csv.DictReader(REVIEWS.read_text().splitlines()))[:40]
    writer = csv.DictWriter(text := io.StringIO(), [*rows[0], LINE])
    writer.writeheader()
    writer.writerows(row | {"title": LINE, "product_title": LINE, "text": f"{row['text']} {LINES}"} for row in rows)
    return SimpleUploadedFile(f"=1+1 <{WORD}> {{{{7}}}} [x](y).csv", text.getvalue().encode())


def decide(task, client, **decision):
    Page(text := client.get(f"/studies/{task.pk}/").text)
    assert WORD in text
    shown = gates.proposal(task)
    gates.decide(task, step_id=shown["step_id"], user=task.owner, **{"approved": True} | decision)
    at_rest(task)
    send_due()


def delivered(client):
    fields = {"category": f"{LINE} kettle", "marketplace": "US", "language": "en"}
    preview = client.post("/studies/new/", {"review": reviews()}, headers={"HX-Request": "true"}).text
    Page(preview)
    client.post("/studies/new/", fields | {"upload": re.search(r'name="upload" value="(\w+)"', preview)[1]})
    task = at_rest(Task.objects.get())
    decide(task, client, approved=False, reason=LINES)
    while task.waiting:
        decide(task, client)
    assert task.state == "delivered"
    return task


def entangle(task, owner, monkeypatch):
    """What a study leaves in the quality loop, in memory and in the outbox."""
    task.score = 4
    task.save()
    remember(task, LINES)
    lesson_add(task, topic="final_gate", occasion="test", mistake=LINES, correction=LINES)
    task.corrections.create(user=owner, category=category_of(brief_of(task)), kind="review", title=LINE, text=LINES)
    feedback_add(task, text=LINES, channel="web", sender=LINE)
    sort_cases()
    rejection = task.bad_cases.get(source="rejection")
    tickets_open([rejection.group_id], user=owner)
    LogEntry.objects.log_actions(owner.pk, FaultGroup.objects.filter(pk=rejection.group_id), CHANGE)
    eval_case_add(rejection, user=owner, name=LINE, says=LINE)
    monkeypatch.setattr("insight.levers.regressing.starting_set", lambda: type("Empty", (), {"cases": {}}))
    jobs.run_here(Run(baseline=0, candidate=0), lambda pair: None)
    task.bad_cases.update(created=timezone.now() - WEEK)
    send_digest()
    alert_raise(Trouble.COST, task.pk, task, yuan=1, limit=0)
    report_share(task, "wei@firm.example", user=owner)
    report_share(task, "guest@other.example", user=type(owner).objects.create(username="pm"))
    send_due()
    return rejection


def check_messages(folder, cards):
    letters = [email.message_from_bytes(path.read_bytes(), policy=email.policy.default) for path in folder.iterdir()]
    assert sum(WORD in letter["Subject"] for letter in letters) >= 3
    for letter in letters:
        assert "Bcc" not in letter
        Page(letter.get_body(["html"]).get_content())
    assert WORD in str(cards)
    assert "lark_md" not in str(cards)


def check_exports(task):
    Page(archived_file(task, "report.html").decode())
    shown = MarkdownIt().enable("table").render(archived_file(task, "report.md").decode())
    assert f"[x](//{WORD})" in shown
    Page(shown)
    with zipfile.ZipFile(io.BytesIO(archived_file(task, "report.xlsx"))) as book:
        sheets = b"".join(book.read(name) for name in book.namelist() if name.startswith("xl/"))
    assert f"=1+1 {WORD}".encode() in sheets
    assert not re.search(rb"<f[ >]|<hyperlink", sheets)


def relabel_a_chart(task):
    """The gates refuse markup in an aspect's name, so it is put there behind their backs."""
    report = task.artifact(Manuscript).report
    chart = next(block for chapter in report.chapters for block in walk(chapter) if isinstance(block, Chart))
    chart.categories[0] = chart.traces[0].name = Label.verbatim(LABEL)
    task.artifact(reporting.Page).path.write_text(render_html(report, evidence_by_id(task), "en"))


def check_in_a_browser(page, address, task, rejection):
    relabel_a_chart(task)
    page.goto(address + sign_in_path(task.owner))
    page.goto(f"{address}/studies/{task.pk}/report/")
    label = page.locator("figure", has_text=LABEL).first
    label.scroll_into_view_if_needed()
    label.locator(".js-plotly-plot").evaluate("plot => Plotly.Fx.hover(plot, [{curveNumber: 0, pointNumber: 0}])")
    assert LABEL in label.locator(".hovertext").first.text_content()
    assert page.locator("svg a").count() == 0
    for path in ("admin/", "admin/quality/badcase/", f"admin/quality/badcase/{rejection.pk}/change/", "quality/"):
        page.goto(f"{address}/{path}")
    page.goto(f"{address}/api/docs")
    page.get_by_text("Delete Study").click()
    page.get_by_text("No quota is handed back").wait_for()
    assert not page.faults
    page.goto(f"{address}/studies/{task.pk}/delete/")
    look(page, "delete")
    with page.expect_console_message(lambda message: "policy violation" in message.text):
        page.evaluate("document.head.append(Object.assign(document.createElement('script'), {text: '1'}))")
    assert page.faults
    page.close()
    page.faults.clear()


@pytest.mark.usefixtures("worker")
def test_text_stays_text_and_goes_with_its_study(client, settings, bot, live_server, new_page, monkeypatch):  # noqa: F811
    settings.EMAIL_BACKEND = settings.FOLDER_BACKEND
    (owner := local_owner()).email = "owner@firm.example"
    owner.save()
    client.force_login(owner)
    task = delivered(client)
    rejection = entangle(task, owner, monkeypatch)

    study, span = f"/studies/{task.pk}/", task.spans.filter(kind="agent").first()
    starts = [study, f"{study}evidence/", f"{study}spot-check/", f"/traces/{task.pk}/{span.pk}/", "/memory/?q=kettle"]
    starts += ["/levers/runs/", "/reports/approvals/", "/admin/", f"/levers/replay/{rejection.pk}/"]
    assert not set(MUST_SHOW.split()) - crawl(client, *starts)
    check_messages(settings.HOME / "mail", bot.cards)
    check_exports(task)
    check_in_a_browser(new_page(), live_server.url, task, rejection)

    assert {"evidence", "working_memory", "levers_run", "reports_message", "django_admin_log"} < places_with(WORD)
    client.post(f"{study}delete/", {"confirmed": "on"})
    erase_due()
    assert not places_with(WORD)
    assert not list(settings.HOME.rglob(task.pk))
    assert not crawl(client, "/quality/", "/levers/", "/levers/runs/", "/traces/")
