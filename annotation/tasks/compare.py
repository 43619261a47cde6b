"""Which of two answers or labels is better. Each annotator sees them in an order of their own."""

from functools import cached_property
from typing import Any

from annotation.tasks.base import SOURCES, Answer, Data, Field, Task, asked
from annotation.tasks.conversations import Conversation, sources_of, spoken
from annotation.tasks.questions import Option, Question
from annotation.tasks.shapes import mapping_of, text_of

CHOICES = (
    Option("A", "A", "1", "Only A is good, or it is clearly better"),
    Option("B", "B", "2", "Only B is good, or it is clearly better"),
    Option("both", "Both", "3", "Both are good, about equally"),
    Option("neither", "Neither", "4", "Neither is good enough"),
)
DEFAULT_QUESTION = "Which is better?"

_MIRRORED = {"A": "B", "B": "A"}


class Compare(Task):
    name = "compare"
    title = "Side by side"
    summary = "Which of two answers, or two labels, is better? Sides are shuffled and unnamed."

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        def names(side: str, *stems: str) -> tuple[str, ...]:
            number = "1" if side == "a" else "2"
            return tuple(f"{stem}_{end}" for stem in stems for end in (side, number))

        stems = ("answer", "response", "label", "output", "option", "text")
        context = ("question", "prompt", "text", "input", "dialogue", "history", "instruction")
        return (
            Field("context", "Context", "turns", required=False, other_names=context, look="turns"),
            Field("question", "Question", required=False, added=True),
            Field("a", "A", other_names=(*names("a", *stems), "left"), look="side"),
            Field("b", "B", other_names=(*names("b", *stems), "right"), look="side"),
            Field("bot_a", "Source of A", required=False, shown=False, other_names=("model_a",)),
            Field("bot_b", "Source of B", required=False, shown=False, other_names=("model_b",)),
            SOURCES,
        )

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        title = self.clean_config()["question"]
        return (Question("choice", title, options=CHOICES, other_names=("preference", "winner")),)

    def clean_config(self) -> dict[str, Any]:
        given = mapping_of(self.config, "The compare task", ("question",))
        return {"question": text_of(given.get("question") or DEFAULT_QUESTION, "question", 300)}

    def cluster(self, data: Data) -> str:
        return "\n".join(spoken(asked(data)) or sorted([data["a"], data["b"]]))

    def headline(self, data: Data) -> str:
        return str((spoken(asked(data)) or [data["a"]])[-1])

    def as_messages(self, data: Data) -> list[Conversation]:
        turns, sources = asked(data), sources_of(data.get("sources"))
        bots = {side: data.get(f"bot_{side}") or side.upper() for side in "ab"}
        return [Conversation(turns, data[side], bot, sources) for side, bot in bots.items()]

    def present(self, data: Data, seed: int) -> dict[str, Any]:
        shown = super().present(data, seed)
        return shown | {"a": shown["b"], "b": shown["a"]} if seed % 2 else shown

    def restore(self, answer: Answer, data: Data, seed: int) -> Answer:
        choice = answer["choice"]
        return answer | {"choice": _MIRRORED.get(choice, choice)} if seed % 2 else answer

    def stored_field(self, shown: str, seed: int) -> str:
        return {"a": "b", "b": "a"}[shown] if seed % 2 else shown


TASK = Compare
