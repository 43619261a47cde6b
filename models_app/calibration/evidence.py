"""A bot's answers with all that a calibrator may look at, kept on disk as they come.

Answering is nearly all the cost of a run. Each shard of answers is filed under a hash of the bot
and its questions, so a killed run resumes, and control reuses what calibration gathered.
"""

import hashlib
import json
import re
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from analysis.progress import Progress, part_of, silent
from annotation.tasks.conversations import sources_of
from models_app.bots.protocol import (
    DEFAULT_SETTINGS,
    Bot,
    BotSettings,
    Prompt,
    Reply,
    TokenStats,
    WithSources,
    question_of,
)
from models_app.graders.match import words

if TYPE_CHECKING:
    from models_app.bots.huggingface import HuggingFaceBot, States

# A killed run loses one shard. A local model runs below its speed while a shard's last answers end.
SHARD_SIZE = 1024
SERVED_SHARD_SIZE = 256
KEPT_DAYS = 14
SAMPLES = 4  # Further answers drawn from a bot whose hidden states cannot be read.


@dataclass(frozen=True)
class Evidence:
    question: str
    answer: Reply
    samples: tuple[str, ...] = ()
    # [pool, depth, width]. The pools are the question's mean and last state, then the answer's.
    pooled: NDArray[np.float16] | None = None
    states: NDArray[np.float16] | None = None  # The top layer over question and answer.
    in_sources: float | None = None  # The share of the answer's words that its sources have.


def local(bot: Bot) -> "HuggingFaceBot | None":
    """The bot, if its weights are here. Told without importing torch, which a server spares."""
    return cast("HuggingFaceBot", bot) if hasattr(bot, "tokenizer") else None


def observe(
    bot: Bot, questions: Sequence[Prompt], settings: BotSettings, progress: Progress = silent
) -> list[Evidence]:
    """Ask the bot, reading its hidden states if it has any, and sampling it if not."""
    if not (model := local(bot)):
        return _sample(bot, questions, settings, progress)
    seen: dict[int, tuple[NDArray[np.float16], NDArray[np.float16]]] = {}

    def keep(index: int, states: "States") -> None:
        parts = (states.question.numpy(), states.answer.numpy())
        pools = [pool for part in parts for pool in (part.mean(0, np.float32), part[-1])]
        seen[index] = np.array(pools, np.float16), np.concatenate([part[:, -1] for part in parts])

    answers = model.answer(questions, settings, progress, observe=keep)
    return [
        _evidence(question, answer, (), *seen.get(index, (None, None)))
        for index, (question, answer) in enumerate(zip(questions, answers, strict=True))
    ]


def _evidence(
    prompt: Prompt,
    answer: Reply,
    samples: tuple[str, ...] = (),
    pooled: NDArray[np.float16] | None = None,
    states: NDArray[np.float16] | None = None,
) -> Evidence:
    given = prompt.sources if isinstance(prompt, WithSources) else []
    sources = given if answer.sources is None else sources_of(answer.sources)
    known = {word for source in sources for word in words(source["text"])}
    said = words(answer.text) if sources else []
    share = sum(word in known for word in said) / len(said) if said else None
    return Evidence(question_of(prompt), answer, samples, pooled, states, share)


def _sample(
    bot: Bot, questions: Sequence[Prompt], settings: BotSettings, progress: Progress
) -> list[Evidence]:
    rounds, n, draws = [], len(questions), SAMPLES + 1
    for draw in range(draws):
        drawn = replace(settings, temperature=1.0, seed=settings.seed + draw) if draw else settings
        rounds.append(bot.answer(questions, drawn, part_of(progress, draw * n, n, draws * n)))
    return [
        _evidence(question, answer, tuple(one.text for one in samples if not one.problem))
        for question, answer, *samples in zip(questions, *rounds, strict=True)
    ]


def listen(
    bot: Bot, questions: Sequence[Prompt], settings: BotSettings, progress: Progress = silent
) -> list[Evidence]:
    """Ask the bot, and keep only its answers."""
    answers = bot.answer(questions, settings, progress)
    return [_evidence(*pair) for pair in zip(questions, answers, strict=True)]


