"""Studies put straight into the knowledge base, through its own rules."""

from agents.artifacts import Scope
from insight.memory.studies import study_remember
from insight.studies.models import brief_of
from insight.workflow.models import Decision, Status
from tests import coded
from tests.insight.studies.staged import staged
from tools.language import Label
from tools.report.facts import tagged
from tools.report.tree import Claim, Report


def signed_off(owner, title="electric kettle", score=4.0, category_zh=None, **fields):
    task = staged(owner, "archive", Status.DONE, title=title, score=score, **fields)
    Decision.objects.create(step=task.steps.get(name="final_gate"), user=owner, approved=True)
    task.state, task.input["brief"]["category_zh"] = "delivered", category_zh
    task.save()
    return task


def remember(task, *findings, keywords=()):
    """Its findings have English wording alone."""
    claims = [
        Claim(id=f"fix-{at}", text=Label.verbatim(text), evidence_ids=[], support=tagged("negative:Durability"))
        for at, text in enumerate(findings or ["Fix the lid"])
    ]
    name = Label.verbatim(task.title)
    parts = {"chapters": [], "facts": {}, "findings": claims, "personas": [], "limitations": []}
    report = Report(title=name, subtitle=name, currency="USD", **parts)
    scope = Scope.model_construct(aspects=coded.ASPECTS, keywords=list(keywords))
    study_remember(task, brief_of(task), report, scope, hidden=["Safety"])
    return task
