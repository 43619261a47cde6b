"""What a training run can be told. Light enough for the web process to import."""

from dataclasses import dataclass
from typing import Literal

from analysis.errors import InputError
from models_app.bots.protocol import SHORT_FACTS, BotSettings

Grader = Literal["learned", "match"]

GRADERS: tuple[Grader, ...] = ("learned", "match")
MIN_QUESTIONS = 100
MAX_QUESTIONS = 100_000
MAX_STEPS = 10_000


@dataclass(frozen=True)
class RunSettings:
    asking: BotSettings = SHORT_FACTS
    seed: int = 0  # Of the split and of training.
    grader: Grader = "learned"
    # The rest is for control alone.
    target_accuracy: float = 0.8  # Of confident answers.
    min_confident: float = 0.08  # Share of all answers. It wins over the target.
    steps: int = 120  # Of both stages together.

    def __post_init__(self) -> None:
        if self.grader not in GRADERS:
            raise InputError(f"The grader must be learned or match, not {self.grader!r}.")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"The seed must be from 0 to {2**31 - 1}.")
        if not (0 < self.target_accuracy < 1 and 0 <= self.min_confident < 1):
            raise InputError("The target accuracy and the confident share must be from 0 to 1.")
        if not 3 <= self.steps <= MAX_STEPS:
            raise InputError(f"Training takes from 3 to {MAX_STEPS:,} steps.")


DEFAULT_RUN = RunSettings()
