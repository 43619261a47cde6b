"""The controlled bot: answer, ask the calibrator, and answer again in the tone that fits."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.progress import Progress, part_of, silent
from models_app.bots.protocol import DEFAULT_SETTINGS, Bot, BotSettings, Prompt, Reply, question_of
from models_app.calibration.bot import CalibratedBot
from models_app.calibration.evidence import local
from models_app.calibration.folders import reading
from models_app.control.rewording import Prompted, Reworder, Tuned
from models_app.control.thresholds import Thresholds
from models_app.control.tones import Tone, keeps_content, language_spoken, prefixed
from models_app.graders.confidence.cues import tone_by_cues

FILE = "controlled-bot.json"
ADAPTER = "adapter"


def is_faithful(question: str, first: Reply, reworded: Reply) -> bool:
    whole = not (first.empty or reworded.empty or reworded.cut_off)
    return whole and keeps_content(question, first.text, reworded.text)


def final_text(question: str, first: Reply, reworded: Reply, tone: Tone) -> str:
    """The calibrator vouched for one answer in one tone, so a reply that left either is unused.

    That is checked only in English. In another language the answer gets a fixed hedge.
    """
    language = language_spoken(question, first.text)
    usable = (
        language == "en"
        and is_faithful(question, first, reworded)
        and tone_by_cues(question, reworded.text) == tone
    )
    return reworded.text if usable else prefixed(first.text, tone, language)


@dataclass(frozen=True)
class ControlledBot:
    calibrated: CalibratedBot
    thresholds: Thresholds
    reworder: Reworder

    def answer(
        self,
        questions: Sequence[Prompt],
        settings: BotSettings = DEFAULT_SETTINGS,
        progress: Progress = silent,
    ) -> list[Reply]:
        """The token statistics are the first answer's: they are about the content."""
        return [final for _, _, final in self.deliberate(questions, progress)]

    def deliberate(
        self, questions: Sequence[Prompt], progress: Progress = silent
    ) -> list[tuple[Reply, Tone, Reply]]:
        """For each question the first answer, the tone chosen for it, and the final answer."""
        if not questions:
            return []
        total, half = len(questions), len(questions) // 2
        firsts = self.calibrated.answer(questions, progress=part_of(progress, 0, half, total))
        tones = [self.thresholds.tone(first.p_correct or 0) for first in firsts]
        cases = list(zip(map(question_of, questions), firsts, tones, strict=True))
        reworded = self.reworder.answer(
            [self.reworder.request(asked, first.text, tone) for asked, first, tone in cases],
            self.calibrated.asking,
            part_of(progress, half, total - half, total),
        )
        return [
            (first, tone, first)
            if first.problem
            else (first, tone, replace(first, text=final_text(asked, first, again, tone)))
            for (asked, first, tone), again in zip(cases, reworded, strict=True)
        ]

    def describe(self, settings: BotSettings = DEFAULT_SETTINGS) -> dict[str, Any]:
        rewording = self.reworder.describe(self.calibrated.asking)
        control = {key: rewording[key] for key in ("prompt", "adapter") if key in rewording}
        return self.calibrated.describe() | {"control": control | asdict(self.thresholds)}

    def as_json(self) -> dict[str, Any]:
        return {"thresholds": asdict(self.thresholds)} | self.calibrated.as_json()


def load(folder: Path, base: Bot | None = None, **endpoint: Any) -> ControlledBot:
    with reading(folder / FILE) as data:
        thresholds = Thresholds(**data["thresholds"])
        calibrated = CalibratedBot.from_json(data, base, **endpoint)
    if not (model := local(calibrated.base)):
        return ControlledBot(calibrated, thresholds, Prompted(calibrated.base))
    if not (folder / ADAPTER / "adapter_model.safetensors").is_file():
        raise InputError(f"{folder} lacks {ADAPTER}/adapter_model.safetensors.")
    return ControlledBot(calibrated, thresholds, Tuned(model, folder / ADAPTER))
