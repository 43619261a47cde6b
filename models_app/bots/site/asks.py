"""The items that a bot has yet to make, and how its replies become them.

An item is one answer or, in a task of sets, a set: one sample of each of a question's wordings, or
all the samples of a question that has only one wording. A set that gains answers replaces the
smaller ones that it holds, so that a bot has one set for each question.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from statistics import fmean
from typing import Any

from django.utils.text import slugify

from annotation.actions.items import NewItem
from annotation.crowd.quality.review import set_aside
from annotation.files.writing import batched
from annotation.models import Item, Study
from annotation.tasks.conversations import sources_of
from models_app.bots.protocol import Prompt, Reply, question_of
from models_app.bots.site.prompting import answer_field, answers_in_sets, digest, inherited, prompts
from models_app.bots.storable import storable
from models_app.models import Bot

TOKENS = ("prompt_tokens", "completion_tokens")
_KEY_LENGTH = 400
_KEYS_AT_ONCE = 500


@dataclass
class Ask:
    """One item to be."""

    source: Item
    key: str
    slots: list[tuple[int, Prompt]]
    """The sample and the prompt of each of its answers."""
    earlier: list[Item]
    """The stored sets that hold some of them."""
    replies: dict[int, Reply] = field(default_factory=dict)
    """By their place in `slots`."""

    @cached_property
    def held(self) -> dict[int, str]:
        """The earlier sets' answers, by their place in `slots`."""
        held: dict[int, str] = {}
        for item in self.earlier:
            made = item.generation or {}
            places = count(made.get("sample", 1) - self.slots[0][0])
            filled = (at for at in places if at not in made.get("missing", ()))
            held.update(zip(filled, item.data["answers"], strict=False))
        return held

    @cached_property
    def open(self) -> list[int]:
        return [at for at in range(len(self.slots)) if at not in self.held]

    @property
    def problem(self) -> str:
        """The first prompt that went unanswered, and why."""
        for at, reply in sorted(self.replies.items()):
            if reply.problem:
                which = f", “{question_of(self.slots[at][1])[:100]}”" if len(self.slots) > 1 else ""
                return f"Item {self.source.key}{which}: {reply.problem}"
        return ""

    def item(self, bot: Bot, run_id: int) -> NewItem | None:
        """None if there is nothing new to store. A set that lacks answers needs two others."""
        new = {at: reply for at, reply in self.replies.items() if not reply.problem}
        texts = self.held | {at: storable(reply.text) for at, reply in new.items()}
        missing = [at for at in range(max([len(self.slots), *texts])) if at not in texts]
        if not (new or len(self.earlier) > 1) or (missing and len(texts) < 2):
            return None
        parts = [*map(_flags, new.values()), *(item.generation or {} for item in self.earlier)]
        logs = [log for part in parts if (log := part.get("log_probability")) is not None]
        generation: dict[str, Any] = {
            "run": run_id,
            "source": self.source.key,
            "sample": self.slots[0][0],
            "log_probability": round(sum(logs), 6) if len(logs) == len(parts) else None,
            "empty": any(part.get("empty") for part in parts),
            "cut_off": any(part.get("cut_off") for part in parts),
        }
        generation |= _costs(parts, [1] * len(new) + [len(i.data["answers"]) for i in self.earlier])
        if len(texts) == 1 and new[0].reasoning:
            generation["reasoning"] = storable(new[0].reasoning)
        if missing:
            generation["missing"] = missing
        if len(texts) == 1 and (chance := new[0].p_correct) is not None:
            generation["p_correct"] = chance
        source, written = self.source, answer_field(bot.study)
        assert written
        data = inherited(source, source.data) | {"bot": bot.name}
        data[written.name] = (
            [texts[at] for at in sorted(texts)] if written.kind == "texts" else texts[0]
        )
        if len(data.get("questions", ())) > 1:
            data["questions"] = [data["questions"][at] for at in sorted(texts)]
        extra = inherited(source, source.extra)
        if written.kind != "texts":
            _place_sources(bot, source, new[0], data, extra)
        return NewItem(self.key, data, extra, source.cluster, generation)


