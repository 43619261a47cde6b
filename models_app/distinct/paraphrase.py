"""Has a bot reword questions. Its wordings are drafts, for a person to review."""

import re
from collections.abc import Sequence

import regex

from analysis.progress import Progress, silent
from models_app.bots.protocol import DEFAULT_MAX_TOKENS, Bot, BotSettings
from models_app.distinct.wording import QUESTION_MARK, has_question_mark

WORDINGS = 8
ROUNDS = 3
MAX_CHARACTERS = 1000
SYSTEM = (
    "You rewrite questions, each in its own language. Never answer them. "
    "Reply with the rewritten question alone."
)
# Sampling alone makes a strong model repeat its best paraphrase, so each request differs.
MANNERS = (
    "in different words",
    "more casually",
    "more formally",
    "more politely",
    "in fewer words",
    "with another word order",
    "with synonyms",
    "as a friend would ask it",
)
_LEAD_IN = re.compile(r"^(?:\d+[.)]|[-*•]|[^:?？؟]{0,100}(?::(?: |$)|：))\s*")
_ASKS = regex.compile(f".*?{QUESTION_MARK}")


def paraphrase(
    bot: Bot,
    questions: Sequence[str],
    progress: Progress = silent,
    problems: list[str] | None = None,
) -> list[list[str]]:
    """For each question, itself and then other wordings: `WORDINGS` in all, if the bot has them.

    `problems` gains a line for each question that is short of them because requests failed.
    """
    failed: dict[int, str] = {}
    found = [{_same(question): question} for question in questions]
    for seed in range(ROUNDS):
        asks = [(at, m) for at, kept in enumerate(found) if len(kept) < WORDINGS for m in MANNERS]
        if not asks:
            break
        prompts = [f"Rewrite this question {manner}: {questions[at]}" for at, manner in asks]
        longest = max(len(questions[at]) for at, _ in asks)
        # Only with no limit given does a reasoning model get room to think.
        needed = 40 + longest // 3
        limit = needed if needed > DEFAULT_MAX_TOKENS["chat"] else None
        settings = BotSettings("chat", SYSTEM, 0.9, seed, limit, brief=True)
        answers = bot.answer(prompts, settings, lambda n, of, _: progress(n, of, "Paraphrasing"))
        for (at, _), answer in zip(asks, answers, strict=True):
            if answer.problem:
                failed[at] = f"“{questions[at][:100]}”: {answer.problem}"
            elif (text := _question_in(answer.text, questions[at])) and len(found[at]) < WORDINGS:
                found[at].setdefault(_same(text), text)
    if problems is not None:
        problems += (why for at, why in failed.items() if len(found[at]) < WORDINGS)
    return [list(kept.values()) for kept in found]


def _question_in(reply: str, original: str) -> str:
    """Small models answer the question, or wrap their wording in chatter and quotation marks.

    Only a question mark tells a question from an answer in any language. So a wording needs one,
    unless the original is a request that has none."""
    for line in re.sub(r"\0|\*\*", "", reply).splitlines():
        text = _LEAD_IN.sub("", line.strip()).strip(' "“”«»「」')
        if asking := _ASKS.match(text):
            text = asking[0].rpartition('"')[2]
        elif has_question_mark(original):
            continue
        if text and "rewrit" not in text.lower():  # That would be our own request, echoed.
            return text[:MAX_CHARACTERS]
    return ""


def _same(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())
