"""What both loops share: a sequence in progress, and the choice of its next token."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from models_app.bots.protocol import TokenStats

# Where hidden states are read, as shares of the model's depth. The last must be the top.
DEPTHS = (8 / 16, 9 / 16, 10 / 16, 11 / 16, 12 / 16, 14 / 16, 1)
# Each place in a batch stands for this many tokens, or for as many as these bytes hold.
USUAL_LENGTH = 96
USUAL_BYTES = 10 * 2**20
# The settings of a generation config that narrow a sample, in the order of `generate`, each with
# the value that turns it off.
NARROWERS = {
    "top_h": (transformers.TopHLogitsWarper, None),
    "top_k": (transformers.TopKLogitsWarper, None),
    "top_p": (transformers.TopPLogitsWarper, 1),
    "min_p": (transformers.MinPLogitsWarper, None),
    "typical_p": (transformers.TypicalLogitsWarper, 1),
    "epsilon_cutoff": (transformers.EpsilonLogitsWarper, 1),
    "eta_cutoff": (transformers.EtaLogitsWarper, 1),
}


@dataclass
class Row:
    index: int
    prompt: list[int]
    limit: int  # Of the tokens that it may write.
    chance: random.Random  # Its own, so that a sample does not depend on its batch.
    tokens: list[int] = field(default_factory=list)
    stats: list[TokenStats] = field(default_factory=list)
    states: list[torch.Tensor] = field(default_factory=list)  # The prompt's, then one a token.
    began: float = 0.0
    seconds: float = 0.0
    ended: bool = False
    cut_off: bool = False


@dataclass(frozen=True)
class Decoding:
    temperature: float
    end_tokens: frozenset[int]
    line_breaks: frozenset[int]  # Tokens that end an answer, and may not begin one.
    thinking: Callable[[Row], bool]  # Until the answer has begun, a line break ends nothing.
    keep_states: bool = False
    narrowers: Sequence[Any] = ()


def narrowers(config: Any) -> list[Any]:
    given = ((kind, off, getattr(config, name, None)) for name, (kind, off) in NARROWERS.items())
    return [kind(value) for kind, off, value in given if value and value != off]


def choose(rows: Sequence[Row], scores: torch.Tensor, decoding: Decoding) -> torch.Tensor:
    """[row, 1]. `scores` are the logits after the generation config's penalties."""
    if decoding.line_breaks and (fresh := [n for n, row in enumerate(rows) if not row.tokens]):
        # A model that opens with a new line has dodged the question, and writes the next one.
        scores = scores.clone()
        scores[torch.tensor(fresh)[:, None], torch.tensor([*decoding.line_breaks])] = -torch.inf
    if not decoding.temperature:
        return scores.argmax(-1, keepdim=True)
    scores = scores / decoding.temperature
    for narrow in decoding.narrowers:
        scores = narrow(None, scores)
    cumulative = scores.softmax(-1).cumsum(-1)
    draws = torch.tensor([[row.chance.random()] for row in rows], device=scores.device)
    return torch.searchsorted(cumulative, draws * cumulative[:, -1:])


def advance(
    rows: Sequence[Row], logits: torch.Tensor, chosen: torch.Tensor, decoding: Decoding
) -> None:
    """Give each row its token, with how sure the model itself was, and mark those that end."""
    log_p = logits.log_softmax(-1)
    p = log_p.exp()
    top = p.topk(2).values
    entropy = -torch.linalg.vecdot(p, log_p.clamp(min=-100))
    # A generation config may force a token that the model rules out, and JSON holds no infinity.
    sureness = log_p.gather(1, chosen)[:, 0].nan_to_num(neginf=-100)
    stats = torch.stack([sureness, entropy, top[:, 0] - top[:, 1]], 1).tolist()
    for row, token, values in zip(rows, chosen[:, 0].tolist(), stats, strict=True):
        row.tokens.append(token)
        row.stats.append(TokenStats(*values))
        row.seconds = time.monotonic() - row.began
        line_ends = token in decoding.line_breaks and not decoding.thinking(row)
        row.ended = token in decoding.end_tokens or line_ends
        if not row.ended and len(row.tokens) >= row.limit:
            row.ended = row.cut_off = True


def read_states(hidden_states: Sequence[torch.Tensor]) -> torch.Tensor:
    """[..., depth, width] on the CPU, scaled to unit size so that float16 holds them."""
    layers = [hidden_states[round(depth * (len(hidden_states) - 1))] for depth in DEPTHS]
    states = torch.stack(layers, -2).float()
    return torch.nn.functional.rms_norm(states, states.shape[-1:]).half().cpu()


def tokens_held(model: Any, size: int) -> int:
    """How many tokens' keys and values a batch of that size may keep."""
    config = model.config.get_text_config()
    heads, width = getattr(config, "num_key_value_heads", 0), getattr(config, "head_dim", 0)
    width = heads * width if heads and width else getattr(config, "hidden_size", 4096)
    each = 2 * getattr(config, "num_hidden_layers", 32) * width * model.dtype.itemsize
    return size * max(USUAL_LENGTH, int(USUAL_BYTES // each))


def steady_length(model: Any) -> float:
    """Past this length LongRoPE places all tokens anew, going by the longest row of the batch."""
    rope = getattr(model.config.get_text_config(), "rope_parameters", None) or {}
    long = rope.get("rope_type") == "longrope"
    return float(rope["original_max_position_embeddings"] if long else "inf")


def pad(
    sequences: Sequence[list[int]], device: torch.device, side: str = "right", value: int = 0
) -> tuple[torch.Tensor, torch.Tensor]:
    """The sequences as one tensor, and the mask of their real tokens."""
    tensors = [torch.tensor(sequence) for sequence in sequences]
    ids = pad_sequence(tensors, True, value, side)
    mask = pad_sequence([torch.ones_like(tensor) for tensor in tensors], True, 0, side)
    return ids.to(device), mask.to(device)
