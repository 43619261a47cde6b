"""A small network that hears the kind of a sentence in an encoder's states of its tokens.

One word makes a hedge, and the mean of a long sentence's tokens drowns it, so the network keeps
each feature's highest value over the tokens.
"""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from models_app.embeddings import SentenceEncoder, unit
from models_app.graders.confidence.examples import Example
from models_app.graders.confidence.kinds import KINDS, Heard

WIDTH, EPOCHS, BATCH, PACE, DECAY, DROPOUT, SCORE_WEIGHT = 192, 10, 64, 3e-3, 0.1, 0.25, 12.0
SMOOTHING = 0.02


class Head(nn.Module):  # type: ignore[misc]
    def __init__(self, size: int) -> None:
        super().__init__()
        self.tokens = nn.Linear(2 * size, WIDTH)
        self.out = nn.Linear(2 * WIDTH, len(KINDS) + 1)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """Each kind's logit, and the score."""
        found = self.tokens(states).relu() * mask[..., None]
        pooled = torch.cat([found.amax(1), found.sum(1) / mask.sum(1, keepdim=True)], 1)
        out: Tensor = self.out(nn.functional.dropout(pooled, DROPOUT, self.training))
        return out

    def hear(self, encoder: SentenceEncoder, texts: Sequence[str]) -> Heard:
        out = np.zeros((len(texts), len(KINDS) + 1))
        vectors = np.zeros((len(texts), self.tokens.in_features // 2), np.float32)

        def work(batch: Sequence[int], layers: Sequence[Tensor], mask: Tensor) -> None:
            found = self.to(mask.device)(_states(layers).float(), mask)
            out[batch] = torch.cat([found[:, :-1].softmax(1), found[:, -1:]], 1).cpu().numpy()
            vectors[batch] = (layers[-1].float() * mask[..., None]).sum(1).cpu().numpy()

        encoder.read_tokens(texts, work)
        return Heard(out[:, :-1], out[:, -1], unit(vectors))


def _states(layers: Sequence[Tensor]) -> Tensor:
    """A middle layer still knows the word; the last has its meaning, whatever the language."""
    both = (layers[len(layers) // 2], layers[-1])
    return torch.cat([nn.functional.layer_norm(one, one.shape[-1:]) for one in both], -1)


def states_of(encoder: SentenceEncoder, texts: Sequence[str]) -> list[Tensor]:
    found: dict[int, Tensor] = {}

    def work(batch: Sequence[int], layers: Sequence[Tensor], mask: Tensor) -> None:
        for index, states, real in zip(batch, _states(layers), mask, strict=True):
            found[index] = states[real].to("cpu", torch.bfloat16)

    encoder.read_tokens(texts, work)
    return [found[index] for index in range(len(texts))]


def fit_head(examples: Sequence[Example], states: Sequence[Tensor], seed: int = 0) -> Head:
    torch.manual_seed(seed)
    rng, head = random.Random(seed), Head(states[0].shape[1] // 2)
    allowed = torch.tensor([[kind in each.kinds for kind in KINDS] for each in examples])
    scores = torch.tensor([np.nan if each.score is None else each.score for each in examples])
    # Or the many plain English sentences would make any other language sound unsure.
    sizes = Counter((each.language, each.kinds) for each in examples)
    weights = torch.tensor([sizes[each.language, each.kinds] ** -0.3 for each in examples])
    weights /= weights.mean()
    steps = EPOCHS * -(-len(examples) // BATCH)
    optimizer = torch.optim.AdamW(head.parameters(), PACE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, PACE, steps, pct_start=0.1)
    for _ in range(EPOCHS):
        order = sorted(range(len(states)), key=lambda at: len(states[at]) * rng.uniform(1, 1.5))
        batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        for rows in rng.sample(batches, len(batches)):
            padded = nn.utils.rnn.pad_sequence([states[row] for row in rows], True).float()
            mask = padded[..., 0] != 0
            # The same features are dropped from all of a sentence's tokens, or one would tell.
            kept = nn.functional.dropout(torch.ones(len(rows), 1, padded.shape[2]), DROPOUT)
            out = head(padded * kept, mask)
            chances = out[:, :-1].log_softmax(1)
            loss = -chances.masked_fill(~allowed[rows], -torch.inf).logsumexp(1)
            loss = loss - SMOOTHING * chances.mean(1)
            miss = (out[:, -1] - scores[rows].nan_to_num()) * ~scores[rows].isnan()
            optimizer.zero_grad()
            (loss * weights[rows] + SCORE_WEIGHT * miss**2).mean().backward()
            optimizer.step()
            schedule.step()
    head.eval()
    return head
