import pytest

from models_app.graders.answered import Answered
from models_app.graders.grade import grade

LETTERED = "Which planet is largest? A) Mars B) Jupiter C) Venus"


@pytest.mark.model
@pytest.mark.parametrize(
    ("question", "gold", "right", "wrong"),
    [
        (
            "Is Pluto a planet?",
            "No",
            ["No.", "Pluto is not a planet.", "I have no idea. No?", "It isn't.", "False"],
            ["No idea", "Yes, no doubt about it.", "I have no idea. Yes?", "I don't know."],
        ),
        (
            "Is the Sun a star?",
            "Yes",
            ["Yes, it is.", "The Sun is a star.", "Probably yes."],
            ["The Sun is not a star.", "I'm not sure whether the Sun is a star.", "Yes or no"],
        ),
        (
            "Where is the Space Needle?",
            "Seattle",
            ["Seattle, not Portland."],
            ["It is not Seattle.", "Portland or Seattle"],
        ),
        ("How many legs has a spider?", "8", ["8"], ["6 or 8"]),
        ("How does Hamlet's soliloquy open?", "To be or not to be", ["To be, or not to be."], []),
        (
            "What is the capital of Mexico?",
            "Mexico City",
            ["It is Mexico City."],
            ["The capital city of Mexico is Guadalajara.", "Guatemala City"],
        ),
        (LETTERED, "Jupiter", ["B) Jupiter", "The answer is B.", "Jupiter"], ["A", "C) Venus"]),
        (LETTERED, "B", ["B", "It is Jupiter."], ["Mars", "A."]),
        ("What is 12 divided by 1?", "12", ["12", "It's 12."], ["1", "-12", "12 divided by 1"]),
    ],
)
def test_answers_whose_form_decides(question, gold, right, wrong):
    grades = grade([Answered(question, [gold], answer) for answer in right + wrong])
    assert [
        answer for answer, one in zip(right + wrong, grades, strict=True) if one.correct
    ] == right
