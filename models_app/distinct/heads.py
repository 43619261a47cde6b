"""The heads: a small network on the NLI model's hidden states. Importing this loads torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load, save
from torch import nn
from torch.nn import functional

from annotation.files.saving import whole_file
from models_app.distinct.lessons import Lesson
from models_app.distinct.states import OF_REPLY, OF_WORDS, Reading, States

HIDDEN = 96
EPOCHS, BATCH, RATE = 10, 32, 2e-3

Tensor = Any


class Heads(nn.Module):  # type: ignore[misc]
    """Each word sees its neighbours and the whole reply. The reply is judged by its words."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(4 * width))
        self.register_buffer("spread", torch.ones(4 * width))
        self.word = nn.Linear(width, HIDDEN)
        self.neighbours = nn.Conv1d(HIDDEN, HIDDEN, 3, padding=1)
        self.context = nn.Linear(HIDDEN, HIDDEN)
        self.of_words = nn.Linear(HIDDEN, len(OF_WORDS))
        self.of_reply = nn.Linear(3 * HIDDEN, len(OF_REPLY))
        self.of_whole = nn.Linear(3 * width, len(OF_REPLY))

    def forward(self, batch: Sequence[States]) -> tuple[Tensor, Tensor]:
        """Logits for each word, padded, and for each reply."""
        width = self.word.in_features
        words = _padded([one.words for one in batch])
        there = _padded([np.ones((len(one.words), 1)) for one in batch])
        whole = _padded([one.whole for one in batch])
        words = (words - self.centre[:width]) / self.spread[:width]
        whole = (whole - self.centre[width:]) / self.spread[width:]
        words = functional.dropout1d(words.mT, 0.3, self.training).mT
        own = self.word(words).relu() * there
        around = self.neighbours(own.mT).mT + self.context(own.amax(1, keepdim=True))
        own = (own + around.relu()) * there
        of_words = self.of_words(own) + 30 * (there - 1)
        likely = (of_words[..., :1].softmax(1) * own).sum(1)
        pooled = torch.cat([own.amax(1), own.sum(1) / there.sum(1), likely], 1)
        direct = self.of_whole(functional.dropout(whole, 0.3, self.training))
        return of_words, self.of_reply(pooled) + direct / 10

    def read(self, states: States) -> Reading:
        with torch.inference_mode():
            of_words, of_reply = self([states])
        words, telling = of_words[0].sigmoid().numpy().T
        return Reading(words, telling, dict(zip(OF_REPLY, of_reply[0].tolist(), strict=True)))

    def save(self, file: Path) -> None:
        with whole_file(file) as out:
            out.write(save({name: one.half() for name, one in self.state_dict().items()}))

    @classmethod
    def load(cls, file: Path) -> "Heads":
        weights = load(file.read_bytes())
        heads = cls(weights["word.weight"].shape[1])
        heads.load_state_dict(weights)
        heads.eval()
        return heads


def fit_heads(lessons: Sequence[Lesson], states: Sequence[States]) -> Heads:
    order = sorted(range(len(lessons)), key=lambda at: len(states[at].words))
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    samples = np.vstack([one.words for one in states[::5]]), np.array([s.whole for s in states])
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        heads = Heads(samples[0].shape[1])
        heads.centre[:] = torch.tensor(np.concatenate([one.mean(axis=0) for one in samples]))
        heads.spread[:] = torch.tensor(np.concatenate([one.std(axis=0) for one in samples])) + 1e-3
        optimiser = torch.optim.AdamW(heads.parameters(), RATE, weight_decay=0.3)
        steps = EPOCHS * len(batches)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.1)
        for step in torch.cat([torch.randperm(len(batches)) for _ in range(EPOCHS)]):
            of_words, of_reply = heads([states[at] for at in batches[step]])
            own = [lessons[at] for at in batches[step]]
            words = _loss(of_words, _padded([lesson.of_words for lesson in own], np.nan))
            reply = _loss(of_reply, _padded([lesson.of_reply for lesson in own]))
            optimiser.zero_grad()
            (words[..., 0].sum() / 3 + words[..., 1].sum() / 30 + reply.sum()).backward()
            optimiser.step()
            schedule.step()
    heads.eval()
    return heads


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    each = functional.binary_cross_entropy_with_logits(
        logits, targets.nan_to_num(), reduction="none"
    )
    return each * ~targets.isnan() / BATCH


def _padded(arrays: Sequence[Any], value: float = 0) -> Tensor:
    tensors = [torch.as_tensor(array, dtype=torch.float32) for array in arrays]
    return nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=value)
