"""A tree of topics, of any depth, that annotators and models both label from.

Votes and predictions name a node by its id, such as `movies/genre`. An id is made from the names
once and then travels with the node in `to_data`, so renaming a node orphans nothing.

As data, a list of nodes is written in either of two ways, which can be mixed:

    billing: [refund, invoice]          - name: billing
    shipping:                             description: payments and charges
      delays: [customs, weather]          examples: [Why was I charged twice?]
      returns:                            subtopics: [refund, invoice]
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from annotation import plain_yaml

OTHER = "other"
"""The id of the topic for whatever fits no other. Every taxonomy has it."""

MAX_NODES = 2_000
MAX_DEPTH = 8
MAX_EXAMPLES = 200
MAX_NAME = 80
MAX_ID = 200
MAX_SENTENCE = 1_000

_FIELDS = ("id", "name", "description", "examples", "subtopics")


@dataclass(frozen=True)
class Node:
    id: str
    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    children: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        """This node, then everything below it."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Taxonomy:
    topics: tuple[Node, ...]

    @cached_property
    def _paths(self) -> dict[str, tuple[Node, ...]]:
        paths: dict[str, tuple[Node, ...]] = {topic.id: (topic,) for topic in self.topics}
        for node in self.walk():
            paths.update({child.id: (*paths[node.id], child) for child in node.children})
        return paths

    def walk(self) -> Iterator[Node]:
        """Every node, parents first."""
        for topic in self.topics:
            yield from topic.walk()

    def path(self, node_id: str) -> tuple[Node, ...]:
        """The nodes from the topic down to this one; empty if no node has the id."""
        return self._paths.get(node_id, ())

    def get(self, node_id: str) -> Node | None:
        path = self.path(node_id)
        return path[-1] if path else None

    def label(self, node_id: str) -> str:
        """A node in words, such as "movies › genre". An id that is gone stands for itself."""
        return " › ".join(node.name for node in self.path(node_id)) or node_id

    def find(self, text: str, under: Node | None = None) -> Node | None:
        """The topic, or the node below `under`, that `text` names.

        `text` is an id, a name in any case, or names joined by "/". A bare name may lie at any
        depth below `under`: the nearest wins, and two equally near ones are no match.
        """
        wanted = _key(text)
        level = self.topics if under is None else under.children
        skip = 0 if under is None else len(self.path(under.id))
        while level:
            found = [node for node in level if node.id == text] or [
                node for node in level if wanted in self._spellings(node, skip)
            ]
            if found or under is None:
                return found[0] if len(found) == 1 else None
            level = tuple(child for node in level for child in node.children)
        return None

    def _spellings(self, node: Node, skip: int) -> set[str]:
        names = [step.name for step in self.path(node.id)]
        return {_key(text) for text in (node.id, node.name, *map("/".join, (names, names[skip:])))}

    def with_node(self, name: str, parent_id: str | None = None) -> "Taxonomy":
        """A copy with one more topic, or one more child of `parent_id`."""
        data = level = self.to_data()
        if parent_id is not None and self.get(parent_id) is None:
            raise InputError(f"The taxonomy has no topic with the id “{parent_id}”.")
        for step in self.path(parent_id or ""):
            level = next(raw for raw in level if raw["id"] == step.id).setdefault("subtopics", [])
        other_is_last = bool(level) and level[-1]["id"] == OTHER
        level.insert(len(level) - other_is_last, {"name": name})
        return from_data(data)

    def to_data(self) -> list[dict[str, Any]]:
        """Plain lists and dicts, ids included, that `from_data` reads back."""
        return [_node_data(topic) for topic in self.topics]


@cache
def default_taxonomy() -> Taxonomy:
    """Table 1 of Rodríguez-Cantelar et al. (2023): 18 topics, `other` among them."""
    return from_text(Path(__file__).with_name("taxonomy.yaml").read_text(encoding="utf-8"))


def from_text(text: str) -> Taxonomy:
    """Read YAML or JSON."""
    return from_data(plain_yaml.load(text.expandtabs(2)))  # YAML may not be indented with tabs.


def from_data(data: object) -> Taxonomy:
    """Check plain data and build the tree. `other` is added if it is missing."""
    if isinstance(data, Mapping) and list(data) == ["topics"]:
        data = data["topics"]
    ids: set[str] = set()
    topics = _nodes(data, (), ids)
    if all(topic.id == OTHER for topic in topics):
        raise InputError("The taxonomy needs at least one topic besides “other”.")
    return Taxonomy(topics if OTHER in ids else (*topics, Node(OTHER, OTHER)))


