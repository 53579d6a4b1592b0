import pytest

from agents.collection import CodedReviews
from agents.writer import Manuscript
from evaluation.steps import STEPS
from insight.labels.mentions import mention_correct
from insight.labels.models import place_of
from insight.levers.replaying import before_and_after, step_of
from insight.quality.models import BadCase
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy
from insight.studies.workspace import study_of
from tests.insight.labels.tents import decide, saying, stored
from tests.insight.studies.staged import staged
from tests.insight.waiting import at_rest
from tools.errors import InsightError


def teach(user):
    """In an earlier study of kettles, a passage is corrected, and then its aspect is renamed."""
    earlier = stored(user, "electric kettle")
    review, mention = saying(earlier, "too heavy")
    mention_correct(earlier, user, review, place=place_of(mention), old="negative:Weight", new="positive:Weight")
    decide(earlier, user, ["Weight"], "Heft")


def assert_taught(task):
    codebook, markdown = task.artifact(CodedReviews).codebook, task.artifact(Manuscript).markdown
    [(opinion,)] = [correction.opinions for correction in codebook.corrections]
    assert (opinion.aspect, opinion.polarity) == ("Heft", "positive")
    assert "(corrected passages: 1; labelled reviews: 0)" in markdown
    assert "“Weight” is called “Heft”" in markdown and "left out here" not in markdown
    assert study_of(task).has_heir("Weight") and "Weight" not in study_of(task).aspects


def test_a_second_study_takes_up_corrections_and_each_step_replays_to_what_it_gave(worker, researcher, few_reviews):
    teach(researcher)
    uploads = [upload_copy(owner=researcher, content="review", path=few_reviews, options={})]
    brief, gates = brief_from(category="electric kettle", marketplace="US"), ["keyword_gate", "persona_gate"]
    task = at_rest(study_start(brief=brief, owner=researcher, uploads=uploads, automatic_gates=gates))
    assert_taught(task)
    steps = {str(step): step for step in task.steps.filter(pack__isnull=False)}
    assert steps.keys() - {"scope"} == STEPS.keys()
    for name in STEPS:
        result = before_and_after(BadCase(task=task, step_row=steps[name], source="failure"), None, None)
        assert (name, result["changes"], result["problems"][0]) == (name, [], result["problems"][1])


@pytest.mark.parametrize(("step", "message"), [("review_collection", "buys no data"), ("editing", "no agent's pack")])
def test_a_step_that_cannot_be_replayed_says_why(researcher, client, step, message):
    task = staged(researcher, step, services=["Apify"], step={"pack": {"agent": "S4"}})
    case = BadCase.objects.create(task=task, step_row=task.steps.get(name=step), source="failure")
    with pytest.raises(InsightError, match=message):
        step_of(case)
    assert client.post(f"/levers/replay/{case.pk}/").status_code == 200
    assert not case.replays.exists()
