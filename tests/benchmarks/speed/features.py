"""Each function times one feature, in every way that it can be used. They run in this order."""

import time

import httpx

from agents.writer import Manuscript
from insight.reports.exports import EXPORTS
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy
from insight.workflow.execution import run_step
from insight.workflow.services import task_cancel
from tests.benchmarks.speed.inputs import CATEGORY, TRACED
from tests.benchmarks.speed.load import streaming, timing_transactions
from tests.benchmarks.speed.timing import commands_cpu
from tests.insight.program import Program
from tests.insight.studies.forms import Filled
from tests.insight.studies.staged import staged
from tests.insight.waiting import until

FEATURES = {}


def feature(function):
    return FEATURES.setdefault(function.__name__, function)


@feature
def start_up(clock, given):
    clock.command("--help", "", "--help", target=0.5)
    for home, target in (("new home", None), ("warm", 3)):
        used, began = commands_cpu(), time.perf_counter()
        with clock.program.serving() as link:
            httpx.get(link, follow_redirects=True, timeout=60, trust_env=False, verify=False).raise_for_status()
            seconds = time.perf_counter() - began
        clock.row("serve, to its first page", "command", home, seconds, cpu=commands_cpu() - used, target=target)
    clock.command("doctor", "", "doctor")


@feature
def knowledge(clock, given):
    clock.page("knowledge search", "", "/memory/?q=battery+life", "/memory/?q=delighter", "/memory/?q=续航")
    clock.page("lessons", "", "/memory/lessons/")


@feature
def reading(clock, given):
    for size, path in given.files.items():
        clock.command("preview", size, "preview", path)
        clock.command("analyze", size, "analyze", path, "--category", CATEGORY)


@feature
def intake(clock, given):
    """In this process, to see its transactions: SQLite has one writer, and pages wait for it."""
    path, size, lengths = given.long_file, f"{given.options.rows:,} rows", []
    with clock.once("read, clean and store", "step", size, 15, time.process_time), timing_transactions(lengths):
        uploads = [upload_copy(owner=given.owner, content="review", path=path, options={})]
        brief = brief_from(category="kettle", marketplace="US")
        task = study_start(brief=brief, owner=given.owner, uploads=uploads, depth="none")
        run_step(task.steps.get(name="intake").pk)
    assert task.steps.get(name="intake").status == "done"
    task_cancel(task.pk)
    clock.row("its longest transaction", "step", size, max(lengths), target=0.2)


@feature
def whole_study(clock, given):
    """The server remembers vectors, so it gets each file once."""
    (few, small), (many, large) = given.files.items()
    for size, path in given.files.items():
        arguments = (CATEGORY, "--marketplace", "US", "--reviews", path, "--yes", "--out", path.with_suffix(""))
        clock.command("whole study", size, "run", *arguments)
    with clock.once("whole study", "API", many):
        clock.site.finish(clock.site.start(CATEGORY, reviews=large))
    clock.page("new study's form", "", form := "/studies/new/")
    with clock.once("upload to gate 1", "page", few):
        values = Filled(clock.browser.get(form)).values | {"category": CATEGORY, "marketplace": "US"}
        address = clock.browser.post(form, data=values, files={"review": (small.name, small.read_bytes())})
        until(lambda: clock.site.call("GET", address.headers["location"].rstrip("/"))["resting"])
    clock.page("gate 1", few, address.headers["location"])


@feature
def gates(clock, given):
    for size, task in given.studies():
        clock.site.call("POST", f"/studies/{task.pk}/resume", json={})
        for state, name in (("persona_review", "gate 2"), ("final_review", "gate 3"), ("delivered", "delivery")):
            with clock.once(f"on to {name}", "API", size):
                clock.site.finish(task.pk, until_state=state)
            clock.page(name, size, f"/studies/{task.pk}/")
            clock.api(name, size, f"/studies/{task.pk}" + "/gate" * (state != "delivered"))


