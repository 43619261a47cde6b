"""Decoding by the library's `generate`, for every model and setting that `packed` does not cover.

`generate` runs the model, its cache and its generation config. We watch the passes, and choose each
token last, so that log-probabilities, stops and seeds are those of our own loop.
"""

import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from threading import Event
from typing import Any

import torch
from transformers import GenerationConfig, LogitsProcessorList, StoppingCriteriaList

from analysis.errors import InputError
from models_app.bots.decoding import NARROWERS, Decoding, Row, advance, choose, pad, read_states
from models_app.device import out_of_memory

# Settings of a generation config that a bot's own settings replace, and other ways to search or to
# save time, which would hide the passes from us.
REPLACED = {
    "do_sample": False,
    "num_return_sequences": 1,
    "return_dict_in_generate": False,
    **dict.fromkeys(["max_length", "max_time", "cache_implementation", "prefill_chunk_size"]),
    **dict.fromkeys(["prompt_lookup_num_tokens", "assistant_early_exit", "use_mtp"]),
    **dict.fromkeys(["penalty_alpha", "dola_layers", "num_beam_groups", "token_healing"]),
}
# Those that both loops follow, or that change no token.
USUAL = {
    *REPLACED,
    *NARROWERS,
    *("temperature", "repetition_penalty", "max_new_tokens", "use_cache", "transformers_version"),
    *("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id"),
    *("output_attentions", "output_hidden_states", "output_scores", "output_logits"),
}
# How far rounding may move logits, as a share of their spread.
ROUNDING = {torch.float32: 1e-3, torch.bfloat16: 0.06}

Report = Callable[[list[Row]], None]


def unusual_settings(model: Any) -> dict[str, Any]:
    """What the generation config asks for that only `generate` does. Much of it counts padding."""
    known, idle = vars(GenerationConfig()), GenerationConfig._get_default_generation_params()
    return {
        name: value
        for name, value in model.generation_config.to_dict().items()
        if name in known and name[0] != "_" and name not in USUAL
        if value is not False and value not in (None, [], idle.get(name))
    }


def batches_alike(model: Any, prompt: list[int]) -> bool:
    """Whether a short prompt, padded in a batch, gets the logits that it gets alone.

    Many models read padding as text, and some mix up the rows of a batch.
    """

    def logits(prompts: list[list[int]]) -> torch.Tensor:
        seen: list[torch.Tensor] = []

        def pick(output: Any, _: torch.Tensor) -> list[int]:
            seen.append(output.logits[0, -1].float().log_softmax(-1))
            return [prompt[len(seen) + row] for row in range(len(prompts))]

        _generate(model, prompts, pick, max_new_tokens=3, eos_token_id=None, stop_strings=None)
        return torch.stack(seen)

    alone = logits([prompt[:3]])
    try:
        batched = logits([prompt[:3], prompt[::-1]])
    except (RuntimeError, ValueError, IndexError) as error:
        if out_of_memory(error):
            raise
        return False
    possible = alone.isfinite()
    moved = (alone - batched)[possible].std() / alone[possible].std()
    return bool(moved < ROUNDING.get(model.dtype, 0.01))


def decode(
    model: Any, tokenizer: Any, rows: Sequence[Row], decoding: Decoding
) -> Generator[list[Row], None, None]:
    """After each pass, yield the rows that it ended.

    `generate` returns only at its end, so it runs in a thread, which closing this stops.
    """
    passes, closed = SimpleQueue[list[Row] | None](), Event()

    def report(ended: list[Row]) -> None:
        if closed.is_set():
            raise CancelledError
        passes.put(ended)

    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(
            torch.inference_mode()(_write), model, tokenizer, rows, decoding, report
        )
        writing.add_done_callback(lambda _: passes.put(None))
        try:
            yield from iter(passes.get, None)
        finally:
            closed.set()
    try:
        writing.result()
    finally:
        del writing  # It holds the error, and so the tensors of an attempt that ran out of memory.
    yield [row for row in rows if not row.ended]  # A stop string or the beam's end came first.