def open_asks(bot: Bot, sources: Iterable[Item], samples: int) -> Iterator[Ask]:
    """What the bot lacks of so many samples of each source. What was set aside stays so."""
    in_sets, numbers = answers_in_sets(bot.study), range(1, samples + 1)
    for batch in batched(sources, max(_KEYS_AT_ONCE // samples, 1)):
        keys = {(source, n): answer_key(source.key, bot, n) for source in batch for n in numbers}
        stored = {item.key: item for item in bot.study.items.filter(key__in=keys.values())}
        for source in batch:
            asked = prompts(bot.study.task_type, source.data, bot.with_sources)
            for group in [[*numbers]] if in_sets and len(asked) == 1 else [[n] for n in numbers]:
                earlier = [stored[keys[source, n]] for n in group if keys[source, n] in stored]
                if any(not in_sets or item.kind != Item.Kind.ITEM for item in earlier):
                    continue
                slots = [(n, prompt) for n in group for prompt in asked]
                ask = Ask(source, keys[source, group[0]], slots, earlier)
                if ask.open or len(earlier) > 1:
                    yield ask


def answer_key(source_key: str, bot: Bot, sample: int) -> str:
    """The same for every attempt, so the unique index on keys lets no answer in twice."""
    if len(source_key) > _KEY_LENGTH:
        source_key = f"{source_key[:_KEY_LENGTH]}-{digest(source_key).hex()}"
    short_name = slugify(bot.name.rpartition("/")[2].rpartition(":")[2])[:30]
    return f"{source_key}/{short_name}-{digest(bot.name).hex()[:8]}/{sample}"


def retire_smaller_sets(study: Study, made: Sequence[tuple[Ask, NewItem]]) -> int:
    """Makes way for these sets, in their transaction. Says how many others it set aside.

    A set that anyone has seen, or that a sample was drawn among, keeps its votes under a new id.
    """
    sizes = {
        key: len(new.data["answers"])
        for ask, new in made
        for key in (ask.key, *(item.key for item in ask.earlier))
    }
    kept = 0
    for keys in batched(sizes, _KEYS_AT_ONCE):
        stored = study.items.filter(key__in=keys).select_for_update().order_by("pk")
        ids = [item.pk for item in stored if len(item.data["answers"]) < sizes[item.key]]
        smaller = study.items.filter(pk__in=ids)
        smaller.filter(votes=None, leases=None, reviewed=False, study__samples=None).delete()
        for item in smaller:
            smaller.filter(pk=item.pk).update(key=f"{item.key}~{item.pk}")
            item.refresh_from_db()
            set_aside(item, True, None)
            kept += 1
    return kept


def _place_sources(
    bot: Bot, source: Item, reply: Reply, data: dict[str, Any], extra: dict[str, Any]
) -> None:
    """An answer's sources are those that its bot names, or else those that it was given."""
    field = next((f for f in bot.study.task_type.fields if f.name == "sources"), None)
    if reply.sources is not None:
        named = storable(list(reply.sources))
        extra.pop("sources", None)
        if field is None or field.kind not in ("sources", "texts"):
            extra["sources"] = named
        else:
            texts = [one["text"] for one in sources_of(named)]
            data["sources"] = named if field.kind == "sources" else texts
    elif bot.with_sources and "sources" in source.data:
        data["sources"] = source.data["sources"]
    elif field and field.kind == "sources":
        data.pop("sources", None)


def _flags(reply: Reply) -> dict[str, Any]:
    names = ("log_probability", "empty", "cut_off", *TOKENS)
    return {name: getattr(reply, name) for name in names} | {"latency": reply.seconds}


def _costs(parts: list[dict[str, Any]], answers: list[int]) -> dict[str, Any]:
    """A set has its answers' mean latency, and the sum of their tokens."""
    known = {name for name in ("latency", *TOKENS) if all(p.get(name) is not None for p in parts)}
    costs = {name: sum(p[name] for p in parts) if name in known else None for name in TOKENS}
    latency = fmean([p["latency"] for p in parts], answers) if "latency" in known else None
    return {"latency": latency and round(latency, 4)} | costs
