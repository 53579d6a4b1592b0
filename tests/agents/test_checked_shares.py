"""A spot check in the report, on tents whose engine misses every second broken zipper."""

import random

import pytest

from agents.edits import AspectChange
from agents.labels import Carried, Labels
from agents.study import Study, complaint
from agents.writer.chapters import compose
from agents.writer.draft import Draft
from evaluation.audit import audit
from insight.reports.data import aspect_counts
from tests import coded, in_memory
from tools.facts.basis import CHECKED, POSTS
from tools.language import Label
from tools.report.facts import tagged
from tools.report.spot_labels import SpotLabels
from tools.report.wording import Wording

BROKEN = complaint("Durability")
TRUTH = {review.id: review for review in coded.reviews(600)}


class Workspace(in_memory.Workspace):
    def __init__(self, **labels):
        reviews = coded.reviews(600)
        for review in reviews[::2]:
            review.mentions = [m for m in review.mentions if (m.aspect, m.polarity) != ("Durability", "negative")]
        super().__init__(reviews + coded.posts(60), coded.ASPECTS)
        self.labels = Labels(**labels)

    def context(self, *arguments):
        context = super().context(*arguments)
        context.pack.labels = self.labels
        return context


def tags(key):
    return [f"{mention.polarity}:{mention.aspect}" for mention in TRUTH[key].mentions]


def labelled(count, seed=0, among=TRUTH, **rest):
    return SpotLabels(opinions={key: tags(key) for key in random.Random(seed).sample(sorted(among), count)}, **rest)


def true_share(ids=TRUTH):
    return sum("negative:Durability" in tags(key) for key in ids) / len(ids)


@pytest.fixture(scope="module")
def study():
    return Study(Workspace().context())


def test_the_report_corrects_its_shares_and_the_audit_agrees():
    workspace = Workspace(spot_check=labelled(200))
    manuscript = workspace.write()
    report, checked = manuscript.report, Study(workspace.context())
    fact = report.facts[checked.fact("share", BROKEN).id]
    counted = next(each["negative"] for each in aspect_counts(workspace.records) if each["name"] == "Durability")

    assert fact.hits == counted and fact.hits / fact.base < fact.interval[0] < true_share() < fact.interval[1]
    assert (
        f"{fact.value:.0%} (corrected from {counted / 600:.0%}, {counted} of 600 reviews · 95% interval"
        in manuscript.markdown
    )
    assert "Precision: 100% (95% interval" in manuscript.markdown
    assert "in a spot check of 200 reviews" in manuscript.markdown
    assert report.spot_check == workspace.labels.spot_check
    assert audit(workspace.context(), report) == []
    workspace.labels = Labels(spot_check=labelled(200, seed=1))
    assert "wrong-number" in {problem.code for problem in audit(workspace.context(), report)}


@pytest.fixture(scope="module")
def analysed():
    workspace = Workspace()
    workspace.analyse()
    return workspace


def drafted(workspace, labels):
    """A spot check comes after the cross-analysis."""
    workspace.labels = Labels(spot_check=labels)
    return Draft(workspace.context())


def with_weight_rejected(workspace, rejected, of):
    heavy = [key for key in sorted(TRUTH) if "negative:Weight" in tags(key)]
    labels = labelled(60, among=TRUTH.keys() - heavy)
    labels.opinions |= {key: tags(key) for key in heavy[:of]}
    for key in heavy[:rejected]:
        labels.opinions[key].remove("negative:Weight")
    return drafted(workspace, labels)


def test_a_complaint_that_the_check_refutes_is_no_finding(analysed):
    assert "fix-weight" in [finding.id for finding in compose(drafted(analysed, None)).findings]
    draft = with_weight_rejected(analysed, 6, of=6)
    report = compose(draft)
    last = draft.complaints[-1]
    summary = next(block for block in report.blocks() if block.id == "summary.answers")

    assert "fix-weight" not in [finding.id for finding in report.findings]
    assert (last.signal.aspect, last.signal.priority, draft.grade(last)) == ("Weight", None, "low")
    assert "rejected most complaints about weight" in Wording(report.facts, "en").text(summary.entries[-1].value)
    assert not any("Weight" in persona.segment.concerns for persona in draft.personas)


