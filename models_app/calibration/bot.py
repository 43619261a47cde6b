"""A bot with a calibrator: the same answers, each with its chance of being correct."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.progress import Progress, part_of, silent
from models_app.bots.loading import folder_of, is_own, is_served, load_bot, trained_module
from models_app.bots.protocol import DEFAULT_SETTINGS, Bot, BotSettings, Prompt, Reply
from models_app.calibration.calibrator import Calibrator
from models_app.calibration.evidence import SHARD_SIZE, observe
from models_app.calibration.folders import reading

FILE = "calibrator.json"


@dataclass(frozen=True)
class CalibratedBot:
    base: Bot
    asking: BotSettings
    calibrator: Calibrator

    def answer(
        self,
        questions: Sequence[Prompt],
        settings: BotSettings = DEFAULT_SETTINGS,
        progress: Progress = silent,
    ) -> list[Reply]:
        """Asks as in training, whatever `settings` say: the calibrator knows no other way."""
        answers: list[Reply] = []
        for start in range(0, len(questions), SHARD_SIZE):
            shard = questions[start : start + SHARD_SIZE]
            report = part_of(progress, start, len(shard), len(questions))
            seen = observe(self.base, shard, self.asking, report)
            chances = self.calibrator.predict(seen).tolist()
            answers += [
                replace(one.answer, p_correct=chance)
                for one, chance in zip(seen, chances, strict=True)
            ]
        return answers

    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]:
        return self.base.describe(self.asking) | {"calibrated": True}

    def as_json(self) -> dict[str, Any]:
        record = self.base.describe(self.asking)
        # Another commit has other hidden states, of which the calibrator would make nonsense.
        pinned = record["revision"] and not (is_served(record["bot"]) or folder_of(record["bot"]))
        return {
            "bot": f"{record['bot']}@{record['revision']}" if pinned else record["bot"],
            "settings": asdict(self.asking),
            "calibrator": self.calibrator.as_json(),
        }

    @classmethod
    def from_json(
        cls, data: Mapping[str, Any], base: Bot | None = None, **endpoint: Any
    ) -> "CalibratedBot":
        """A server's address always comes from the caller, so a file cannot redirect a key."""
        calibrator = Calibrator.from_json(data["calibrator"])
        if base is None:
            require_untrained(data["bot"])
            if is_own(data["bot"]) and not endpoint.get("call"):
                raise InputError(
                    f"This was made from {data['bot']}, and a saved file may not choose code to "
                    "run or an address. Load it in Python, and give that bot as `base`."
                )
            base = load_bot(data["bot"], **endpoint)
        # Release 0.1 asked for brief answers without saying so.
        return cls(base, BotSettings(**{"brief": True} | data["settings"]), calibrator)


def require_untrained(name: str) -> None:
    if trained_module(name):
        raise InputError(f"{name} is the result of a run. Name the bot that it was made from.")


def load(folder: Path, base: Bot | None = None, **endpoint: Any) -> CalibratedBot:
    with reading(folder / FILE) as data:
        return CalibratedBot.from_json(data, base, **endpoint)
