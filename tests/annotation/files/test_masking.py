import pytest

from annotation.files.masking import mask, mask_name


@pytest.mark.parametrize(
    "number",
    [
        "+44 (0)20 7946 0958",
        "+14155550132",
        "(415) 555-0132",
        "415.555.0132",
        "1-800-555-0132",
        "020 7946 0958",
        "07700900123",
        "06.12.34.56.78",
        "030/12345678",
    ],
)
def test_phone_numbers_are_masked(number):
    assert mask(f"Call {number}.") == "Call [phone]."


@pytest.mark.parametrize(
    "text",
    [
        "1914-1918",
        "2024-03-04 12:30",
        "04/03/2024 12:30",
        "299 792 458 m/s",
        "8,100,000,000",
        "ISBN 978-0-306-40615-7",
        "0.0123456789",
        "192.168.100.1001",
        "@someone said so",
    ],
)
def test_other_numbers_are_left(text):
    assert mask(text) == text


def test_addresses_are_masked_at_any_depth():
    value = {"turns": ["Mail zoë.o'neil+x@mail.example.org, please."], "n": 3}
    assert mask(value) == {"turns": ["Mail [email], please."], "n": 3}


def test_masked_annotators_stay_different_people():
    names = {mask_name("a@example.org"), mask_name("b@example.org")}
    assert len(names) == 2
    assert not any("example" in name for name in names)
