import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import InputError
from annotation import plain_yaml

TEXTS = st.text() | st.sampled_from(
    ["no", "007", "null", "~", "", "1e3", " a\n b \n\n", "a\x85\nb"]
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.recursive(TEXTS | st.none(), lambda c: st.lists(c) | st.dictionaries(TEXTS, c), max_leaves=6)
)
def test_what_is_dumped_loads_unchanged(data):
    assert plain_yaml.load(plain_yaml.dump(data)) == data


def test_no_type_is_guessed():
    assert plain_yaml.load("[no, 007, 1.10, 12:30]") == ["no", "007", "1.10", "12:30"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("a: 1\nb: [2\n", "Line 3, column 1: this is not valid YAML"),
        ("a: 1\na: 2", "Line 2, column 1: “a” is given twice"),
        ("a: &x [1]\nb: *x", "aliases are not read"),
        ("[" * 31 + "]" * 31, "nested more than 30"),
        ("a: \0", "not valid YAML"),
        ("a" * 2_000_001, "longer than"),
    ],
    ids=range(6),
)
def test_bad_yaml_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        plain_yaml.load(text)
