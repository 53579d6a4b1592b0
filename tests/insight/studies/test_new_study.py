from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from insight.accounts.models import User
from insight.environment import Environment
from insight.studies.forms.study import StudyForm
from insight.studies.models import brief_of
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy
from insight.workflow.models import Task
from tests.insight.studies.forms import Filled
from tests.insight.studies.staged import unsaved
from tests.insight.waiting import at_rest
from tools.errors import InsightError

NEW = reverse("new-study")


def with_model_key(settings):
    settings.ENVIRONMENT = Environment.model_validate({"INSIGHT_HOME": settings.HOME, "ANTHROPIC_API_KEY": "unused"})


def test_a_rerun_is_filled_in_and_follows_its_study(browser, pm, worker, few_reviews):
    earlier = unsaved(pm, "kettle", "DE", state="delivered")
    earlier.input["brief"] |= {"since": "2020-01-01", "until": "2021-01-01", "asins": ["B0KETTLE01"], "language": "zh"}
    earlier.input |= {"recipients": ["ann@example.com"], "budget": 40}
    earlier.save()
    address = f"{NEW}?follows={earlier.pk}"
    with few_reviews.open("rb") as file:
        page = browser.post(address, Filled(browser.get(address)).values | {"review": file, "recipients": "ann"})
    assert "is not an email address" in page.text
    browser.post(address, Filled(page).values | {"recipients": "Ann <ANN@example.com>"})

    task = at_rest(Task.objects.exclude(pk=earlier.pk).get())
    assert [task.input[key] for key in ("follows", "recipients", "budget")] == [earlier.pk, ["ann@example.com"], 40]
    assert brief_of(task) == brief_of(earlier).model_copy(update={"until": None, "date": brief_of(task).date})
    browser.force_login(other := User.objects.create(username="other"))
    assert browser.get(address).status_code == 404
    earlier.readers.add(other)
    assert [words in browser.get(address).text for words in ("B0KETTLE01", "ann@example.com")] == [True, False]


def test_a_form_sent_twice_at_once_does_not_take_the_first_study_s_files(pm, few_reviews, monkeypatch):
    monkeypatch.setattr("insight.studies.services.advance", lambda task_id: None)
    uploads = [upload_copy(owner=pm, content="review", path=few_reviews, options={})]
    given = {"brief": brief_from(category="kettle", marketplace="US"), "owner": pm, "uploads": uploads}
    first = study_start(**given)
    with pytest.raises(InsightError, match="already started a study"):
        study_start(**given)
    assert list(Task.objects.get().uploads.all()) == list(first.uploads.all()) == uploads


def test_an_error_keeps_the_photo(browser, settings):
    with_model_key(settings)
    Image.new("RGB", (40, 30), "red").save(content := BytesIO(), "PNG")
    given = {"marketplace": "US", "language": "en", "photo": SimpleUploadedFile("kettle.png", content.getvalue())}
    page = browser.post(NEW, given)
    assert "nothing to study" in page.text
    values = {name: value[0] for name, value in Filled(page).values.items()}
    assert (form := StudyForm(values)).is_valid()
    assert form.brief.photo
    assert not StudyForm(values | {"kept_photo": form.brief.photo}).is_valid()


def test_the_form_says_what_is_configured_and_a_chinese_name_is_enough_with_a_model(browser, settings):
    chinese = {"marketplace": "US", "language": "zh", "category_zh": "电热水壶"}
    assert "You still get a whole report" in browser.get(NEW).text
    assert not StudyForm(chinese).is_valid()
    with_model_key(settings)
    assert "Reads a photo" in browser.get(NEW).text
    assert (form := StudyForm(chinese)).is_valid()
    assert form.brief.category == "电热水壶"