@pytest.mark.parametrize(("rejected", "grade"), [(0, "high"), (3, "medium"), (4, "low")])
def test_confidence_falls_with_the_opinions_confirmed(analysed, rejected, grade):
    draft = with_weight_rejected(analysed, rejected, of=6)

    assert draft.grade(draft.chains["Weight"]) == grade and not draft.refuted


def test_a_complaint_that_the_engine_half_misses_ranks_by_its_corrected_share(analysed):
    plain = drafted(analysed, None)
    checked = drafted(analysed, labelled(600))
    missed = true_share() / plain.fact("share", BROKEN).value
    before, after = (draft.chains["Durability"].signal.weight for draft in (plain, checked))

    assert after == pytest.approx(before * missed, rel=1e-3)
    assert checked.chains["Weight"].signal.weight == plain.chains["Weight"].signal.weight


def test_labels_on_every_review_give_the_true_share_and_recall(study):
    study.measure_with(labelled(600))
    recall, precision = (study.fact(method, BROKEN, CHECKED) for method in ("recall", "precision"))

    assert study.fact("share", BROKEN).value == pytest.approx(true_share(), abs=1e-6)
    assert (recall.hits, recall.base) == (study.corpus.count(BROKEN & study.core), round(600 * true_share()))
    assert (precision.value, precision.base) == (1, recall.hits)


def test_products_move_with_the_whole_and_posts_and_facets_stay(study):
    study.measure_with(labelled(600))
    products = [tagged(f"product:TENT{number}") for number in range(8)]
    shares = [study.fact("product_share", BROKEN, study.core & each, against=study.core) for each in products]

    assert sum(share.value for share in shares) / 8 == pytest.approx(true_share(), abs=0.01)
    assert not study.fact("share", BROKEN, POSTS).corrected
    assert not study.fact("share", tagged("purpose:hiking")).corrected


def test_reviews_that_taught_the_engine_count_as_coded(study):
    taught = [review.id for review in coded.reviews(600)[1::2]]  # the engine is right on these
    study.measure_with(labelled(300, among=TRUTH.keys() - taught, taught=taught))

    assert study.fact("share", BROKEN).value == pytest.approx(true_share(), abs=1e-6)


def test_a_sample_drawn_by_star_is_corrected_within_its_bands():
    workspace = Workspace(spot_check=labelled(600))
    workspace.artifacts["Scope"].sources[0].by_star = True
    study = Study(workspace.context())
    low = [key for key, review in TRUTH.items() if review.rating <= 2]

    assert study.fact("share", BROKEN, study.band("negative")).value == pytest.approx(true_share(low), abs=1e-6)
    report = workspace.write().report
    assert audit(workspace.context(), report) == []


def test_a_complaint_that_the_sample_lacks_is_rare_and_not_absent(study):
    study.measure_with(SpotLabels(opinions={key: [] for key in labelled(100).opinions}))
    fact = study.fact("share", BROKEN)

    assert fact.interval[0] == 0 < fact.value < min(fact.interval[1], fact.hits / fact.base)


def test_with_many_skipped_the_engine_is_measured_and_no_share_is_corrected():
    labels = labelled(100)
    labels.skipped = sorted(TRUTH.keys() - labels.opinions.keys())[:26]
    manuscript = Workspace(spot_check=labels).write()

    assert not any(fact.corrected for fact in manuscript.report.facts.values())
    assert "next drawn: 26 reviews" in manuscript.markdown and "Recall: it found" in manuscript.markdown


def test_the_data_scope_names_what_was_carried_over_and_applies_here():
    gone = coded.ASPECTS[0].model_copy(update={"name": "Pegs"})
    renames = [AspectChange(old=["Performance"], new=[coded.ASPECTS[3]]), AspectChange(old=["Stakes"], new=[gone])]
    named = [*map(Label.verbatim, ["size", "Guy lines", "Porch"])]
    workspace = Workspace(carried=Carried(passages=3, reviews=1200, renames=renames, aspects=named))
    markdown = workspace.write().markdown

    assert "(corrected passages: 3; labelled reviews: 1,200)" in markdown
    assert "decided earlier, “Performance” is called “Size”." in markdown and "Pegs" not in markdown
    assert "left out here, since a study holds at most 30: 2." in markdown
    assert "Size" in Study(workspace.context()).too_general
