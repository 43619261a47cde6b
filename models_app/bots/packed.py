"""Fast decoding for the common causal models: no token is computed twice, and none is padding.

Each forward pass holds one flat run of tokens: the next token of every answer under way, and as
many new questions as fit. Everything in a transformer but attention treats tokens one by one, so
only attention is replaced. Ours keeps the rows' keys in one pool, and the prompt's opening once.
Questions of one pass that begin alike ("In which country") share those tokens too.
"""

from collections import defaultdict, deque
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

KeysValues = tuple[torch.Tensor, torch.Tensor]


def supports(model: Any, longest: int) -> bool:
    """Whether this loop is exact for the model, on sequences of up to `longest` tokens."""
    config = model.config
    rope = getattr(config, "rope_parameters", None) or {}
    limits = (getattr(config, "sliding_window", None), rope.get("original_max_position_embeddings"))
    return config.model_type in MODEL_TYPES and all(longest <= (n or longest) for n in limits)


@dataclass(frozen=True)
class Span:
    """One row in one pass."""

    cells: list[int]  # Where in the pool each of its tokens is kept, the new ones last.
    places: list[int]  # Where in the flat run the new ones are.


@dataclass(frozen=True)
class Group:
    """Rows of like length that attend together, padded for attention alone."""

    cells: torch.Tensor  # [row, key]
    queries: torch.Tensor  # [row, query]: places in the flat run.
    real: torch.Tensor  # The places in `queries`, flattened, that are not padding.
    hidden: torch.Tensor  # [row, 1, query, key]: keys that come after the query.


@dataclass(frozen=True)
class Layout:
    groups: list[Group]
    cells: torch.Tensor  # Of the groups' real queries, in their order.
    places: torch.Tensor  # Of the same. Rows that begin alike share places.
    owners: torch.Tensor  # For each place, one of the queries there.
    positions: torch.Tensor  # For each place, how many of its row's tokens come before it.


@dataclass(frozen=True)
class Memory:
    """Keys and values by layer, as [head, cell, width]."""

    size: int
    opening: dict[int, KeysValues] = field(default_factory=dict)
    pool: dict[int, KeysValues] = field(default_factory=dict)


def _padded(lists: Sequence[list[int]]) -> torch.Tensor:
    """The last value is repeated, so that padding reads no cell that was never written."""
    longest = max(map(len, lists))
    return torch.tensor([one + one[-1:] * (longest - len(one)) for one in lists])


def lay_out(spans: Sequence[Span], device: torch.device) -> Layout:
    alike = defaultdict(list)
    for span in spans:
        alike[len(span.places) == 1, max(len(span.cells), 16).bit_length()].append(span)
    groups, columns = [], []
    for part in alike.values():
        cells, queries = _padded([s.cells for s in part]), _padded([s.places for s in part])
        known, new = torch.tensor([(len(s.cells), len(s.places)) for s in part]).T[..., None]
        steps = torch.arange(queries.shape[1])
        real, positions = steps < new, (known - new + steps).minimum(known - 1)
        hidden = torch.arange(cells.shape[1]) > positions[:, None, :, None]
        tensors = (cells, queries, real.flatten().nonzero()[:, 0], hidden)
        groups.append(Group(*(tensor.to(device) for tensor in tensors)))
        columns.append(torch.stack([cells.gather(1, positions), queries, positions])[:, real])
    cells, places, positions = torch.cat(columns, 1)
    first = {place: query for query, place in enumerate(places.tolist())}
    owners = torch.tensor([first[place] for place in range(len(first))])
    return Layout(groups, *(one.to(device) for one in (cells, places, owners, positions[owners])))


def attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    packed: tuple[Memory, Layout],
    scaling: float | None = None,
    softcap: float | None = None,
    **unused: Any,
) -> tuple[torch.Tensor, None]:
    """Attention over the opening and each row's own cells. Inputs are [1, head, token, width]."""
    (memory, layout), layer = packed, module.layer_idx
    _, heads, _, width = key.shape
    if layer not in memory.pool:
        shape = (heads, memory.size, width)
        memory.pool[layer] = (value.new_empty(shape), value.new_empty(shape))
    keys, values = memory.pool[layer]
    keys.index_copy_(1, layout.cells, key[0].index_select(1, layout.places).to(keys.dtype))
    values.index_copy_(1, layout.cells, value[0].index_select(1, layout.places))
    opening_keys, opening_values = memory.opening.get(layer, (keys[:, :0], values[:, :0]))
    shared = opening_keys.shape[1]
    # h: key head, g: query head of that key head, r: row, q: query, k: key, w: width.
    flat = (query[0] * (scaling or width**-0.5)).to(keys.dtype).unflatten(0, (heads, -1))
    outputs = []
    for group in layout.groups:
        own_keys, own_values = (
            pool.index_select(1, group.cells.flatten()).unflatten(1, group.cells.shape)
            for pool in (keys, values)
        )
        asked = flat[:, :, group.queries].transpose(1, 2).contiguous()
        own = torch.einsum("hrgqw,hrkw->hrgqk", asked, own_keys)
        scores = torch.cat([torch.einsum("hrgqw,hkw->hrgqk", asked, opening_keys), own], -1)
        if softcap:
            scores = (scores / softcap).tanh() * softcap
        scores[..., shared:].masked_fill_(group.hidden, -torch.inf)
        weights = scores.softmax(-1)
        mixed = torch.einsum("hrgqk,hkw->hrgqw", weights[..., :shared], opening_values)
        mixed += torch.einsum("hrgqk,hrkw->hrgqw", weights[..., shared:], own_values)
        outputs.append(mixed.permute(1, 3, 0, 2, 4).flatten(0, 1).index_select(0, group.real))
    return torch.cat(outputs).index_select(0, layout.owners).flatten(1, 2)[None], None


AttentionInterface.register(ATTENTION, attend)


def forward(
    model: Any, tokens: list[int], spans: Sequence[Span], memory: Memory, states: bool
) -> Any:
    """The model's output, with logits for each span's last token."""
    layout = lay_out(spans, model.device)
    offset = next((keys.shape[1] for keys, _ in memory.opening.values()), 0)
    usual = model.config._attn_implementation
    model.config._attn_implementation = ATTENTION
    try:
        return model(
            input_ids=torch.tensor([tokens], device=model.device),
            position_ids=layout.positions[None] + offset,
            logits_to_keep=torch.tensor([span.places[-1] for span in spans], device=model.device),
            use_cache=False,
            output_hidden_states=states,
            packed=(memory, layout),
        )
    finally:
        model.config._attn_implementation = usual


def read_opening(model: Any, tokens: list[int]) -> dict[int, KeysValues]:
    """The keys and values of the tokens that every prompt starts with."""
    memory, places = Memory(len(tokens)), list(range(len(tokens)))
    if tokens:
        forward(model, tokens, [Span(places, places)], memory, states=False)
    return memory.pool


def _place(prompt: list[int], tokens: list[int], tree: dict[tuple[int, int], int]) -> list[int]:
    """Add to the flat run what it lacks of the prompt. `tree` maps a place and the next token."""
    places = [-1]
    for token in prompt:
        places.append(tree.setdefault((places[-1], token), len(tokens)))
        if places[-1] == len(tokens):
            tokens.append(token)
    return places[1:]


def decode(
    model: Any,
    rows: Sequence[Row],
    decoding: Decoding,
    opening: dict[int, KeysValues],
    pool_tokens: int,
    batch_tokens: int,
) -> Iterator[Row]:
    """Yield each row as it ends. The rows' prompts are what follows the opening."""

    def need(row: Row) -> int:
        return len(row.prompt) + decoding.max_tokens

    memory = Memory(max(min(pool_tokens, sum(map(need, rows))), *map(need, rows)), opening)
    waiting, free = deque(sorted(rows, key=lambda row: row.prompt)), list(range(memory.size))
    active: list[tuple[Row, list[int]]] = []
    while waiting or active:
        tokens = [row.tokens[-1] for row, _ in active]
        spans = [
            Span(cells[: len(row.prompt) + len(row.tokens)], [place])
            for place, (row, cells) in enumerate(active)
        ]
        tree: dict[tuple[int, int], int] = {}
        while waiting and need(waiting[0]) <= len(free) and len(tokens) < batch_tokens:
            row = waiting.popleft()
            cells = [free.pop() for _ in range(need(row))]
            active.append((row, cells))
            spans.append(Span(cells[: len(row.prompt)], _place(row.prompt, tokens, tree)))
        output = forward(model, tokens, spans, memory, decoding.keep_states)
        if decoding.keep_states:
            states = read_states(output.hidden_states)[0]
            for (row, _), span in zip(active, spans, strict=True):
                row.states.append(states[span.places])
        advance([row for row, _ in active], output.logits[0], decoding)
        for row, cells in active:
            if row.ended:
                free += cells
                yield row
        active = [(row, cells) for row, cells in active if not row.ended]