def identity(bot: Bot, settings: BotSettings) -> dict[str, Any]:
    """All that decides a bot's answers. A run may move to another device of the same precision."""
    record = bot.describe(settings)
    if "base_url" in record:  # The rest of a served bot's record grows as it answers.
        return {key: record[key] for key in ("bot", "base_url", "prompt")} | asdict(settings)
    return {key: value for key, value in record.items() if key != "device"}


@contextmanager
def workplace(bot: Bot, cache: Path, *run: Any) -> Iterator[Path]:
    """Where the run that `run` describes keeps its shards and checkpoints.

    A server may put another model under the same name at any time, so its answers are kept only
    until the run has finished.
    """
    _prune(cache)
    if local(bot):
        yield cache
    else:
        yield (own := cache / fingerprint(identity(bot, DEFAULT_SETTINGS), run))
        shutil.rmtree(own)


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=vars).encode()).hexdigest()[:32]


def gather(
    bot: Bot,
    questions: Sequence[Prompt],
    settings: BotSettings,
    cache: Path,
    progress: Progress = silent,
    stage: str = "Answering",
    ask: Callable[[Bot, Sequence[Prompt], BotSettings, Progress], list[Evidence]] = observe,
) -> list[Evidence]:
    """`ask` a shard at a time, skipping the shards that `cache` already holds."""
    cache.mkdir(parents=True, exist_ok=True)
    gathered: list[Evidence] = []
    who = identity(bot, settings)
    size = SERVED_SHARD_SIZE if "base_url" in who else SHARD_SIZE
    for start in range(0, len(questions), size):
        asked = list(questions[start : start + size])
        shard = cache / fingerprint(who, asked)
        if not shard.is_dir():
            report = part_of(progress, start, len(asked), len(questions), stage)
            _write(ask(bot, asked, settings, report), shard)
        shard.touch()
        gathered += _read(shard)
        progress(len(gathered), len(questions), stage)
    return gathered


def _prune(cache: Path) -> None:
    """Drop what no run has used for a while: hidden states take about 110 kB a question."""
    for entry in cache.glob("*"):
        if re.fullmatch("[0-9a-f]{32}|tmp.*", entry.name) and (
            time.time() - entry.stat().st_mtime > KEPT_DAYS * 86_400
        ):
            shutil.rmtree(entry, ignore_errors=True)


def _answer(data: dict[str, Any]) -> Reply:
    return replace(Reply(**data), tokens=tuple(TokenStats(**token) for token in data["tokens"]))


def _write(shard: Sequence[Evidence], folder: Path) -> None:
    rows = [
        {
            "question": one.question,
            "answer": asdict(one.answer),
            "samples": one.samples,
            "in_sources": one.in_sources,
            "length": 0 if one.states is None else len(one.states),
        }
        for one in shard
    ]
    # Written aside and renamed, so that a shard is whole or absent.
    with TemporaryDirectory(dir=folder.parent) as aside:
        draft = Path(aside) / "shard"
        draft.mkdir()
        (draft / "answers.json").write_text(json.dumps(rows))
        if states := [one.states for one in shard if one.states is not None]:
            np.save(draft / "states.npy", np.concatenate(states))
            np.save(draft / "pooled.npy", [one.pooled for one in shard if one.pooled is not None])
        if not folder.is_dir():  # Another worker may have been quicker.
            draft.rename(folder)


def _read(folder: Path) -> list[Evidence]:
    rows = json.loads((folder / "answers.json").read_text())
    if lengths := [row["length"] for row in rows if row["length"]]:
        states = np.split(np.load(folder / "states.npy", mmap_mode="r"), np.cumsum(lengths)[:-1])
        arrays = zip(np.load(folder / "pooled.npy", mmap_mode="r"), states, strict=True)
    return [
        Evidence(
            row["question"],
            _answer(row["answer"]),
            tuple(row["samples"]),
            pooled,
            top,
            row.get("in_sources"),
        )
        for row in rows
        for pooled, top in [next(arrays) if row["length"] else (None, None)]
    ]
