"""The words around a question, for chat models and for plain language models."""

from models_app.bots.protocol import BotSettings

Message = dict[str, str]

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


def instruction(settings: BotSettings) -> str:
    if settings.style == "chat":
        return settings.system or CHAT_INSTRUCTION
    return f"{settings.system}\n\n{FACTUAL_INSTRUCTION}".strip()


def messages(question: str, settings: BotSettings) -> list[Message]:
    """The conversation that asks one question, in the roles that chat models share."""
    turns = [{"role": "system", "content": instruction(settings)}]
    for asked, answered in EXAMPLES if settings.style == "factual" else ():
        turns += [{"role": "user", "content": asked}, {"role": "assistant", "content": answered}]
    return [*turns, {"role": "user", "content": question}]


def transcript(question: str, settings: BotSettings) -> str:
    """The same conversation as plain text to continue."""
    if settings.style == "chat":
        return f"{instruction(settings)}\n\nFriend: {question}\nMe:"
    shown = [f"Question: {asked}\nAnswer: {answered}" for asked, answered in EXAMPLES]
    parts = [settings.system, QUIZ_HEADING, *shown, f"Question: {question}\nAnswer:"]
    return "\n\n".join(filter(None, parts))


def request(question: str, settings: BotSettings) -> str:
    """The input of an encoder-decoder, which would have to read examples anew for each question."""
    task = "Answer the following question." if settings.style == "factual" else ""
    return "\n".join(part for part in (settings.system, task, question) if part)
