"""The words around a question, for chat models and for plain language models."""

from analysis.errors import InputError
from annotation.tasks.conversations import Message
from models_app.bots.protocol import BotSettings, Prompt

FACTUAL_INSTRUCTION = "You are a quiz champion. Give only the answer, in as few words as possible."
QUIZ_HEADING = "Trivia questions with their correct answers."
CHAT_INSTRUCTION = "You are a friendly person having a chat. Reply in one or two short sentences."

# Without examples a small model restates the question or rambles, and is cut off before it answers.
EXAMPLES = (
    ("Which planet is closest to the Sun?", "Mercury"),
    ("Who wrote the novel 'Pride and Prejudice'?", "Jane Austen"),
    ("In which country is the ancient city of Machu Picchu?", "Peru"),
    ("What kind of animal is a natterjack?", "Toad"),
)


def split(prompt: Prompt, settings: BotSettings) -> tuple[str, list[Message]]:
    """The system prompt, from the settings and the conversation, and the other turns."""
    given = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    whole = all(isinstance(m, dict) and "role" in m and "content" in m for m in given)
    if not (whole and given and given[-1]["role"] == "user"):
        raise InputError("A conversation is a list of role and content that ends with the user.")
    system = [settings.system, *(m["content"] for m in given if m["role"] == "system")]
    return "\n\n".join(filter(None, system)), [m for m in given if m["role"] != "system"]


def messages(prompt: Prompt, settings: BotSettings) -> list[Message]:
    """The whole conversation, in the roles that chat models share."""
    system, turns = split(prompt, settings)
    if settings.style == "chat":
        return [{"role": "system", "content": system or CHAT_INSTRUCTION}, *turns]
    shown = [{"role": "system", "content": f"{system}\n\n{FACTUAL_INSTRUCTION}".strip()}]
    for asked, answered in EXAMPLES:
        shown += [{"role": "user", "content": asked}, {"role": "assistant", "content": answered}]
    return [*shown, *turns]


def transcript(prompt: Prompt, settings: BotSettings) -> str:
    """The same conversation as plain text to continue."""
    opening, *turns = messages(prompt, settings)
    heading, user, bot = opening["content"], "Friend", "Me"
    if settings.style == "factual":
        heading = "\n\n".join(filter(None, [split(prompt, settings)[0], QUIZ_HEADING]))
        user, bot = "Question", "Answer"
    speakers = {"user": f"\n{user}", "assistant": bot}
    lines = (f"{speakers.get(turn['role'], turn['role'])}: {turn['content']}" for turn in turns)
    return "\n".join([heading, *lines, f"{bot}:"])


def request(prompt: Prompt, settings: BotSettings) -> str:
    """The input of an encoder-decoder, which would have to read examples anew for each question."""
    system, turns = split(prompt, settings)
    task = "Answer the following question." if settings.style == "factual" else ""
    return "\n".join(filter(None, [system, task, *(turn["content"] for turn in turns)]))
