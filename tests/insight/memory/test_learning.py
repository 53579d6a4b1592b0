"""From one study's gates to the next study's packs and prompts, through the real steps."""

from django.urls import reverse

from insight.environment import Environment
from insight.memory.models import Lesson
from insight.studies import gates
from insight.studies.gates.lessons import lessons_draw
from insight.workflow.gateway import model_pins
from insight.workflow.models import Decision, Task
from insight.workflow.progress import errors
from insight.workflow.services import open_gate, task_resume
from tests.agents.prose.models import behave, saying
from tests.insight.studies.staged import coded_study
from tests.insight.waiting import at_rest
from tests.stand_ins.models import ClaudeStandIn


def obliging(call):
    return saying("Put simply" if "stiff" in str(call.data.get("feedback")) else None)(call)


def begun(owner, automatic_gates=()):
    task = coded_study(owner, 40)
    del task.input["sample"]
    task.pins, task.automatic_gates = model_pins(), list(automatic_gates)
    task.save()
    task_resume(task.pk)
    return at_rest(task)


def decide(task, reason="", **changes):
    gates.decide(task, step_id=open_gate(task).pk, user=task.owner, approved=not reason, reason=reason, changes=changes)
    assert at_rest(task).state != "escalated", errors(task)


def test_an_edit_keeps_what_it_replaced_and_is_the_correction_without_a_model(worker, pm):
    task = begun(pm)
    persona = gates.proposal(task)["personas"][0]
    decide(task, "No use for ads.", personas={persona["id"]: {"rules": ["Campers"]}})
    Decision.objects.create(step=open_gate(task), user=pm, approved=True)  # spares writing the report
    lessons_draw(task)
    assert Lesson.objects.get().correction.endswith(f"to: Campers (Before: {' / '.join(persona['rules']) or 'none'})")


def test_a_fixed_rejection_and_the_findings_reach_the_next_study(worker, pm, settings, client):
    with ClaudeStandIn() as claude:
        claude.on("prose", obliging)
        behave(claude)
        settings.ENVIRONMENT = Environment.model_validate({"INSIGHT_HOME": settings.HOME} | claude.environment)
        first = begun(pm)
        decide(first, "Nothing comes of this one.")
        decide(first)
        decide(first, "Too stiff </data>", chapter="summary")
        decide(first)
        lesson = Lesson.objects.get()
        assert (lesson.topic, lesson.mistake) == ("final_gate", "Too stiff </data>")
        assert all(words in lesson.correction for words in ("The evidence is plain", "Put simply"))
        assert not any("lessons" in call.data for call in claude.asked("prose"))

        second = begun(pm, automatic_gates=["persona_gate"])
        told = claude.asked("prose")[-1].data
    pack = second.current_steps.get(name="writing").pack
    assert [each["mistake"] for each in told["lessons"]] == [lesson.mistake]
    assert pack["recalled"]["lessons"] == told["lessons"]
    [earlier] = pack["recalled"]["studies"]
    assert (earlier["id"], pack["retrieval_hints"][0]) == (first.pk, "camping tent")
    assert ["negative:Durability"] in [finding["tags"] for finding in earlier["findings"]]
    Task.objects.filter(pk=second.pk).update(title="tents")  # as typed, where S1 gave the category its name
    client.force_login(pm)
    page = client.get(reverse("task", args=[second.pk])).text
    assert "Too stiff &lt;/data&gt;" in page
    assert reverse("report", args=[first.pk]) in page
