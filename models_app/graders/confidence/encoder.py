"""A text encoder fine-tuned on people's labels of tone, as Mielke et al. did with BERT."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analysis.progress import Progress, silent
from models_app.graders.answered import TONE_SCORES, TONES, Answered
from models_app.graders.softmax import Matrix
from models_app.pretrained import MAX_CHARACTERS, loading, pinned

EPOCHS, BATCH, MAX_TOKENS = 3, 16, 128
# A study of a hundred labels still needs enough steps to learn; a huge one needs only so many.
FEWEST_STEPS, MOST_STEPS = 60, 1500
LARGE_VOCABULARY = 100_000


@dataclass(frozen=True)
class EncoderGrader:
    model: Any
    tokenizer: Any

    def tones(self, answers: Sequence[Answered]) -> tuple[Matrix, Matrix]:
        import torch

        from models_app.device import in_batches

        def classify(batch: Sequence[Answered]) -> list[list[float]]:
            with torch.inference_mode():
                rows: list[list[float]] = self.logits(batch).float().softmax(-1).tolist()
            return rows

        order = sorted(range(len(answers)), key=lambda at: -len(answers[at].answer))
        chances = np.zeros((len(answers), len(TONES)))
        batches = in_batches([answers[at] for at in order], classify)
        chances[order] = [row for batch in batches for row in batch]
        return chances, chances @ np.array(list(TONE_SCORES.values()))

    def logits(self, answers: Sequence[Answered]) -> Any:
        inputs = self.tokenizer(
            [a.question[:MAX_CHARACTERS] for a in answers],
            [a.spoken for a in answers],
            truncation=True,
            max_length=MAX_TOKENS,
            padding=True,
            return_tensors="pt",
        )
        return self.model(**inputs.to(self.model.device)).logits

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def load_encoder(name: str) -> EncoderGrader:
    """A saved grader, or a pretrained encoder with a new head."""
    with loading(name, "a text encoder"):
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        from models_app.device import hardware

        source, revision = pinned(name)
        tokenizer = AutoTokenizer.from_pretrained(
            source, revision=revision, trust_remote_code=False
        )
        if tokenizer.pad_token is None:
            raise ValueError("it has no padding token.")
        model = AutoModelForSequenceClassification.from_pretrained(
            source,
            revision=revision,
            id2label=dict(enumerate(TONES)),
            ignore_mismatched_sizes=True,
            dtype="float32",
            trust_remote_code=False,
        )
    return EncoderGrader(model.to(hardware().device).eval(), tokenizer)


def fine_tune(
    answers: Sequence[Answered], tones: Sequence[str], name: str, progress: Progress = silent
) -> EncoderGrader:
    import torch

    from models_app.device import halving

    torch.manual_seed(0)
    grader = load_encoder(name)
    model = grader.model.train()
    # A multilingual vocabulary is most of the model, and tuning it would pull languages apart.
    model.get_input_embeddings().requires_grad_(model.config.vocab_size < LARGE_VOCABULARY)
    steps = min(max(math.ceil(EPOCHS * len(answers) / BATCH), FEWEST_STEPS), MOST_STEPS)
    rng, order = random.Random(0), list[int]()
    while len(order) < steps * BATCH:
        order += rng.sample(range(len(answers)), len(answers))
    # Narrow encoders take, and need, larger steps.
    pace = 5e-5 * (768 / model.config.hidden_size)
    body = list(model.base_model.parameters())
    pretrained = {id(weights) for weights in body}
    head = [weights for weights in model.parameters() if id(weights) not in pretrained]
    # At the body's pace a new head stays near zero through a short run, and guesses one class.
    optimizer = torch.optim.AdamW([{"params": body}, {"params": head, "lr": 50 * pace}], pace)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (steps / 10), 1 - step / steps)
    )
    size = BATCH
    for step in range(steps):
        rows = order[step * BATCH : (step + 1) * BATCH]

        def backward(at_once: int, rows: list[int] = rows) -> None:
            optimizer.zero_grad()
            for start in range(0, len(rows), at_once):
                part = rows[start : start + at_once]
                truth = torch.tensor([TONES.index(tones[row]) for row in part], device=model.device)
                logits = grader.logits([answers[row] for row in part])
                (
                    torch.nn.functional.cross_entropy(logits, truth, reduction="sum") / BATCH
                ).backward()

        _, size = halving(backward, size)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        progress(step + 1, steps, "Fine-tuning")
    model.eval()
    return grader
