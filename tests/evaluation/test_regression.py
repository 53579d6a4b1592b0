import numpy as np
import pytest

from agents.brief import Thresholds
from agents.levers import Levers, Rewrite
from evaluation.regression.comparison import paired_difference
from evaluation.regression.starting import run_case, starting_set
from tests.stand_ins.models import ClaudeStandIn, garbage, gateway
from tools.report.wording import Wording

CASES = starting_set().cases


@pytest.mark.parametrize("key", CASES)
def test_the_shipped_cases_pass(key):
    result = run_case(CASES[key], Thresholds(), Levers(), None)
    assert (result.status, result.reasons) == ("passed", [])


@pytest.mark.parametrize(
    ("key", "levers", "reason"),
    [
        ("thin", Levers(thresholds={"reviews": 10}), "No check reports few-reviews."),
        ("personas", Levers(thresholds={"personas": 9}), "Too few personas"),
        ("safety", Levers(forbidden=["injury"]), "It does not say “injury”."),
    ],
)
def test_a_harmful_lever_fails_a_case(key, levers, reason):
    result = run_case(CASES[key], Thresholds(), levers, None)
    assert result.status == "failed"
    assert reason in " ".join(map(Wording({}, "en").text, result.reasons))


def test_a_worse_prompt_fails_a_case_and_an_outage_judges_none():
    def answer(call):
        good = {"category": "garden hose", "category_zh": "花园水管", "keywords": ["hose pipe"], "narrower": []}
        return garbage(call) if "amazon_keywords v" in call.system and "Ramble on." in call.system else good

    def status(levers):
        return run_case(CASES["keywords"], Thresholds(), levers, gateway(claude)).status

    with ClaudeStandIn() as claude:
        claude.on("amazon_keywords", answer)
        assert status(Levers()) == "passed"
        assert status(Levers(prompts={"amazon_keywords": Rewrite(change=7, text="Ramble on.")})) == "failed"
        claude.fail("", 401)
        assert status(Levers()) == "broken"


@pytest.mark.parametrize(("pairs", "up", "down"), [(12, 0.05, 0.05), (12, 0, 0.25), (40, 0.2, 0.05), (200, 0.1, 0.1)])
def test_the_interval_holds_the_true_change(pairs, up, down):
    draws = np.random.default_rng(0).multinomial(pairs, [up, down, 1 - up - down], 2000)
    intervals = np.array([paired_difference(better, worse, pairs)[1:] for better, worse, _ in draws])
    assert np.mean((intervals[:, 0] <= up - down) & (up - down <= intervals[:, 1])) > 0.93


def test_the_interval_has_its_worked_value():
    assert paired_difference(9, 1, 48) == pytest.approx((8 / 48, 0.16 - 0.12834, 0.16 + 0.12834), abs=1e-4)