def _nodes(data: object, above: tuple[Node, ...], ids: set[str]) -> tuple[Node, ...]:
    where = f"under “{' › '.join(node.name for node in above)}”" if above else "at the top"
    nodes: dict[str, Node] = {}
    for raw in _entries(data, where):
        node = _node(raw, above, ids, where)
        if nodes.setdefault(node.name.casefold(), node) is not node:
            raise InputError(f"The taxonomy lists “{node.name}” twice {where}.")
    return tuple(nodes.values())


def _entries(data: object, where: str) -> Iterator[Mapping[Any, Any]]:
    """Each node of one level as a mapping of its fields, whichever way it was written."""
    if data is None or data == "":
        return
    if isinstance(data, Mapping):
        for name, value in data.items():
            has_fields = isinstance(value, Mapping) and any(
                field in value for field in ("description", "examples", "subtopics")
            )
            yield {"name": name, **value} if has_fields else {"name": name, "subtopics": value}
    elif isinstance(data, Sequence) and not isinstance(data, str):
        for entry in data:
            if not isinstance(entry, Mapping):
                yield {"name": entry}
            elif "name" in entry or "id" in entry:
                yield entry
            else:
                yield from _entries(entry, where)
    else:
        raise InputError(
            f"The taxonomy needs a list of topics {where}, such as [refund, invoice], "
            f"and has “{str(data)[:60]}”."
        )


def _node(raw: Mapping[Any, Any], above: tuple[Node, ...], ids: set[str], where: str) -> Node:
    if len(above) >= MAX_DEPTH:
        raise InputError(f"The taxonomy is more than {MAX_DEPTH} levels deep {where}.")
    if len(ids) >= MAX_NODES:
        raise InputError(f"The taxonomy has more than {MAX_NODES:,} topics and subtopics.")
    name = _text(raw.get("name"), MAX_NAME, f"a name {where}")
    if not name:
        raise InputError(f"The taxonomy has a topic without a name {where}.")
    place = f"“{name}” {where}"
    for field in raw:
        if field not in _FIELDS:
            raise InputError(
                f"In the taxonomy, {place} has the unknown field “{field}”. "
                f"The fields are {', '.join(_FIELDS)}."
            )
    own_id = "/".join([*(node.id for node in above[-1:]), name.casefold()])
    node_id = _text(raw.get("id") or own_id, MAX_ID, f"the id of {place}")
    if not above and name.casefold() == OTHER:
        node_id = OTHER
    if node_id in ids or (above and node_id == OTHER):
        raise InputError(f"The taxonomy has “{node_id}” twice: see {place}.")
    ids.add(node_id)
    examples = raw.get("examples") or []
    if not isinstance(examples, list | tuple) or len(examples) > MAX_EXAMPLES:
        raise InputError(f"The examples of {place} must be a list of at most {MAX_EXAMPLES} texts.")
    return Node(
        id=node_id,
        name=name,
        description=_text(raw.get("description"), MAX_SENTENCE, f"the description of {place}"),
        examples=tuple(
            filter(None, (_text(text, MAX_SENTENCE, f"an example of {place}") for text in examples))
        ),
        children=_nodes(raw.get("subtopics"), (*above, Node(node_id, name)), ids),
    )


def _text(value: object, limit: int, what: str) -> str:
    if not isinstance(value, str | int | float | None):
        raise InputError(f"In the taxonomy, {what} must be text. Quote it if it holds a colon.")
    text = "" if value is None else " ".join(str(value).split())
    if len(text) > limit:
        raise InputError(f"In the taxonomy, {what} is longer than {limit:,} characters.")
    return text


@lru_cache(maxsize=4 * MAX_NODES)
def _key(text: str) -> str:
    return re.sub(r" ?[/›>] ?", "/", re.sub(r"[\s_-]+", " ", text.casefold()).strip())


def _node_data(node: Node) -> dict[str, Any]:
    fields = {
        "id": node.id,
        "name": node.name,
        "description": node.description,
        "examples": list(node.examples),
        "subtopics": [_node_data(child) for child in node.children],
    }
    return {field: value for field, value in fields.items() if value}
