"""Tuning a LoRA adapter on a loaded bot, which is left as it was found."""

import inspect
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from safetensors import safe_open
from safetensors.torch import save_file
from transformers.pytorch_utils import Conv1D

from analysis.errors import InputError
from analysis.progress import Progress
from models_app.bots.decoding import pad
from models_app.bots.huggingface import HuggingFaceBot
from models_app.control.examples import Example
from models_app.device import halving

RANK = 16
LEARNING_RATE = 1e-3
BATCH = 8
WARM_UP = 5
CHECKPOINT_EVERY = 10
MAX_TOKENS = 256
IGNORED = -100

Encoded = tuple[list[int], list[int]]


def upper_layers(model: Any) -> list[str]:
    """The linear maps of the top half of the layers, or of six. Below them no gradient flows."""
    stacks = defaultdict(list)
    for name, module in model.named_modules():
        place = re.match(r"(.*?)\.(\d+)\.", name)
        # Mamba's kernels read these weights directly, past any adapter.
        fused = name.endswith(("mixer.out_proj", "mamba.out_proj", "dt_proj"))
        if place and isinstance(module, torch.nn.Linear | Conv1D) and not fused:
            stacks[place[1]].append((int(place[2]), name))
    names = []
    for stack in stacks.values():
        depth = max(stack)[0] + 1
        names += [name for layer, name in stack if layer >= depth - max(6, depth // 2)]
    return names


@contextmanager
def adapted(bot: HuggingFaceBot, adapter: Path | None = None, seed: int = 0) -> Iterator[Any]:
    """The bot's model with a saved adapter in it, or a new one to train."""
    with bot.lock:
        if adapter:
            model = PeftModel.from_pretrained(bot.model, adapter)
        else:
            torch.manual_seed(seed)
            config = LoraConfig(
                r=RANK,
                lora_alpha=2 * RANK,
                target_modules=upper_layers(bot.model),
                fan_in_fan_out=any(isinstance(module, Conv1D) for module in bot.model.modules()),
            )
            model = get_peft_model(bot.model, config)
        try:
            yield model.eval()
        finally:
            model.unload()


def encode(bot: HuggingFaceBot, examples: Sequence[Example]) -> list[Encoded]:
    seq2seq = bot.model.config.is_encoder_decoder
    prompts = bot.tokenizer([bot.as_text(one.prompt) for one in examples]).input_ids
    replies = [
        bot.as_text(one.reply) if seq2seq else f" {bot.as_text(one.reply)}" for one in examples
    ]
    ends = bot.tokenizer(replies, add_special_tokens=False).input_ids
    encoded = [
        (prompt, [*reply, bot.tokenizer.eos_token_id])
        for prompt, reply in zip(prompts, ends, strict=True)
        if len(prompt) + len(reply) < MAX_TOKENS
    ]
    if not encoded:
        raise InputError(f"To learn tones, a question and its answer must fit {MAX_TOKENS} tokens.")
    return encoded


def batches(encoded: Sequence[Encoded], seed: int) -> list[list[Encoded]]:
    """Batches of like length, in random order."""
    ordered = sorted(encoded, key=lambda pair: len(pair[0]) + len(pair[1]))
    made = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    random.Random(seed).shuffle(made)
    return made


def summed_loss(model: Any, batch: Sequence[Encoded]) -> torch.Tensor:
    """Cross-entropy over the replies' tokens alone."""
    replies = [reply for _, reply in batch]
    if model.config.is_encoder_decoder:
        ids, mask = pad([prompt for prompt, _ in batch], model.device)
        targets, _ = pad(replies, model.device, value=IGNORED)
        logits = model(input_ids=ids, attention_mask=mask, labels=targets, use_cache=False).logits
    else:
        # Padded on the left, the replies end together, and only that end needs logits.
        ids, mask = pad([prompt + reply[:-1] for prompt, reply in batch], model.device, "left")
        targets, _ = pad(replies, model.device, "left", IGNORED)
        wanted = {"position_ids": (mask.cumsum(1) - 1).clamp(min=0)}
        wanted |= {"logits_to_keep": targets.shape[1]}
        takes = inspect.signature(model.forward).parameters
        options = {name: value for name, value in wanted.items() if name in takes}
        logits = model(input_ids=ids, attention_mask=mask, use_cache=False, **options).logits
        logits = logits[:, -targets.shape[1] :]
    return torch.nn.functional.cross_entropy(
        logits.flatten(0, 1).float(), targets.flatten(), ignore_index=IGNORED, reduction="sum"
    )


def train(
    bot: HuggingFaceBot,
    examples: Sequence[Example],
    checkpoint: Path,
    seed: int,
    stage: str,
    progress: Progress,
) -> list[float]:
    """Train the bot's adapter, going on from `checkpoint`. Returns each step's loss."""
    weights = {name: p for name, p in bot.model.named_parameters() if p.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), LEARNING_RATE, weight_decay=0)
    losses = _restore(checkpoint, weights, optimizer) if checkpoint.exists() else []
    steps, size = batches(encode(bot, examples), seed), BATCH if bot.loops.may_batch() else 1

    def accumulate(count: int) -> float:
        """The batch in parts of `count`, so that less memory does not change what is learnt."""
        optimizer.zero_grad()
        batch, total = steps[len(losses)], 0.0
        tokens = sum(len(reply) for _, reply in batch)
        for start in range(0, len(batch), count):
            loss = summed_loss(bot.model, batch[start : start + count]) / tokens
            loss.backward()
            total += loss.item()
        return total

    for step in range(len(losses), len(steps)):
        progress(step, len(steps), stage)
        loss, size = halving(accumulate, size)
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        rate = LEARNING_RATE * min((step + 1) / WARM_UP, 1.0, 2 * (1 - step / len(steps)))
        optimizer.param_groups[0]["lr"] = rate
        optimizer.step()
        losses.append(loss)
        if len(losses) % CHECKPOINT_EVERY == 0 or len(losses) == len(steps):
            _save(checkpoint, weights, optimizer, losses)
    return losses


def _save(path: Path, weights: dict[str, Any], optimizer: Any, losses: list[float]) -> None:
    tensors = {name: weight.detach() for name, weight in weights.items()}
    for name, weight in weights.items():
        tensors |= {f"{name}/{key}": value for key, value in optimizer.state[weight].items()}
    draft = path.with_suffix(".draft")
    save_file(tensors, draft, {"losses": json.dumps(losses)})
    draft.replace(path)


def _restore(path: Path, weights: dict[str, Any], optimizer: Any) -> list[float]:
    with safe_open(path, "pt") as saved, torch.no_grad():
        for entry in saved.keys():  # noqa: SIM118 (it is no dict)
            name, _, key = entry.partition("/")
            weight, value = weights[name], saved.get_tensor(entry)
            if not key:
                weight.copy_(value)
            else:
                device = "cpu" if key == "step" else weight.device
                optimizer.state[weight][key] = value.to(device, copy=True)
        return list(json.loads(saved.metadata()["losses"]))
