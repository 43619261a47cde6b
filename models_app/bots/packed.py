"""Fast decoding for the common causal models: no token is computed twice, and none is padding.

Each forward pass holds one flat run of tokens: the next token of every answer under way, and as
many new questions as fit. Everything in a transformer but attention treats tokens one by one, so
only attention is replaced. Ours keeps each row's keys in a slot, and the prompt's opening once.
Questions of one pass that begin alike ("In which country") share those tokens too.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import AttentionInterface

from models_app.bots.decoding import Decoding, Row, advance, read_states

# Architectures whose only memory is softmax attention. The tests hold each to `generate`.
MODEL_TYPES = frozenset(
    {"llama", "mistral", "qwen2", "qwen3", "gemma", "gemma2", "gemma3_text", "phi3", "gpt2"}
    | {"gpt_neox", "olmo2", "smollm3", "granite"}
)
ATTENTION = "sayso_packed"
LIKE_LENGTH = 8  # Tokens.

KeysValues = tuple[torch.Tensor, torch.Tensor]
Span = tuple[int, int, int]  # A row's tokens in one pass: its slot, their first place, their count.


def supports(model: Any, longest: int) -> bool:
    """Whether this loop is exact for the model, on sequences of up to `longest` tokens."""
    config = model.config
    rope = getattr(config, "rope_parameters", None) or {}
    limits = (getattr(config, "sliding_window", None), rope.get("original_max_position_embeddings"))
    return config.model_type in MODEL_TYPES and all(longest <= (n or longest) for n in limits)


@dataclass(frozen=True)
class Group:
    """Rows that attend together, padded to one number of queries for attention alone."""

    slots: torch.Tensor  # [row]
    queries: torch.Tensor  # [row, query]: places in the flat run.
    real: torch.Tensor  # The places in `queries`, flattened, that are not padding.
    hidden: torch.Tensor  # [row, 1, 1, query, key]: keys that come after the query.


@dataclass
class Memory:
    """Keys and values by layer, and the layout of the pass under way."""

    slot_count: int
    slot_length: int
    opening: dict[int, KeysValues] = field(default_factory=dict)  # [head, key, width]
    own: dict[int, KeysValues] = field(default_factory=dict)  # [slot, head, key, width]
    groups: list[Group] = field(default_factory=list)
    # For each token of each row: its slot, its place in the slot, and its place in the flat run.
    places: tuple[torch.Tensor, ...] = ()
    owners: torch.Tensor | None = None  # For each place in the flat run, one of those tokens.

    def lay_out(self, run: list[int], *parts: Sequence[Span], device: torch.device) -> None:
        """Each part becomes a group. `run` is each of their tokens' place in the flat run."""
        self.groups, slots, places, start = [], [], [], 0
        flat = torch.tensor(run)
        for part in filter(None, parts):
            slot, first, count = torch.tensor(part).T
            steps = torch.arange(int(count.max()))
            real = steps < count[:, None]
            steps = steps.minimum(count[:, None] - 1)
            queries = flat[start + (count.cumsum(0) - count)[:, None] + steps]
            place = first[:, None] + steps
            hidden = torch.arange(int(place.max()) + 1) > place[:, None, None, :, None]
            tensors = (slot, queries, real.flatten().nonzero()[:, 0], hidden)
            self.groups.append(Group(*(tensor.to(device) for tensor in tensors)))
            slots.append(slot.repeat_interleave(count))
            places.append(place[real])
            start += int(count.sum())
        self.places = tuple(part.to(device) for part in (torch.cat(slots), torch.cat(places), flat))
        owners = {place: token for token, place in enumerate(run)}
        self.owners = torch.tensor([*owners.values()], device=device)


def attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    packed_memory: Memory,
    scaling: float | None = None,
    softcap: float | None = None,
    **unused: Any,
) -> tuple[torch.Tensor, None]:
    """Attention over the opening and each row's own slot. Inputs are [1, head, token, width]."""
    memory, layer = packed_memory, module.layer_idx
    _, heads, _, width = key.shape
    if layer not in memory.own:
        shape = (memory.slot_count, heads, memory.slot_length, width)
        memory.own[layer] = (value.new_zeros(shape), value.new_zeros(shape))
    keys, values = memory.own[layer]
    slots, places, run = memory.places
    keys[slots, :, places] = key[0].transpose(0, 1)[run].to(keys.dtype)
    values[slots, :, places] = value[0].transpose(0, 1)[run]
    opening_keys, opening_values = memory.opening.get(layer, (keys[0, :, :0], values[0, :, :0]))
    shared = opening_keys.shape[1]
    flat = (query[0].transpose(0, 1) * (scaling or width**-0.5)).unflatten(1, (heads, -1))
    outputs = []
    for group in memory.groups:
        length = group.hidden.shape[-1]
        # r: row, q: query, h: key head, g: query head of that key head, k: key, w: width.
        asked = flat[group.queries].to(keys.dtype)
        own = torch.einsum("rqhgw,rhkw->rhgqk", asked, keys[:, :, :length][group.slots])
        scores = torch.cat([torch.einsum("rqhgw,hkw->rhgqk", asked, opening_keys), own], -1)
        if softcap:
            scores = (scores / softcap).tanh() * softcap
        scores[..., shared:].masked_fill_(group.hidden, -torch.inf)
        weights = scores.softmax(-1)
        mixed = torch.einsum("rhgqk,hkw->rqhgw", weights[..., :shared], opening_values)
        mixed += torch.einsum(
            "rhgqk,rhkw->rqhgw", weights[..., shared:], values[:, :, :length][group.slots]
        )
        outputs.append(mixed.flatten(0, 1)[group.real])
    return torch.cat(outputs)[memory.owners].flatten(1, 2)[None], None


AttentionInterface.register(ATTENTION, attend)


def _forward(
    model: Any, tokens: list[int], memory: Memory, offset: int, last: list[int], states: bool
) -> Any:
    usual = model.config._attn_implementation
    model.config._attn_implementation = ATTENTION
    try:
        return model(
            input_ids=torch.tensor([tokens], device=model.device),
            position_ids=memory.places[1][memory.owners][None] + offset,
            logits_to_keep=torch.tensor(last, device=model.device),
            use_cache=False,
            output_hidden_states=states,
            packed_memory=memory,
        )
    finally:
        model.config._attn_implementation = usual


def read_opening(model: Any, tokens: list[int]) -> dict[int, KeysValues]:
    """The keys and values of the tokens that every prompt starts with."""
    memory = Memory(1, len(tokens))
    if tokens:
        memory.lay_out([*range(len(tokens))], [(0, 0, len(tokens))], device=model.device)
        _forward(model, tokens, memory, 0, [0], states=False)
    return {layer: (keys[0], values[0]) for layer, (keys, values) in memory.own.items()}


def decode(
    model: Any,
    rows: Sequence[Row],
    decoding: Decoding,
    opening: dict[int, KeysValues],
    slot_count: int,
    batch_tokens: int,
) -> Iterator[Row]:
    """Yield each row as it ends. The rows' prompts are what follows the opening."""
    offset = next((keys.shape[1] for keys, _ in opening.values()), 0)
    slot_count = min(slot_count, len(rows))
    memory = Memory(slot_count, max(len(row.prompt) for row in rows) + decoding.max_tokens, opening)
    # Like lengths keep attention's padding small, and within them like beginnings come together.
    waiting = deque(sorted(rows, key=lambda row: (-(len(row.prompt) // LIKE_LENGTH), row.prompt)))
    free = list(range(slot_count))
    active: dict[int, Row] = {}
    while waiting or active:
        old = [(slot, len(row.prompt) + len(row.tokens) - 1, 1) for slot, row in active.items()]
        tokens = [row.tokens[-1] for row in active.values()]
        run, last = list(range(len(tokens))), list(range(len(tokens)))
        new: list[Span] = []
        following: dict[tuple[int, int], int] = {}  # A place and the next token, to its place.
        while waiting and free and len(tokens) < batch_tokens:
            slot, row = free.pop(), waiting.popleft()
            active[slot] = row
            new.append((slot, 0, len(row.prompt)))
            place = -1
            for token in row.prompt:
                if (place := following.setdefault((place, token), len(tokens))) == len(tokens):
                    tokens.append(token)
                run.append(place)
            last.append(place)
        memory.lay_out(run, old, new, device=model.device)
        output = _forward(model, tokens, memory, offset, last, decoding.keep_states)
        if decoding.keep_states:
            states = read_states(output.hidden_states)[0][run]
            pieces = states.split([count for _, _, count in old + new])
            for row, piece in zip(active.values(), pieces, strict=True):
                row.states.append(piece)
        advance(list(active.values()), output.logits[0], decoding)
        for slot in [slot for slot, row in active.items() if row.ended]:
            free.append(slot)
            yield active.pop(slot)
