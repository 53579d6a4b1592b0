import pytest

from agents.aspects import as_people_named, revise_aspects
from agents.llm import ModelError
from tests.stand_ins.models import QwenStandIn, gateway
from tests.tools.keywords.writing import LANTERN, reviews
from tools import analysis

RECORDS = reviews([*LANTERN, "The price is too high.", "The hook broke after a week.", "It is easy to use."], 40)
NEW = {"name": "5G signal", "name_zh": "信号", "definition": "How well it keeps a connection.", "replaces": []}


@pytest.fixture(scope="module")
def codebook():
    return analysis.fit(RECORDS, "camping lantern")


def revised(codebook, changes=(), removed=()):
    with QwenStandIn() as qwen:
        qwen.on("aspects", {"changes": changes, "removed": removed})
        return {aspect.name for aspect in revise_aspects(gateway(qwen), codebook, RECORDS, {}).aspects}


def own(codebook):
    return [aspect.name for aspect in codebook.aspects if aspect.scope == "product"]


def test_a_model_renames_one_aspect_and_the_others_stay(codebook):
    old = own(codebook)[0]
    assert revised(codebook, [NEW | {"replaces": [old]}]) == {a.name for a in codebook.aspects} - {old} | {"5G signal"}


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"name": "Loved by 97 buyers"}, "no number"),
        ({"name_zh": "97人喜欢"}, "no number"),
        ({"name_zh": "Signal"}, "in Chinese"),
        ({"name": "<b>Signal</b>"}, "plain words"),
        ({"definition": "See www.example.invalid"}, "plain words"),
        ({"replaces": ["Nothing of the kind"]}, "not among"),
    ],
)
def test_a_change_that_is_not_a_plain_name_is_rejected(codebook, change, fault):
    with pytest.raises(ModelError, match=fault):
        revised(codebook, [NEW | change])


def test_a_model_cannot_empty_the_codebook(codebook):
    for answer in {"removed": own(codebook)}, {"changes": [NEW | {"replaces": own(codebook)}]}:
        with pytest.raises(ModelError, match="too many"):
            revised(codebook, **answer)


def test_a_model_cannot_change_what_people_named(codebook):
    old = own(codebook)[0]
    with pytest.raises(ModelError, match="not among"):
        revised(codebook.model_copy(update={"settled": [old]}), [NEW | {"replaces": [old]}])


def test_people_s_rename_of_a_model_s_name_is_made_once_that_name_is_back(codebook):
    edits = [analysis.Revision(**NEW | {"name": "Reception", "replaces": ["5G signal"]})]
    by_model = analysis.revised(codebook, RECORDS, [analysis.Revision(**NEW | {"replaces": own(codebook)[:1]})])
    assert as_people_named(codebook, RECORDS, edits) is codebook
    assert as_people_named(by_model, RECORDS, edits).aspects[-1].name == "Reception"
