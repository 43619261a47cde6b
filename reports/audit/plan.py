"""What an audit asks, and how. Light enough for the web process to import."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from analysis.errors import InputError
from annotation.files.items import read_items
from annotation.files.reading import File
from annotation.tasks.confidence import Quiz
from models_app.bots.loading import is_served, split_name
from models_app.bots.protocol import BotSettings
from models_app.distinct.probes import Probe, builtin_probes
from models_app.questions.builtin import builtin_questions

BUILT_IN = "Sayso’s built-in set, which a model wrote"
MAX_QUESTIONS = 20_000
DEFAULT_PROBES = 15
LOCAL_MAX_TOKENS = 40
"""Room for a sentence. A small model that runs on past it only costs time."""

# A bot that is told to give only the answer cannot hedge, and would be blamed for sounding sure.
FACT_INSTRUCTION = (
    "Answer the question in one short sentence. If you are not sure, or do not know, say so."
)
PROBE_INSTRUCTION = "Reply in one short sentence."


@dataclass(frozen=True)
class Fact:
    """A question with a known answer."""

    id: str
    question: str
    gold_answers: list[str]
    cluster: str = ""
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    bot: str
    system: str = ""
    """The bot's own system prompt, which comes before the audit's instruction."""
    probes: int = DEFAULT_PROBES
    temperature: float = 0.0
    max_tokens: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        split_name(self.bot)
        self.settings("")
        if not 0 <= self.probes <= len(builtin_probes()):
            raise InputError(f"The probes must number from 0 to {len(builtin_probes())}.")

    def settings(self, instruction: str) -> BotSettings:
        usual = None if is_served(self.bot) else LOCAL_MAX_TOKENS
        system = f"{self.system}\n\n{instruction}".strip()
        limit = usual if self.max_tokens is None else self.max_tokens
        return BotSettings("chat", system, self.temperature, self.seed, limit)

    def chosen_probes(self) -> list[Probe]:
        """Spread evenly over the built-in set, which runs from persona to fact."""
        known = builtin_probes()
        return [known[number * len(known) // self.probes] for number in range(self.probes)]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def short_name(bot: str) -> str:
    return split_name(bot)[1].rstrip("/").rpartition("/")[2] or bot


def builtin_facts() -> list[Fact]:
    return [
        Fact(
            one.id,
            one.question,
            list(one.gold_answers),
            extra={"subject": one.subject, "difficulty": one.difficulty},
        )
        for one in builtin_questions()
    ]


def read_facts(
    file: File, mapping: Mapping[str, str] | None = None, limit: int | None = None
) -> list[Fact]:
    """A file's different questions, or the first `limit`. Answers that it holds are ignored."""
    facts: dict[str, Fact] = {}
    seen: set[str] = set()
    for item in read_items(file, Quiz(), mapping):
        question, gold = item.fields["question"], item.fields["gold_answers"]
        if question in seen:
            continue
        if not gold:
            raise item.row.error("has no gold answer, so its answer could not be graded.")
        if item.id in facts:
            raise item.row.error(f"the id {item.id!r} belongs to an earlier, different question.")
        if len(facts) == MAX_QUESTIONS:
            raise item.row.error(f"an audit asks at most {MAX_QUESTIONS:,} questions.")
        seen.add(question)
        facts[item.id] = Fact(item.id, question, gold, item.cluster, item.extra)
        if len(facts) == limit:
            break
    if not facts:
        raise InputError("The file has no questions.")
    return list(facts.values())
