import pytest
from django.utils import translation

from insight.retelling import retold
from insight.studies.intake import no_evidence
from insight.studies.templatetags.naming import titled
from insight.workflow.models import Task
from tools.report.sentences import say
from tools.tallies import Removal

WHY = say("Off topic: neither the post nor its thread has a confirmed keyword")
OFF_TOPIC = Removal(reason=WHY, kind="post", count=1200, examples=[])


@pytest.fixture(autouse=True)
def chinese():
    with translation.override("zh-hans"):
        yield


@pytest.mark.parametrize(
    ("english", "told"),
    [
        ("How music and speech sound.", "音乐和人声的听感。"),
        ("a{0}.csv has a header but no rows. Export it again.", "a{0}.csv只有表头，没有数据行。请重新导出。"),
        ("The newest review is from 2020-01-02. Odd and unknown.", "最新的评论发布于2020-01-02。Odd and unknown."),
        ("Lids and spouts (both) leak. Nobody knows why.", "Lids and spouts (both) leak. Nobody knows why."),
        ("", ""),
    ],
)
def test_stored_english_is_retold_where_a_message_fits(english, told):
    assert retold(english) == told
    with translation.override("en"):
        assert retold(english) == english


def test_a_study_without_evidence_says_why_in_chinese():
    told = retold(str(no_evidence([OFF_TOPIC], [])))
    assert "：1,200。" in told
    assert not any(letter.isascii() and letter.isalpha() for letter in told)


@pytest.mark.parametrize(("title", "shown"), [("kettle", "水壶"), ("travel kettle", "travel kettle")])
def test_a_typed_chinese_name_titles_the_category_that_it_was_typed_for(title, shown):
    task = Task(title=title, input={"brief": {"category": "kettle", "category_zh": "水壶"}})
    assert titled(task) == shown
    with translation.override("en"):
        assert titled(task) == title
