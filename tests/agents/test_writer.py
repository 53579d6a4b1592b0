import random
import re

import pytest

from agents.edits import Edits
from agents.study import PRICE, TOO_GENERAL, Study
from evaluation.insight import check_manuscript
from tests import coded
from tests.in_memory import Workspace
from tools.analysis.library import entries
from tools.records import Product
from tools.report.slots import block_slots
from tools.report.tree import walk
from tools.report.wording import Wording


def written(evidence, **options):
    workspace = Workspace(evidence, coded.ASPECTS, category="tent", **options)
    manuscript = workspace.write()
    assert [p for p in check_manuscript(workspace.context(), manuscript) if p.severity == "defect"] == []
    return manuscript


def text_of(manuscript, block_id):
    report = manuscript.report
    block = next(block for block in report.blocks() if block.id == block_id)
    wording = Wording(report.facts, "en")
    return " | ".join(wording.text(slot) for part in walk(block) for slot in block_slots(part))


def evenly_by_star(each=40):
    reviews = coded.reviews(6000)
    return [record for stars in range(1, 6) for record in [r for r in reviews if r.rating == stars][:each]]


@pytest.fixture(scope="module")
def full():
    return written(coded.reviews() + coded.posts())


def test_the_first_finding_names_the_part_the_failure_and_its_time(full):
    assert "Fix durability: the zipper breaks, typically after 4 months" in text_of(full, "fix-durability")
    assert [finding.id for finding in full.report.findings] == [
        "fix-durability",
        "fix-weight",
        "gap-durability",
        "claim",
    ]


def test_stars_at_stake_hold_the_planted_penalty(full):
    penalty = next(
        f
        for f in full.report.facts.values()
        if f.measure.method == "penalty" and f.measure.arguments == ("Durability",)
    )
    assert penalty.interval[0] < 2 < penalty.interval[1] + 0.05


def test_a_finding_lists_every_record_that_supports_it(full):
    broken = sorted(record.id for record in coded.reviews() if "zipper" in record.text)
    assert full.report.findings[0].evidence_ids == broken


def test_the_golden_insight_is_the_contradiction(full):
    assert "Owners are harsher on durability than social media is" in text_of(full, "summary")


def test_owners_who_are_kinder_than_posts_are_never_called_harsher():
    reviews = [coded.record(n, "easy", "roomy", "zip" if n % 5 == 0 else "tough", rating=5) for n in range(300)]
    posts = [
        coded.record(1000 + n, "hard" if n % 4 else "easy", "zip" if n % 3 == 0 else "tough", kind="post")
        for n in range(300)
    ]
    gaps = {gap.topic: gap for gap in Workspace(reviews + posts, coded.ASPECTS).analyse().conflicts.aspects}
    assert gaps["Durability"].gap > 0.1
    assert gaps["Durability"].verdict == "partly"


def test_a_persona_is_not_held_back_by_what_it_mostly_praises():
    said = [("hiker", "easy")] * 30 + [("hiker", "hard")] * 8 + [("roomy",)] * 60
    workspace = Workspace([coded.record(number, *keys, rating=4) for number, keys in enumerate(said)], coded.ASPECTS)
    hikers = workspace.analyse().personas[0]

    assert Wording({}, "en").text(hikers.name) == "People who use it for hiking and camping, won by ease of use"


def test_personas_come_from_use_and_carry_their_own_complaint(full):
    hikers = full.report.personas[0]
    assert "People who use it for hiking and camping, held back by weight" in text_of(full, hikers.id)
    assert hikers.evidence_ids == sorted(record.id for record in coded.reviews() if "hiking" in record.text)


def test_delivery_is_kept_out_of_the_priorities(full):
    assert "elivery" not in text_of(full, "core.priorities") + text_of(full, "findings")
    assert "delivery" in text_of(full, "core.aspects.apart")


def test_the_order_of_rows_changes_nothing(full):
    evidence = coded.reviews() + coded.posts()
    random.Random(1).shuffle(evidence)
    assert written(evidence) == full


def test_one_report_of_fire_reaches_the_first_screen():
    manuscript = written([*coded.reviews(), coded.record(999, "fire", rating=1, product_id="TENT0")])
    assert "fire, sparks, smoke or melting (1 review)" in text_of(manuscript, "summary")
    assert "caught fire" in manuscript.markdown


def with_low_ratings(key, count):
    return coded.reviews() + [coded.record(900 + n, key, rating=1, product_id=f"TENT{n % 8}") for n in range(count)]


def test_a_hazard_that_costs_stars_is_a_p0_must_have():
    manuscript = written(with_low_ratings("blaze", 8))
    card = next(block for block in manuscript.report.blocks() if block.id == "fix-safety")
    assert [Wording({}, "en").text(badge) for badge in card.badges[:2]] == ["P0", "Must-have"]


