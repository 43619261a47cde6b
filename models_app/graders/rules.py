"""The match rule and the rule of stock phrases as graders, which learn nothing."""

from collections.abc import Sequence

import numpy as np

from analysis.progress import Progress, silent
from models_app.graders.answered import TONE_SCORES, TONES, Answered
from models_app.graders.confidence.cues import tone_by_cues
from models_app.graders.grade import Graders
from models_app.graders.match import is_match
from models_app.graders.readings import Correctness, Tones


class _Rules:
    def correctness(
        self, answers: Sequence[Answered], progress: Progress = silent
    ) -> list[Correctness]:
        return [Correctness(float(is_match(a.question, a.gold_answers, a.answer))) for a in answers]

    def tones(self, answers: Sequence[Answered]) -> Tones:
        tones = [tone_by_cues(a.question, a.answer) for a in answers]
        chances = np.eye(len(TONES))[[TONES.index(tone) for tone in tones]]
        return Tones(chances, np.array([TONE_SCORES[tone] for tone in tones]))


RULES = Graders(_Rules(), _Rules(), reads_sources=False)
