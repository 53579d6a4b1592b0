import numpy as np
import pytest
from scipy.optimize import check_grad

from tests.tools.analysis.test_coding import COMPLAINTS, PRAISE, corpus, found, review
from tools.analysis import Codebook, Correction, Guidance, Lesson, Opinion, Revision, apply, fit, guided, learn, losses
from tools.analysis import guidance as guiding
from tools.consumer_insight import Request, consumer_insight

RECORDS = corpus()


@pytest.fixture(scope="module")
def codebook():
    return fit(RECORDS, "wireless earbuds")


def said(text, *pairs, **fields):
    return Correction(text=text, opinions=[Opinion(aspect=x, polarity=y) for x, y in pairs], **fields)


def after(codebook, *corrections, revisions=()):
    return guided(codebook, RECORDS, Guidance(corrections=corrections, revisions=revisions))


def names(codebook):
    return {aspect.name for aspect in codebook.aspects}


def renaming(name, *old):
    return Revision(name=name, name_zh="名", definition="As people call it.", replaces=old)


def test_guidance_that_does_not_apply_changes_nothing(codebook):
    assert after(codebook) is codebook
    assert after(codebook, revisions=[renaming("Spout", "Pouring")]) is codebook


def test_renames_and_merges_carry_over_as_far_as_this_study_has_their_aspects(codebook):
    revisions = [renaming("Audio", "Sound quality"), renaming("Listening", "Audio", "Noise cancelling", "Pouring")]
    coding = consumer_insight.run(Request(category="earbuds"), records=RECORDS, guidance=Guidance(revisions=revisions))
    assert not names(coding.codebook) & {"Audio", "Sound quality", "Noise cancelling"}
    assert found(coding.codebook, "Music sounds muddy") == [("Listening", "negative")]


def test_a_corrected_clause_is_coded_as_last_said_whatever_a_model_teaches(codebook):
    both = [("Durability", "negative"), ("Price and value", "positive")]
    corrections = said("A fair price"), said("A fair price", *both), said("I love these earbuds")
    taught = learn(after(codebook, *corrections), RECORDS, [Lesson(text="A fair price", aspect=None, tone="neutral")])
    taught = Codebook.model_validate_json(taught.model_dump_json())
    text = "A fair price, but I love these earbuds. I love these earbuds"
    assert found(taught, "A fair price") == both
    assert found(taught, "I love these earbuds") == []
    assert [mention.within(review(text)) for mention in apply(taught, [review(text)])[0]][:2] == ["A fair price"] * 2


def test_a_labelled_review_keeps_its_labels_on_the_likeliest_clauses(codebook):
    record = review("The parcel came quickly. Music sounds muddy. Far too expensive.", title="Hmm")
    labels = ("Sound quality", "negative"), ("Price and value", "negative")
    taught = after(codebook, said(record.text, *labels, title="Hmm", whole=True), said("?!", whole=True))
    assert [(mention.aspect, mention.within(record)) for mention in apply(taught, [record])[0]] == [
        ("Sound quality", "Music sounds muddy."),
        ("Price and value", "Far too expensive."),
    ]


def test_labelled_reviews_show_which_aspect_a_name_stands_for(codebook):
    reviews = [
        said(f"{COMPLAINTS[1]} on day {day}. {PRAISE[4]}.", ("Stamina", "negative"), ("Cost", "positive"), whole=True)
        for day in range(3)
    ]
    reviews += [said(f"{PRAISE[1]}.", ("Stamina", "positive"), whole=True)]
    reviews += [said(f"{COMPLAINTS[4]}.", ("Cost", "negative"), whole=True)]
    taught = after(codebook, *reviews)
    assert names(taught) == names(codebook) - {"Battery life", "Price and value"} | {"Stamina", "Cost"}
    assert found(taught, "The battery dies within an hour") == [("Stamina", "negative")]


def test_corrected_clauses_teach_a_new_aspect_and_leave_the_old_one_standing(codebook):
    texts = "The low notes are weak", "No thump in the low notes", "Low notes sound thin", "Drums have no thump"
    taught = after(codebook, *(said(text, ("Low end", "negative")) for text in texts))
    assert found(taught, "Sadly the low notes are very poor") == [("Low end", "negative")]
    assert found(taught, "The sound is wonderful") == [("Sound quality", "positive")]


def test_a_full_codebook_makes_room_but_keeps_its_discoveries(codebook, monkeypatch):
    monkeypatch.setattr(guiding, "MOST", len(codebook.aspects))
    discovered = {name for name, detector in codebook.detectors.items() if not detector.entries}
    taught = after(codebook, *(said(f"Part {n} is bad", (f"Widget {n}", "negative")) for n in range(40)))
    assert len(taught.aspects) == len(codebook.aspects)
    assert discovered
    assert {"Overall satisfaction", "Widget 0", *discovered} <= names(taught)


def test_the_slope_of_the_loss_of_reviews_is_exact():
    chance = np.random.default_rng(0)
    loss = losses.of_reviews(np.array([0, 0, 2]), chance.random((3, 2, 3)).round(), chance.random((4, 2)))
    value, slope = (lambda x, part=part: loss(x.reshape(3, 7))[part] for part in (0, 1))
    assert check_grad(value, lambda x: slope(x).ravel(), chance.normal(size=21)) < 1e-5
