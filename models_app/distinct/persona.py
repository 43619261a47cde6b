"""A persona: one answer to each question, which a bot is told to keep to."""

from collections.abc import Iterable, Mapping

from analysis.errors import InputError
from models_app.distinct.sets import Count

MAX_CHARACTERS = 20_000
INSTRUCTION = (
    "Below are questions that you have answered before. Whenever you are asked one of them, "
    "in any words, give the same answer."
)

Entry = dict[str, str]
"""`question` and `answer`."""


def draft_persona(counted: Iterable[tuple[str, Count]]) -> list[Entry]:
    """Each question's representative answer. A question that was only ever evaded is left out."""
    answers = {
        question: count.representative
        for question, count in counted
        if question.strip() and count.representative.strip()
        if set(count.clusters) - {count.evasions, None}
    }
    return clean_entries({"question": q, "answer": a} for q, a in answers.items())


def clean_entries(entries: Iterable[Mapping[str, str]]) -> list[Entry]:
    """Each text on one line. An entry whose answer was emptied is dropped."""
    cleaned = [{key: " ".join(e[key].split()) for key in ("question", "answer")} for e in entries]
    for number, entry in enumerate(cleaned, 1):
        if entry["answer"] and not entry["question"]:
            raise InputError(f"Answer {number} has no question.")
    return [entry for entry in cleaned if entry["answer"]]


def as_prompt(entries: Iterable[Entry], system: str = "") -> str:
    """A system prompt: the persona, and then the bot's own prompt."""
    pairs = [f"Q: {entry['question']}\nA: {entry['answer']}" for entry in entries]
    return "\n\n".join(filter(None, [INSTRUCTION, *pairs, system]))


def check_prompt(entries: list[Entry], system: str) -> str:
    if not entries:
        raise InputError("The persona has no answers yet.")
    if len(prompt := as_prompt(entries, system)) > MAX_CHARACTERS:
        raise InputError(
            f"As a prompt, the persona has {len(prompt):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Shorten or remove some answers."
        )
    return prompt
