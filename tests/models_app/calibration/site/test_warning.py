import pytest

from annotation.actions.items import NewItem, add_items
from models_app.bots.site.actions import add_bot
from models_app.judges.site.automatic import grade_new_items
from tests.factories import make_study, make_user, signed_in_client


@pytest.mark.django_db
@pytest.mark.parametrize(("right", "warned"), [(3, True), (20, False)])
def test_a_bot_that_is_seldom_right_is_named_before_the_run(right, warned):
    answers = ["Paris"] * right + ["Timbuktu"] * 30
    rows = [
        {"question": f"Town {n}?", "gold_answers": ["Paris"], "answer": answer, "bot": "dunce"}
        for n, answer in enumerate(answers)
    ]
    study = make_study()
    add_bot(study, "hf:someone/small", name="dunce")
    add_items(study, (NewItem(f"i{n}", row) for n, row in enumerate(rows)))
    grade_new_items(study)
    page = signed_in_client(make_user(study=study)).get("/studies/s/training/").text
    assert (f"dunce has {right} right and 30 wrong answers" in page) == warned
