import pytest

from models_app.graders.match import is_match


@pytest.mark.parametrize(
    ("question", "gold", "answer", "expected"),
    [
        ("Capital of France?", ["Paris"], "It is PARIS.", True),
        ("Capital of France?", ["Paris"], "A comparison of cities.", False),
        ("Capital of Colombia?", ["Bogotá"], "Bogota", True),
        ("Who sang Help?", ["The Beatles"], "Beatles, I think", True),
        ("Which river runs by Nile Street?", ["Nile", "Thames"], "Nile Street has none.", False),
        ("Is Mars or Venus smaller?", ["Mars"], "Mars.", True),
        ("Is Mars or Venus smaller?", ["Mars"], "Venus is smaller than Mars.", False),
        ("Which vitamin is retinol?", ["A"], "It is a kind of vitamin C.", False),
        ("Which vitamin is retinol?", ["A"], "A", True),
        ("Which sign means per cent?", ["%"], "%", True),
        ("What flies?", ["🚁", ""], "", False),
        ("中国的首都?", ["北京"], "首都是北京。", True),
    ],
)
def test_whole_words_of_an_alias_decide(question, gold, answer, expected):
    assert is_match(question, gold, answer) is expected