@feature
def exports(clock, given):
    for size, task in given.finished.items():
        clock.page("report", size, f"/studies/{task.pk}/report/")
        for name in EXPORTS:
            with clock.once(f"export {name}", "API", size):
                clock.site.api.get(f"/studies/{task.pk}/exports/{name}").raise_for_status()


@feature
def evidence(clock, given):
    for size, task in given.finished.items():
        facts = list(task.artifact(Manuscript).report.facts)
        asked = {
            "fields": ["", "page=5", "stars=1", "product=TENT3", "since=2026-06-01", "kind=post", "polarity=negative"],
            "words": ["q=zipper", "q=heavy+miles", 'q="room inside"', "q=nowhere", "q=e"],
            "a figure": [f"fact={fact}" for fact in facts[:: len(facts) // 8]],
        }
        for name, queries in asked.items():
            clock.page(f"evidence, by {name}", size, *(f"/studies/{task.pk}/evidence/?{each}" for each in queries))
        clock.api("evidence", size, *(f"/studies/{task.pk}/evidence?{each[-1]}" for each in asked.values()))
        clock.page("spot check", size, f"/studies/{task.pk}/spot-check/")


@feature
def desk(clock, given):
    for size, task in given.finished.items():
        asking = ("ask", "What do people complain about most?", "--study", task.pk)
        clock.command("ask", size, *asking, program=Program(clock.site.home))
        for name, question in (("first", "Is durability getting worse?"), ("next", "Do hikers mind the weight more?")):
            with clock.once(f"ask, {name}", "API", size):
                clock.site.api.post("/ask", json={"question": question, "study": task.pk}).raise_for_status()
        clock.page("desk", size, "/ask/", f"/studies/{task.pk}/ask/")


@feature
def comparison(clock, given):
    (_, small), (size, large) = given.finished.items()
    clock.page("comparison", size, f"/studies/{large.pk}/compare/?with={small.pk}")


@feature
def lists(clock, given):
    clock.page("studies", given.listed, "/", "/?page=2", "/?page=100")
    clock.page("studies, filtered", given.listed, "/?q=dryer", "/?state=delivered&marketplace=JP", "/?owner=me")
    clock.api("studies", given.listed, "/studies", "/studies?q=dryer")
    clock.page("reports", given.listed, "/reports/", "/reports/?q=tent")
    clock.page("escalated study", given.listed, f"/studies/{staged(given.owner, 'writing', 'failed').pk}/")


@feature
def progress(clock, given):
    pages, size = [f"/studies/{task.pk}/" for task in given.working[:5]], f"{len(given.working)} streams"
    clock.page("working study", "no streams", *pages)
    with streaming(clock.browser, given.working):
        clock.page("working study", size, *pages, target=0.2)
        clock.page("studies", f"{given.listed}, {size}", "/", "/?q=dryer", target=0.2)
        for name, task in given.finished.items():
            clock.page("evidence", f"{name}, {size}", f"/studies/{task.pk}/evidence/?q=zipper", target=0.2)


@feature
def quality(clock, given):
    clock.page("bad cases", "", "/quality/", "/admin/quality/badcase/")
    clock.page("levers", "", "/levers/", "/levers/runs/")
    clock.command("regress", "the shipped cases", "regress", "--no-models")


@feature
def traces(clock, given):
    (task, call), size = given.traced, f"{given.options.calls:,} calls"
    clock.page("trace", size, f"/traces/{task.pk}/", f"/traces/{task.pk}/{call.pk}/calls/?order=slowest")
    clock.page("totals", f"{TRACED} of {size}", "/traces/")


@feature
def backup(clock, given):
    """Of the command's home, with its two studies."""
    clock.command("backup", "two studies", "backup", file := clock.site.home / "backup.zip")
    clock.command("restore", "two studies", "restore", file, program=Program(clock.site.home / "restored"))
