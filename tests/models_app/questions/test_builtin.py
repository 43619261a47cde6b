from rapidfuzz import fuzz

from models_app.bots.prompts import EXAMPLES
from models_app.graders.match import is_match
from models_app.questions.builtin import builtin_questions


def test_questions_are_many_and_distinct():
    questions = builtin_questions()
    assert len({q.id for q in questions}) == len({q.question for q in questions}) == 270


def test_every_gold_answer_can_be_matched_inside_a_sentence():
    for q in builtin_questions():
        for gold in q.gold_answers:
            assert is_match(q.question, q.gold_answers, f"It is {gold}, I think."), q.id
        assert not is_match(q.question, q.gold_answers, q.question), q.id


def test_the_first_thirty_cover_every_subject_at_every_difficulty():
    assert len({(q.subject, q.difficulty) for q in builtin_questions()[:30]}) == 30


def test_no_question_is_given_away_by_the_prompts_examples():
    for q in builtin_questions():
        for asked, answered in EXAMPLES:
            assert answered not in q.gold_answers or fuzz.ratio(asked, q.question) < 60, q.id
