from models_app.languages import which_are_english

ENGLISH, SPANISH = "What is the weather like today?", "¿Qué tiempo hace hoy?"


def test_a_text_that_hardly_shows_its_language_goes_with_the_others():
    assert which_are_english([ENGLISH, "latest on brexit", ""]) == [True] * 3
    assert which_are_english([SPANISH, "hola", ""]) == [False] * 3


def test_a_text_that_shows_its_language_keeps_it():
    found = which_are_english([*[ENGLISH] * 20, "Tengo hambre", "想吃火锅"])
    assert found == [True] * 20 + [False] * 2
