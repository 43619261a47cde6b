"""Decoding in padded batches, for encoder-decoders and any causal model that cannot be packed."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_outputs import BaseModelOutput

from models_app.bots.decoding import Decoding, Row, advance, read_states


def pad(
    sequences: Sequence[list[int]], device: torch.device, side: str = "right", value: int = 0
) -> tuple[torch.Tensor, torch.Tensor]:
    """The sequences as one tensor, and the mask of their real tokens."""
    tensors = [torch.tensor(sequence) for sequence in sequences]
    ids = pad_sequence(tensors, True, value, side)
    mask = pad_sequence([torch.ones_like(tensor) for tensor in tensors], True, 0, side)
    return ids.to(device), mask.to(device)


def decode(model: Any, batch: Sequence[Row], decoding: Decoding) -> Iterator[Row]:
    """Yield each row as it ends, and go on without it."""
    rows, keep_states = list(batch), decoding.keep_states
    takes = inspect.signature(model.forward).parameters
    cache_name = next(
        name for name in ("cache", "past_key_values", "cache_params") if name in takes
    )
    seq2seq = model.config.is_encoder_decoder
    ids, mask = pad([row.prompt for row in rows], model.device, "right" if seq2seq else "left")
    if seq2seq:
        encoded = model.get_encoder()(ids, attention_mask=mask, output_hidden_states=keep_states)
        if keep_states:
            _keep(rows, encoded.hidden_states, mask)
        source = encoded.last_hidden_state
        ids = torch.full_like(ids[:, :1], model.generation_config.decoder_start_token_id)
    cache = None
    while rows:
        if seq2seq:
            inputs = {"decoder_input_ids": ids, "encoder_outputs": BaseModelOutput(source)}
        else:
            positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -ids.shape[1] :]
            optional = {"position_ids": positions, "logits_to_keep": 1}
            inputs = {"input_ids": ids} | {k: v for k, v in optional.items() if k in takes}
        inputs |= {"attention_mask": mask, cache_name: cache}
        output = model(**inputs, use_cache=True, output_hidden_states=keep_states)
        if keep_states and seq2seq:
            _keep(rows, output.decoder_hidden_states, torch.ones_like(ids))
        elif keep_states:
            _keep(rows, output.hidden_states, mask[:, -ids.shape[1] :])
        advance(rows, output.logits[:, -1], decoding)
        cache = getattr(output, cache_name)
        going = [place for place, row in enumerate(rows) if not row.ended]
        if len(going) < len(rows):
            yield from (row for row in rows if row.ended)
            rows = [rows[place] for place in going]
            kept = torch.tensor(going, dtype=torch.long, device=model.device)
            cache.reorder_cache(kept)
            mask = mask[kept]
            if seq2seq:
                source = source[kept]
        ids = torch.tensor([row.tokens[-1:] for row in rows], device=model.device)
        if not seq2seq:
            mask = torch.nn.functional.pad(mask, (0, 1), value=1)


def _keep(rows: Sequence[Row], hidden_states: Sequence[torch.Tensor], mask: torch.Tensor) -> None:
    for row, states, real in zip(rows, read_states(hidden_states), mask.bool().cpu(), strict=True):
        row.states.append(states[real])
