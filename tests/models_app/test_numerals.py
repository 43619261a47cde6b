import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models_app.numerals import in_digits, long_numbers, spelt_numbers


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Two hundred and six, or twenty five", "206, or 25"),
        ("en", "Twenty, five and someone", "20, 5 and someone"),
        ("en", "on time", "on time"),
        ("tr", "on bacak", "10 bacak"),
        ("de", "Ich bin dreiundzwanzig.", "Ich bin 23."),
        ("es", "cuarenta y dos años", "42 años"),
        ("ru", "около двух лет", "около 2 лет"),
        ("zh", "我今年二十八岁", "我今年28岁"),
        ("ja", "午後九時です", "午後9時です"),
        ("hi", "मैं बीस साल का हूँ", "मैं 20 साल का हूँ"),
        (None, "two", "two"),
        ("no such language", "two", "two"),
    ],
)
def test_spelt_numbers_become_digits(language, text, expected):
    assert in_digits(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Two thousand and six, 2.5 million, or 12", [2006, 2_500_000]),
        ("en", "one million two hundred thousand, and six", [1_200_000, 6]),
        ("ru", "Тысяча, 2 000 или две тысячи пятьсот", [1000, 2000, 2500]),
        ("ja", "千円か1万5000円", [1000, 15_000]),
        (None, "1 000 or a thousand", [1000]),
    ],
)
def test_long_numbers_are_read_whole(language, text, expected):
    assert [value for *_, value in long_numbers(text, language)] == expected


@given(st.lists(st.sampled_from(["one", "twenty", "hundred", " ", "-", "and", "é", "九"])))
@settings(max_examples=100, derandomize=True, deadline=None)
def test_numbers_never_overlap(pieces):
    found = spelt_numbers("".join(pieces), "en")
    edges = [edge for start, end, _ in found for edge in (start, end)]
    assert edges == sorted(edges)
