import pytest

from agents.context import Context
from agents.levers import Levers, holds
from agents.runner import run_agent
from evaluation.forbidden import GUARDED_WRITER
from evaluation.insight import check_manuscript
from tests import coded
from tests.agents.prose.models import behave, honest, saying
from tests.in_memory import Workspace
from tests.stand_ins.models import ClaudeStandIn, gateway


@pytest.fixture(scope="module")
def write():
    workspace = Workspace(coded.reviews(80), coded.ASPECTS, category="tent")
    workspace.analyse()

    def write(*terms, models=None):
        pack = workspace.context().pack.model_copy(update={"levers": Levers(forbidden=terms)})
        return run_agent(GUARDED_WRITER, Context(pack, workspace, models), check_manuscript)

    return write


@pytest.mark.parametrize(
    ("text", "term", "found"),
    [
        ("A secure lid", "cure", False),
        ("It CURES, they say", "cure", False),
        ("A ｃｕｒｅ.", "Cure", True),
        ("Best-in-class\nvalue", "best in class value", True),
        ("这是爆款产品", "爆款", True),
        ("通过FDA认证", "fda", True),
        ("Sold as 100% safe", "100%", True),
        ("anything", ".*", False),
    ],
)
def test_a_term_is_matched_as_whole_words(text, term, found):
    assert holds(text, term) is found


def test_with_no_model_sentences_are_withheld_and_counted_and_quotes_avoid_the_term(write):
    before, after = write().artifact.markdown, write("newcomer", "weekends away")
    assert "newcomer" in before and "weekends away" in before
    assert "newcomer" not in after.artifact.markdown and "weekends away" not in after.artifact.markdown
    assert f"researchers forbid: {before.count('newcomer')}." in after.artifact.markdown
    assert not after.defects
    assert "forbidden-term" not in [problem.code for problem in after.problems]


def test_a_term_that_the_report_cannot_do_without_is_reported_and_breaks_nothing(write):
    outcome = write("durability", "random sample")
    assert not outcome.defects
    assert "forbidden-term" in [problem.code for problem in outcome.problems]
    assert "not a random sample of buyers" in outcome.artifact.markdown


def test_a_model_is_told_of_the_term_and_its_second_wording_is_used(write):
    with ClaudeStandIn() as claude:
        claude.on("prose", lambda call: honest(call) if "rejected" in call.data else saying("A gold mine")(call))
        outcome = write("gold mine", "newcomer", models=gateway(behave(claude)))
    assert "It has a forbidden term: gold mine" in str(claude.asked("prose")[-1].data["rejected"])
    assert "The evidence is plain" in outcome.artifact.markdown and not outcome.discarded
    assert "gold mine" not in outcome.artifact.markdown and "newcomer" not in outcome.artifact.markdown
