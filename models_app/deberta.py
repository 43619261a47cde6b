"""A DeBERTa-v3 classifier's forward pass, arranged for speed. The arithmetic is the model's own.

The library projects the position embeddings again in each layer of each batch, scores all 512
distances however short the text, and gathers them by index. Here they are projected once, only
the distances that occur are scored, and a strided view does the gathering. The last layer is
computed for the first token alone, since the classifier reads no other.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch.nn import functional

from models_app.device import hardware
from models_app.linear import Linear, Tensor, linear, placed


def is_deberta_v3(config: Any) -> bool:
    return (
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and config.relative_attention
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and config.hidden_act == "gelu"
        and not (config.position_biased_input or config.type_vocab_size)
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
        and not getattr(config, "conv_kernel_size", 0)
    )


class Deberta:
    def __init__(self, model: Any, longest: int) -> None:
        from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

        body, span, device = model.deberta, model.config.position_buckets, hardware().device
        # Left mapped from its file, the vocabulary takes a CPU's memory only for words in use.
        self.words = body.embeddings.word_embeddings.weight.detach().to(device)
        self.norm = _norm(body.embeddings.LayerNorm)
        distances = torch.arange(1 - longest, longest)
        buckets = make_log_bucket_position(distances, span, body.encoder.max_relative_positions)
        self.buckets = (buckets.long() + span).clamp(0, 2 * span - 1).to(device)
        positions = placed(body.encoder.get_rel_embedding())
        self.layers = [_Layer(layer, positions) for layer in body.encoder.layer]
        self.head = torch.nn.Sequential(model.pooler, model.classifier).to(device, torch.float32)

    def states(self, ids: Tensor, mask: Tensor, *, whole: bool) -> Iterator[Tensor]:
        """The embeddings, then each layer's output. Unless `whole`, the last has one token."""
        length, middle = ids.shape[1], len(self.buckets) // 2
        buckets = self.buckets[middle - length + 1 : middle + length]
        padding = (1 - mask[:, None, :]).float() * -1e9
        states = self.norm(placed(self.words[ids]))
        yield states
        for layer in self.layers:
            wanted = 1 if layer is self.layers[-1] and not whole else length
            states = layer(states, buckets, padding, wanted)
            yield states


class _Layer:
    def __init__(self, layer: Any, positions: Tensor) -> None:
        own, joined = layer.attention.self, layer.attention.output
        parts = (own.query_proj, own.key_proj, own.value_proj)
        self.heads = own.num_attention_heads
        self.scale = (3 * own.attention_head_size) ** -0.5
        self.project = linear(
            torch.cat([part.weight for part in parts]), torch.cat([part.bias for part in parts])
        )
        self.queries, self.keys = self._projected(positions[None])[:2, :, 0] * self.scale
        self.join, self.widen, self.narrow = (
            linear(part.dense.weight, part.dense.bias)
            for part in (joined, layer.intermediate, layer.output)
        )
        self.norms = _norm(joined.LayerNorm), _norm(layer.output.LayerNorm)

    def _projected(self, states: Tensor) -> Tensor:
        """Queries, keys and values, each by head, text, token and feature."""
        projected = self.project(states).unflatten(2, (3, self.heads, -1))
        return projected.permute(2, 3, 0, 1, 4).contiguous()

    def __call__(self, states: Tensor, buckets: Tensor, padding: Tensor, wanted: int) -> Tensor:
        """The new states of the first `wanted` tokens."""
        query, key, value = self._projected(states)
        scores = _by_distance(key, self.queries[:, buckets]).mT[:, :, :wanted].contiguous()
        scores += _by_distance(query, self.keys[:, buckets.flip(0)])[:, :, :wanted]
        scores.flatten(0, 1).baddbmm_(
            query[:, :, :wanted].flatten(0, 1), key.flatten(0, 1).mT, alpha=self.scale
        )
        # On a CPU, softmax is faster in float32, and both are faster than the fused attention.
        mixed = scores.float().add_(padding).softmax(-1).to(value.dtype) @ value
        joined = self.join(mixed.permute(1, 2, 0, 3).flatten(2))
        states = self.norms[0](joined.add_(states[:, :wanted]))
        return self.norms[1](self.narrow(functional.gelu(self.widen(states))).add_(states))


def _by_distance(tokens: Tensor, table: Tensor) -> Tensor:
    """At [i, j], token i times the table's row for j − i, where the middle row stands for 0."""
    heads, texts, length, _ = tokens.shape
    width = table.shape[1]
    scores = torch.bmm(tokens.flatten(1, 2), table.mT).contiguous()
    strides = (texts * length * width, length * width, width - 1, 1)
    return scores.as_strided((heads, texts, length, length), strides, length - 1)


def _norm(module: Any) -> Linear:
    weight, bias, eps = placed(module.weight), placed(module.bias), module.eps
    return lambda rows: functional.layer_norm(rows, weight.shape, weight, bias, eps)
