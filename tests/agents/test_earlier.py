import pytest

from agents.recalled import EarlierStudy, Note
from agents.writer.chapters import compose
from agents.writer.draft import Draft
from evaluation.audit import audit
from tests import coded
from tests.in_memory import Workspace
from tools.language import Label
from tools.report.wording import Wording


def note(text, *tags, **rest):
    return Note(text=Label.verbatim(text), tags=tags, **rest)


EARLIER = EarlierStudy(
    id="a",
    category=Label.verbatim("family tent"),
    marketplace="DE",
    date="2025-03-01",
    findings=[
        note("Fix the zips, after 2 months", "negative:Durability"),
        note("Fix the size", "negative:Size"),
        note("Fix the smell", "negative:Smell"),
    ],
    personas=[note("Walkers", "purpose:hiking"), note("Commuters", "purpose:commuting")],
    aspects=[Label.verbatim("Durability"), Label.verbatim("Smell")],
)


@pytest.fixture(scope="module")
def context():
    workspace = Workspace(coded.reviews(90), coded.ASPECTS, category="tent")
    workspace.analyse()
    return workspace.context()


def test_earlier_conclusions_are_dated_and_set_beside_this_studys_own_counts(context):
    report = compose(Draft(context), [EARLIER])
    text = Wording(report.facts, "en", report.currency).text
    table = next(block for block in report.blocks() if block.id == "outer.earlier.1")
    now = {text(then.text): text(cell.text) for then, cell in table.rows}
    broken = sum("zipper broke" in review.text for review in coded.reviews(90))
    assert text(table.title) == "The study of family tent on DE, dated 2025-03-01"
    assert now["Fix the zips, after 2 months"].startswith("A key finding again.")
    assert f"{broken} of 90" in now["Fix the zips, after 2 months"]
    assert now["Fix the size"] == now["Persona: Commuters"] == "Too few texts raise it."
    assert now["Fix the smell"].startswith("Not measured")
    assert now["Persona: Walkers"].startswith("Found again")
    assert text(table.note).endswith(": Smell.")
    assert audit(context, report) == []


def test_the_share_that_a_study_leaves_stands_beside_the_next_ones(context):
    first = compose(Draft(context))
    claim = next(claim for claim in first.findings if claim.id == "fix-durability")
    then = Label.verbatim(Wording(first.facts, "en").text(claim.extent))
    earlier = EARLIER.model_copy(update={"findings": [note("Fix zips", "negative:Durability", extent=then)]})
    report = compose(Draft(context), [earlier])
    table = next(block for block in report.blocks() if block.id == "outer.earlier.1")
    broken = sum("zipper broke" in review.text for review in coded.reviews(90))
    share = f"{broken / 90:.0%} ({broken} of 90 reviews) complain of durability."

    cells = [Wording(report.facts, "en").text(cell.text) for cell in table.rows[0]]
    assert cells == [f"Fix zips. {share}", f"A key finding again. {share}"]


def test_they_change_nothing_else_and_one_that_may_not_be_passed_on_is_left_out(context):
    plain, informed = compose(Draft(context)), compose(Draft(context), [EARLIER])
    assert [c.id for c, other in zip(plain.chapters, informed.chapters, strict=True) if c != other] == ["circles"]
    assert compose(Draft(context), [EARLIER.model_copy(update={"citable": False})]) == plain
