import pytest

from annotation.tasks.languages import language_of, language_of_item
from annotation.tasks.registry import get_task, task_types


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Je ne sais pas.", "fr"),
        ("Das weiß ich leider nicht.", "de"),
        ("返品は30日以内に\nお願いします。", "ja"),
        ("يمكنك إرجاع المنتج خلال ثلاثين يومًا.", "ar"),
        ("YOU CAN RETURN IT WITHIN THIRTY DAYS", "en"),
        ("", None),
        ("3.14\0", None),
    ],
)
def test_a_text_has_its_language_or_none(text, code):
    assert language_of(text) == code


def test_an_item_goes_by_its_question_and_answer_and_not_by_its_sources():
    item = {
        "question": "¿Quién escribió la novela Emma?",
        "answer": "Jane Austen.",
        "sources": ["Emma is a novel that Jane Austen wrote in the last years of her life."] * 9,
    }
    assert language_of_item(get_task("confidence"), item) == "es"


@pytest.mark.parametrize("name", task_types())
def test_every_task_has_fields_that_show_a_language(name):
    task = get_task(name, get_task(name).clean_config())
    assert language_of_item(task, task.onboarding()[0].item) == "en"
