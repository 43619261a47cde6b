"""What both decoding loops share: a sequence in progress, and the choice of its next token."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch

from models_app.bots.protocol import TokenStats

# Where hidden states are read, as shares of the model's depth. The last must be the top.
DEPTHS = (8 / 16, 9 / 16, 10 / 16, 11 / 16, 12 / 16, 14 / 16, 1)


@dataclass(frozen=True)
class Decoding:
    max_tokens: int
    temperature: float
    end_tokens: frozenset[int]
    line_breaks: frozenset[int]  # Tokens that end an answer, and may not begin one.
    keep_states: bool = False


@dataclass
class Row:
    index: int
    prompt: list[int]
    chance: random.Random  # Its own, so that a sample does not depend on its batch.
    tokens: list[int] = field(default_factory=list)
    stats: list[TokenStats] = field(default_factory=list)
    states: list[torch.Tensor] = field(default_factory=list)  # The prompt's, then one a token.
    ended: bool = False
    cut_off: bool = False


def advance(rows: Sequence[Row], logits: torch.Tensor, decoding: Decoding) -> None:
    """Give each row its next token, and mark those that this ends."""
    log_p = logits.float().log_softmax(-1)
    p = log_p.exp()
    top = p.topk(2)
    entropy = -torch.linalg.vecdot(p, log_p.clamp(min=-100))
    if decoding.line_breaks and (fresh := [n for n, row in enumerate(rows) if not row.tokens]):
        # A model that opens with a new line has dodged the question, and writes the next one.
        log_p[torch.tensor(fresh)[:, None], torch.tensor([*decoding.line_breaks])] = -torch.inf
    if decoding.temperature:
        cumulative = (log_p / decoding.temperature).softmax(-1).cumsum(-1)
        draws = torch.tensor([[row.chance.random()] for row in rows], device=p.device)
        chosen = torch.searchsorted(cumulative, draws * cumulative[:, -1:])
    else:
        chosen = log_p.argmax(-1, keepdim=True)
    margin = top.values[:, 0] - top.values[:, 1]
    stats = torch.stack([log_p.gather(1, chosen)[:, 0], entropy, margin], 1).tolist()
    for row, token, values in zip(rows, chosen[:, 0].tolist(), stats, strict=True):
        row.tokens.append(token)
        row.stats.append(TokenStats(*values))
        row.ended = token in decoding.end_tokens or token in decoding.line_breaks
        if not row.ended and len(row.tokens) >= decoding.max_tokens:
            row.ended = row.cut_off = True


def read_states(hidden_states: Sequence[torch.Tensor]) -> torch.Tensor:
    """[..., depth, width] on the CPU, scaled to unit size so that float16 holds them."""
    layers = [hidden_states[round(depth * (len(hidden_states) - 1))] for depth in DEPTHS]
    states = torch.stack(layers, -2).float()
    return torch.nn.functional.rms_norm(states, states.shape[-1:]).half().cpu()
