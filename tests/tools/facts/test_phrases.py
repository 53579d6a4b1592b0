import pytest

from tools.facts.phrases import distinctive


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        (["帐篷搭建：一人就行", "帐篷搭建：一人就行 防雨效果：好", "帐篷搭建很轻松"], "一人就行"),
        (["Pitching time: takes five minutes", "The pitching time is so good"], "takes five minutes"),
    ],
)
def test_a_forms_headings_are_not_buyers_words(answers, said):
    passages = [(f"buyer{number}", text) for number in range(6) for text in answers[: 1 + number]]

    assert distinctive(passages, [["The poles are sturdy."]], 1) == [said]
