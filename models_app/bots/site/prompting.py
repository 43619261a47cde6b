"""Which of a study's items a bot is asked, in what words, and which items its answers become."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.utils.text import slugify

from annotation.actions.items import NewItem
from annotation.models import Item, Study
from annotation.tasks.base import Data, Field
from models_app.bots.protocol import Reply
from models_app.models import Bot

_KEY_LENGTH = 400
_BATCH = 500


@dataclass(frozen=True)
class Ask:
    """One item to be: a source item's questions, for one sample of one bot."""

    source: Item
    sample: int
    key: str
    prompts: list[str]


def answer_field(study: Study) -> Field | None:
    """What a bot writes in this study's task, if anything."""
    return next((field for field in study.task_type.fields if field.generated), None)


def has_questions(study: Study) -> bool:
    return answer_field(study) is not None and _asking(study).exists()


def sources(study: Study) -> Iterator[tuple[int, str]]:
    """The id and key of each question, and of one imported answer to each other question."""
    rows = _asking(study).values_list("pk", "key", "kind", "cluster", "data").order_by("pk")
    first_kind: dict[bytes, str] = {}
    for pk, key, kind, cluster, data in rows.iterator(2000):
        if asked := prompts(data):
            mark = _digest(repr((cluster, asked)))
            # The user's own questions keep their ids, even where two have the same words.
            if mark not in first_kind or first_kind[mark] == kind == Item.Kind.QUESTION:
                first_kind[mark] = kind
                yield pk, key


def unanswered(bot: Bot, samples: int, limit: int | None) -> Iterator[int]:
    """Those of the first `limit` sources that lack one of the bot's samples."""
    found = islice(sources(bot.study), limit)
    while batch := list(islice(found, max(_BATCH // samples, 1))):
        keys = {answer_key(key, bot, n): pk for pk, key in batch for n in range(1, samples + 1)}
        stored = _stored(bot, list(keys))
        yield from dict.fromkeys(pk for key, pk in keys.items() if key not in stored)


def open_asks(bot: Bot, ids: Sequence[int], sample: int) -> list[Ask]:
    found = bot.study.items.filter(pk__in=ids).order_by("pk")
    asks = [
        Ask(item, sample, answer_key(item.key, bot, sample), prompts(item.data)) for item in found
    ]
    stored = _stored(bot, [ask.key for ask in asks])
    return [ask for ask in asks if ask.key not in stored]


def prompts(data: Data) -> list[str]:
    if data.get("questions"):
        return list(data["questions"])
    if not data.get("question"):
        return []
    context = data.get("context") or []
    return ["\n".join([*([context] if isinstance(context, str) else context), data["question"]])]


def answer_key(source_key: str, bot: Bot, sample: int) -> str:
    """The same for every attempt, so the unique index on keys lets no answer in twice."""
    if len(source_key) > _KEY_LENGTH:
        source_key = f"{source_key[:_KEY_LENGTH]}-{_digest(source_key).hex()}"
    short_name = slugify(bot.name.rpartition("/")[2].rpartition(":")[2])[:30]
    return f"{source_key}/{short_name}-{_digest(bot.name).hex()[:8]}/{sample}"


def answered_item(ask: Ask, answers: Sequence[Reply], bot: Bot, run_id: int) -> NewItem:
    field = answer_field(bot.study)
    assert field
    # PostgreSQL cannot store a NUL, and no database half of a surrogate pair.
    texts = [a.text.replace("\0", "").encode(errors="replace").decode() for a in answers]
    known = [a.log_probability for a in answers if a.log_probability is not None]
    generation: dict[str, Any] = {
        "run": run_id,
        "source": ask.source.key,
        "sample": ask.sample,
        "log_probability": round(sum(known), 6) if len(known) == len(answers) else None,
        "empty": any(answer.empty for answer in answers),
        "cut_off": any(answer.cut_off for answer in answers),
    }
    if len(answers) == 1 and answers[0].p_correct is not None:
        generation["p_correct"] = answers[0].p_correct
    written = {field.name: texts if field.kind == "texts" else texts[0], "bot": bot.name}
    # The other columns of an imported answer may describe that answer, such as its grade.
    extra = ask.source.extra if ask.source.kind == Item.Kind.QUESTION else {}
    return NewItem(ask.key, ask.source.data | written, extra, ask.source.cluster, generation)


def _asking(study: Study) -> QuerySet[Item]:
    imported = study.items.filter(generation__isnull=True).exclude(kind=Item.Kind.CHECK)
    return imported.filter(data__has_any_keys=["question", "questions"])


def _stored(bot: Bot, keys: list[str]) -> set[str]:
    return set(bot.study.items.filter(key__in=keys).values_list("key", flat=True))


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=12).digest()