@pytest.mark.parametrize(("count", "ranked"), [(20, False), (60, True)])
def test_a_catch_all_is_a_finding_only_where_it_is_a_main_complaint(count, ranked):
    manuscript = written(with_low_ratings("useless", count))
    assert ("fix-performance" in [finding.id for finding in manuscript.report.findings]) == ranked
    assert ("performance are too general to rank" in manuscript.markdown) != ranked


def test_one_fault_under_two_aspects_is_one_finding():
    reviews = coded.reviews()
    for review in reviews:
        faults = [m for m in review.mentions if (m.aspect, m.polarity) == ("Durability", "negative")]
        review.mentions += [fault.model_copy(update={"aspect": "Appearance"}) for fault in faults[: review.rating < 3]]
    found = {finding.id for finding in written(reviews).report.findings}
    assert len(found & {"fix-durability", "fix-appearance"}) == 1


def test_no_priority_has_an_interval_that_holds_zero():
    reviews = [r for r in coded.reviews(1200, 3) if "zipper" not in r.text or r.product_id == "TENT1"]
    workspace = Workspace(reviews, coded.ASPECTS)
    signal = next(chain.signal for chain in workspace.analyse().chains if chain.signal.aspect == "Durability")
    assert Study(workspace.context()).weight("Durability").interval[0] < 0
    assert signal.priority is None


def test_the_aspects_that_the_writer_treats_apart_are_in_the_library():
    assert {PRICE, *TOO_GENERAL} <= {entry.name for entry in entries()}


def test_a_sample_drawn_by_star_gets_no_category_wide_figure():
    report = (manuscript := written(evenly_by_star())).report
    assert not {fact.measure.method for fact in report.facts.values()} & {"stake", "penalty", "reward", "rating"}
    whole = [
        f for f in report.facts.values() if f.measure.method == "share" and f.measure.among.tags == {"kind:review"}
    ]
    assert whole == []
    assert "at one or two stars" in text_of(manuscript, "fix-durability")
    assert "reviews sampled by star" in text_of(manuscript, "summary")


def test_a_known_star_mix_weights_the_sample_back():
    population = coded.reviews(6000)
    mix = tuple(sum(record.rating == stars for record in population) / 6000 for stars in range(1, 6))
    products = [Product(id=f"TENT{number}", star_mix=mix) for number in range(8)]
    facts = written(evenly_by_star(), products=products).report.facts.values()
    share = next(
        f
        for f in facts
        if f.measure.of.tags == {"negative:Durability"} and f.measure.method == "share" and f.base == 200
    )
    assert share.weighted
    assert share.hits / share.base > 0.4
    assert share.value == pytest.approx(0.15, abs=0.04)


def test_a_complaint_about_one_product_is_said_to_rest_on_it():
    reviews = [r for r in coded.reviews(1200) if "zipper" not in r.text or r.product_id == "TENT3"]
    assert "No: it rests on TENT3 alone." in text_of(written(reviews), "fix-durability")


def test_one_author_cannot_make_a_finding():
    reviews = [r.model_copy(update={"author": "same"}) if "zipper" in r.text else r for r in coded.reviews()]
    assert "fix-durability" not in [finding.id for finding in written(reviews).report.findings]


def test_edits_drop_hide_and_rename(full):
    hikers = full.report.personas[0].id
    edits = Edits(
        hidden_aspects=["Size"], dropped_findings=["fix-durability"], persona_names={hikers: "Thru-hikers {x}"}
    )
    manuscript = written(coded.reviews() + coded.posts(), edits=edits)
    assert manuscript.report.findings[0].id == "fix-weight"
    assert not any("Size" in tag for fact in manuscript.report.facts.values() for tag in fact.measure.of.tags)
    card = next(block for block in manuscript.report.blocks() if block.id == hikers)
    assert (card.origin, card.title.en) == ("HUMAN", "Thru-hikers {x}")


def test_posts_alone_give_a_report_that_says_so():
    manuscript = written(coded.posts())
    assert re.search(r"Not now\..*no reviews", text_of(manuscript, "summary"))


@pytest.mark.parametrize("seed", range(12))
def test_any_thin_or_patchy_study_passes_its_audit(seed):
    draw = random.Random(seed)
    lost = dict.fromkeys(draw.sample(["rating", "date", "product_id", "thread_id", "platform"], draw.randrange(4)))
    evidence = coded.reviews(draw.choice([1, 4, 20, 70]), draw.choice([1, 3]), seed) + coded.posts(
        draw.choice([0, 2, 40]), seed
    )
    manuscript = written([record.model_copy(update=lost) for record in evidence])
    assert "Limits:" in text_of(manuscript, "summary")
