"""What a turn of a dialogue is about: a topic of the study's taxonomy, and a node below it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from analysis.errors import InputError
from annotation.tasks.base import Answer, Data, Example, Field, Label, Task, majorities
from annotation.tasks.questions import Option, Question
from annotation.tasks.shapes import mapping_of, text_of
from annotation.taxonomy import MAX_NAME, OTHER, Node, Taxonomy, default_taxonomy, from_data

SHOWN_TURNS = 6
"""Three exchanges."""


class Topic(Task):
    name = "topic"
    title = "Topics"
    summary = "What is each turn of a conversation about?"
    widget = "topic"
    editor = "taxonomy"
    bare_setting = "taxonomy"

    @cached_property
    def taxonomy(self) -> Taxonomy:
        data = self.config.get("taxonomy")
        return default_taxonomy() if data is None else from_data(data)

    @cached_property
    def worded_taxonomy(self) -> Taxonomy:
        """Nodes of the default taxonomy are translated, and the owner's own are not."""

        def worded(node: Node) -> Node:
            if default_taxonomy().get(node.id):
                node = replace(node, name=self.say(node.name))
                node = replace(node, description=self.say(node.description))
            return replace(node, children=tuple(map(worded, node.children)))

        return Taxonomy(tuple(map(worded, self.taxonomy.topics)))

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        text = ("turn", "utterance", "message", "sentence", "tweet", "content", "question")
        return (
            Field("text", "The turn", other_names=text, look="focus"),
            Field(
                "context",
                "Earlier turns",
                "texts",
                required=False,
                other_names=("history", "previous_turns"),
                look="turns",
            ),
        )

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        return self._questions(self.taxonomy)

    @cached_property
    def worded_questions(self) -> tuple[Question, ...]:
        questions = self._questions(self.worded_taxonomy)
        return tuple(replace(q, title=self.say(q.title)) for q in questions)

    @staticmethod
    def _questions(tree: Taxonomy) -> tuple[Question, ...]:
        topics = tuple(Option(node.id, node.name, help=node.description) for node in tree.topics)
        below = tuple(
            Option(node.id, tree.label(node.id), help=node.description)
            for node in tree.walk()
            if len(tree.path(node.id)) > 1
        )
        return (
            Question("topic", "Topic", options=topics),
            Question("subtopic", "Subtopic", options=below, required=False),
            Question("proposal", "Proposed topic", "text", required=False),
        )

    def clean_config(self) -> dict[str, Any]:
        mapping_of(self.config, "The topic task", ("taxonomy",))
        return {"taxonomy": self.taxonomy.to_data()}

    def _shipped(self, part: str, name: str = "") -> tuple[Example, ...]:
        """None for a taxonomy that shares only `other` with ours: it may have a topic for them."""
        fitting = super()._shipped(part, name)
        return fitting if any(example.answer["topic"] != OTHER for example in fitting) else ()

    def describe(self) -> dict[str, Any]:
        fields = super().describe()["fields"]
        return {"fields": fields[::-1], "topics": list(map(_outline, self.worded_taxonomy.topics))}

    def present(self, data: Data, seed: int) -> dict[str, Any]:
        return {"text": data["text"], "context": (data.get("context") or [])[-SHOWN_TURNS:]}

    def clean_answer(self, answer: Mapping[str, Any], data: Data) -> Answer:
        """A file may name nodes by name; a subtopic's name is looked for under its topic."""
        named = dict(answer)
        topic = self._find(answer.get("topic"))
        if topic is not None:
            named["topic"] = topic.id
            if answer.get("subtopic") not in (None, ""):
                subtopic = self._find(answer["subtopic"], topic)
                if subtopic is None:
                    known = ", ".join(child.name for child in topic.children[:20]) or "none"
                    raise InputError(
                        f"subtopic {answer['subtopic']!r:.60} is not under {topic.name}, "
                        f"which has {known}."
                    )
                named["subtopic"] = subtopic.id
        cleaned = super().clean_answer(named, data)
        proposal = " ".join(text_of(cleaned["proposal"] or "", "proposal", MAX_NAME).split())
        if proposal and cleaned["topic"] != OTHER:
            raise InputError("proposal must be empty unless topic is other.")
        return cleaned | {"proposal": proposal or None}

    def _find(self, value: Any, under: Node | None = None) -> Node | None:
        if not isinstance(value, str | int):
            return None
        path = self.taxonomy.path(str(value))
        if path and (len(path) == 1 if under is None else path[0] is under and len(path) > 1):
            return path[-1]
        return self.taxonomy.find(str(value), under)

    def combine(self, answers: Sequence[Answer]) -> Label:
        """A vote for a node is one for those above it too; the deepest with a majority wins."""
        label = majorities({n: [a.get(n) for a in answers] for n in ("topic", "subtopic")})
        support = Counter(
            node.id for a in answers for node in self.taxonomy.path(a.get("subtopic") or "")[1:]
        )
        held = [node_id for node_id, votes in support.items() if 2 * votes > len(answers)]
        if not held:
            return label
        deepest = max(held, key=lambda node_id: len(self.taxonomy.path(node_id)))
        return Label(label.values | {"subtopic": deepest})

    def structure(self) -> object:
        return {node.id: {child.id for child in node.children} for node in self.taxonomy.walk()}

    def in_words(self, answer: Answer) -> list[str]:
        node_id = answer.get("subtopic") or answer.get("topic")
        name = answer.get("proposal")
        proposed = [self.say("proposed: {name}").format(name=name)] if name else []
        return [self.worded_taxonomy.label(node_id), *proposed] if node_id else []


def _outline(node: Node) -> dict[str, Any]:
    children = [_outline(child) for child in node.children]
    return {"id": node.id, "name": node.name, "help": node.description, "children": children}


TASK = Topic
