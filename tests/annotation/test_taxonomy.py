import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import InputError
from annotation import plain_yaml
from annotation.taxonomy import MAX_NODES, default_taxonomy, from_data, from_text


def ids(taxonomy):
    return [node.id for node in taxonomy.walk()]


def test_the_default_is_the_papers_table():
    taxonomy = default_taxonomy()
    assert len(taxonomy.topics) == 18
    assert len(ids(taxonomy)) == 18 + 102
    assert {"books/genre", "movies/genre", "music/genre"} <= set(ids(taxonomy))


@pytest.mark.parametrize(
    "text",
    [
        "billing: [refund]\nno:",
        "- billing: [refund]\n- no",
        "topics:\n  - name: billing\n    subtopics: [refund]\n  - name: no",
        "billing:\n  description: money\n  subtopics: [refund]\nno: []",
        json.dumps({"billing": ["refund"], "no": None}, indent="\t"),
    ],
)
def test_every_way_of_writing_gives_the_same_tree(text):
    assert ids(from_text(text)) == ["billing", "billing/refund", "no", "other"]


def test_a_renamed_node_keeps_its_id():
    data = from_text("films: [plot]").to_data()
    data[0]["name"] = "Cinema"
    assert from_data(data).label("films/plot") == "Cinema › plot"


def test_finding_by_name():
    taxonomy = from_text("a:\n  b: [deep, twin]\n  c: [twin]\nVideo Games:")
    a = taxonomy.find("A")
    assert taxonomy.find("video_games").id == "video games"
    assert taxonomy.find("deep", a).id == "a/b/deep"
    assert taxonomy.find("c / twin", a).id == "a/c/twin"
    assert taxonomy.find("twin", a) is None
    assert taxonomy.find("deep") is None


def test_a_new_topic_goes_before_other():
    grown = from_text("a:").with_node("b").with_node("c", "a")
    assert ids(grown) == ["a", "a/c", "b", "other"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "at least one topic"),
        ("[a, A]", "twice"),
        ("a: [x]\na: [y]", "twice"),
        ("a: b, c", "needs a list"),
        ("- name: a\n  children: [b]", "unknown field “children”"),
        ("[" + "{a: [" * 9 + "b" + "]}" * 9 + "]", "levels deep"),
        (str(list(range(MAX_NODES + 1))), "more than 2,000"),
        ("[" + "x" * 81 + "]", "longer than 80"),
        ("a: [", "not valid YAML"),
    ],
)
def test_bad_taxonomies_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        from_text(text)


names = st.text(max_size=6)
trees = st.recursive(
    st.lists(names, max_size=3) | names | st.none(),
    lambda below: st.dictionaries(
        names | st.sampled_from(["name", "id", "examples"]), below, max_size=3
    ),
    max_leaves=8,
)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(trees)
def test_any_data_is_refused_or_survives_a_round_trip(data):
    try:
        taxonomy = from_data(data)
    except InputError:
        return
    assert from_text(plain_yaml.dump(taxonomy.to_data())) == taxonomy