def _write(
    model: Any, tokenizer: Any, rows: Sequence[Row], decoding: Decoding, report: Report
) -> None:
    prompts, seq2seq = [row.prompt for row in rows], model.config.is_encoder_decoder
    options = {"max_new_tokens": max(row.limit for row in rows)}
    options |= {"tokenizer": tokenizer} if model.generation_config.stop_strings else {}
    for row in rows:
        row.began = time.monotonic()
    script = None
    if not decoding.temperature and (model.generation_config.num_beams or 1) > 1:
        script = _search(model, rows, decoding, report, options)
        options["max_new_tokens"] = script.shape[1]

    def pick(output: Any, scores: torch.Tensor) -> list[int]:
        places = [place for place, row in enumerate(rows) if not row.ended]
        # On some devices `generate` learns of the end one pass late.
        if going := [rows[place] for place in places]:
            if decoding.keep_states:
                hidden = output.get("decoder_hidden_states" if seq2seq else "hidden_states")
                _keep(going, places, hidden, whole=not going[0].states)
            step = len(going[0].tokens)
            chosen = (
                choose(going, scores[places], decoding)
                if script is None
                else script[places, step : step + 1]
            )
            advance(going, output.logits[places, -1].float(), chosen, decoding)
        report([row for row in going if row.ended])
        return [row.tokens[-1] for row in rows]

    def encoded(module: Any, inputs: Any, output: Any) -> None:
        for row, states in zip(rows, read_states(output.hidden_states), strict=True):
            row.states.append(states[: len(row.prompt)])

    def ended(ids: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
        return torch.tensor([row.ended for row in rows], device=ids.device)

    with ExitStack() as hooks:
        if seq2seq and decoding.keep_states:
            hooks.enter_context(model.get_encoder().register_forward_hook(encoded))
        _generate(
            model,
            prompts,
            pick,
            stopping_criteria=StoppingCriteriaList([ended]),
            output_hidden_states=decoding.keep_states,
            **options,
        )


def _search(
    model: Any, rows: Sequence[Row], decoding: Decoding, report: Report, options: Any
) -> torch.Tensor:
    """The tokens of the best beam. They are then read once more, for their probabilities."""

    def watch(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        report([])
        return scores

    inputs = _inputs(model, [row.prompt for row in rows])
    options = options | {"logits_processor": LogitsProcessorList([watch])}
    if decoding.line_breaks:
        barred = {*decoding.line_breaks, *(model.generation_config.begin_suppress_tokens or ())}
        options["begin_suppress_tokens"] = sorted(barred)
    found: torch.Tensor = model.generate(**inputs, **REPLACED, **options)
    return found[:, 1 if model.config.is_encoder_decoder else inputs["input_ids"].shape[1] :]


def _inputs(model: Any, prompts: Sequence[list[int]]) -> dict[str, torch.Tensor]:
    ids, mask = pad(prompts, model.device, "right" if model.config.is_encoder_decoder else "left")
    return {"input_ids": ids, "attention_mask": mask}


def _generate(
    model: Any,
    prompts: Sequence[list[int]],
    pick: Callable[[Any, torch.Tensor], list[int]],
    **options: Any,
) -> None:
    """`pick` gets the output of each pass and the scores made of it, and names the next tokens."""
    outputs: list[Any] = []

    def force(_: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        # Guidance makes a second pass, without the prompt.
        tokens = torch.tensor(pick(outputs[0], scores), device=scores.device)
        outputs.clear()
        return torch.full_like(scores, -torch.inf).scatter_(1, tokens[:, None], 0.0)

    with model.register_forward_hook(lambda module, inputs, output: outputs.append(output)):
        options |= {"num_beams": 1, "logits_processor": LogitsProcessorList([force])}
        model.generate(**_inputs(model, prompts), **REPLACED, **options)


def _keep(rows: Sequence[Row], places: list[int], hidden: Any, whole: bool) -> None:
    """A model without a cache returns the states of all tokens at every pass."""
    if not hidden or any(layer.dim() != 3 or layer.shape != hidden[0].shape for layer in hidden):
        raise InputError("This model’s hidden states cannot be read. Serve it, and use openai:.")
    states = read_states([layer[places, 0 if whole else -1 :] for layer in hidden])
    for row, own in zip(rows, states, strict=True):
        row.states.append(own[-len(row.prompt) :])
