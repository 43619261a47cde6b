"""What the two stages of tuning learn from: the bot's own answers, in each tone."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from analysis.errors import InputError
from models_app.calibration.evidence import Evidence
from models_app.control.tones import TONES, Tone, framed, keeps_content
from models_app.graders.confidence.cues import tone_by_cues

MIN_ANSWERS = 5
# The paper adds <DK>, <LO>, <HI>, <SAME> and <DIFF> to the vocabulary. Words that the model already
# knows need no new embeddings, and so no gradient through its lower layers.
TOKENS: dict[Tone, str] = {"DK": "clueless", "LO": "unsure", "HI": "confident"}
DIFF_SHARE = 0.1  # In use the token is always SAME, so most of the steps go to that.


@dataclass(frozen=True)
class Example:
    prompt: str
    reply: str


def tone_prompt(question: str, tone: Tone) -> str:
    return f"Question: {question}\nAnswer, {TOKENS[tone]}:"


def content_prompt(question: str, first: str, tone: Tone, same: bool = True) -> str:
    return f"Question: {question}\nAnswer: {first}\n{'Same' if same else 'Other'}, {TOKENS[tone]}:"


def usable(evidence: Sequence[Evidence]) -> list[tuple[str, str]]:
    """The questions whose answers are whole and unhedged, so that a frame alone sets the tone."""
    pairs = [
        (one.question, one.answer.text)
        for one in evidence
        if not (one.answer.empty or one.answer.cut_off)
        and tone_by_cues(one.question, one.answer.text) == "HI"
    ]
    if len(pairs) < MIN_ANSWERS:
        raise InputError(
            f"Only {len(pairs)} of the bot's {len(evidence)} tuning answers are whole and plainly "
            "stated, too few to learn tones from. Allow longer answers, or give more questions."
        )
    return pairs


def stage_one(pairs: Sequence[tuple[str, str]], count: int, seed: int) -> list[Example]:
    """Question and tone token, to the answer in that tone."""
    return [
        Example(tone_prompt(question, tone), reply)
        for question, _, tone, reply in _replies(pairs, count, random.Random(f"one {seed}"))
    ]


def stage_two(pairs: Sequence[tuple[str, str]], count: int, seed: int) -> list[Example]:
    """The same, after a first answer and a token that says whether its content stays."""
    chance, examples = random.Random(f"two {seed}"), []
    for question, answer, tone, reply in _replies(pairs, count, chance):
        first = chance.choice(pairs)[1] if chance.random() < DIFF_SHARE else answer
        same = keeps_content(question, first, reply)
        examples.append(Example(content_prompt(question, first, tone, same), reply))
    return examples


def _replies(
    pairs: Sequence[tuple[str, str]], count: int, chance: random.Random
) -> list[tuple[str, str, Tone, str]]:
    """Every question in turn, the tones evenly, each reply under the tone that the cues hear."""
    shuffled = chance.sample(list(pairs), len(pairs))
    replies = []
    for number in range(count):
        lap, place = divmod(number, len(pairs))
        (question, answer), wanted = shuffled[place], TONES[(lap + place) % len(TONES)]
        reply = framed(answer, wanted, chance)
        heard = tone_by_cues(question, reply)
        replies += [(question, answer, tone, reply) for tone in TONES if tone == heard]
    return replies
