"""Has a bot reword questions. Its wordings are drafts, for a person to review."""

import re
from collections.abc import Sequence

from analysis.progress import Progress, silent
from models_app.bots.protocol import DEFAULT_MAX_TOKENS, Bot, BotSettings
from models_app.distinct import wording

WORDINGS = 8
ROUNDS = 3
SYSTEM = "You rewrite questions. Never answer them. Reply with the rewritten question alone."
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
_LEAD_IN = re.compile(
    r"^(?:\d+[.)]|[-*•]|[^:?]{0,60}(?:question|version|rewrit\w+)[^:?]{0,30}:)\s*", re.I
)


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
            elif (text := _question_in(answer.text)) and len(found[at]) < WORDINGS:
                found[at].setdefault(_same(text), text)
    if problems is not None:
        problems += (why for at, why in failed.items() if len(found[at]) < WORDINGS)
    return [list(kept.values()) for kept in found]


def _question_in(reply: str) -> str:
    """Small models answer the question, or wrap their wording in chatter and quotation marks."""
    for line in wording.tidy(reply.replace("\0", "")).splitlines():
        text = _LEAD_IN.sub("", line.strip()).strip(' "“”')
        if "?" in text:
            text = text[: text.index("?") + 1].rpartition('"')[2]
        elif not (text.endswith(".") and wording.asks(text)):
            continue
        if not re.search(r"\brewrit", text, re.I):
            return text
    return ""


def _same(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())
