"""A local model's chances for given ways to go on with a reply, in place of a reply of its own."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import torch

from annotation.tasks.reasoning import closing_tag
from models_app.bots import packed
from models_app.bots.decoding import USUAL_LENGTH
from models_app.bots.huggingface import MAX_PROMPT_TOKENS, HuggingFaceBot
from models_app.bots.prefixes import PrefixTree
from models_app.bots.protocol import BotSettings
from models_app.device import halving, hardware

Tokens = list[int]

_QUOTATION = re.compile(r'(?:[^"\\\n]|\\.)*')


class Scorer:
    """For prompts under one system prompt, which is read once."""

    def __init__(self, bot: HuggingFaceBot, settings: BotSettings) -> None:
        # Options are weighed where the reply starts, so the template is told not to think first.
        self.bot, self.settings = bot, replace(settings, style="chat", brief=True)
        self.context = bot.context or MAX_PROMPT_TOKENS
        self._opening: dict[int, packed.KeysValues] | None = None

    def tokenize(self, prompts: Sequence[str]) -> list[Tokens]:
        """A template that opens a model's reasoning has it closed, so that the reply follows."""
        tokenizer, own = self.bot.tokenizer, self.bot.tokenize(prompts, self.settings)[0]
        tag = closing_tag(self.bot.prompt("", self.settings))
        close = tokenizer(f"{tag}\n\n", add_special_tokens=False).input_ids if tag else []
        return [prompt + close for prompt in own]

    def batches(
        self, prompts: Mapping[int, Tokens], reply: int, report: Callable[[], None]
    ) -> Iterator["Batch"]:
        """As many at a time as memory holds, with `reply` more tokens each."""
        (opening,), shared = self.bot.tokenize(["a"], self.settings)
        waiting = sorted(prompts, key=lambda at: (len(prompts[at]), at))
        while waiting:
            taken, room = {}, hardware().batch_size * USUAL_LENGTH
            while waiting and room > 0:
                at = waiting.pop()
                taken[at] = prompts[at]
                room -= len(prompts[at]) - shared + reply
            tree = None
            alike = all(prompt[:shared] == opening[:shared] for prompt in taken.values())
            if (
                shared
                and alike
                and packed.supports(self.bot.model, max(map(len, taken.values())) + reply)
            ):
                tree = PrefixTree(self.bot.model, self._read(opening[:shared], report), report)
            yield Batch(self.bot, self.settings, taken, tree, shared, report)

    def _read(self, opening: Tokens, report: Callable[[], None]) -> dict[int, packed.KeysValues]:
        if self._opening is None:
            tree = PrefixTree(self.bot.model, {}, report)
            with self.bot.lock, torch.inference_mode():
                tree.logits([opening])
            self._opening = tree.as_opening()
        return self._opening


@dataclass(frozen=True)
class Batch:
    bot: HuggingFaceBot
    settings: BotSettings
    prompts: Mapping[int, Tokens]
    tree: PrefixTree | None
    """None for a model that cannot be packed, which reads the whole prompt for each choice."""
    shared: int
    report: Callable[[], None]

    def weigh(self, asks: Mapping[int, tuple[str, Sequence[str]]]) -> dict[int, list[float]]:
        """For each prompt, given the start of its reply, the chance of each way to go on.

        Wherever the ways part, the chance of getting there is shared among the next tokens by the
        model's probabilities. So the chances add up to 1, and a long option pays nothing for the
        tokens that it cannot avoid.
        """
        ways = {at: self._tokens([begun + o for o in own]) for at, (begun, own) in asks.items()}
        nexts: dict[tuple[int, tuple[int, ...]], set[int]] = defaultdict(set)
        for at, own in ways.items():
            # Sorted, the first and the last have only what all have in common.
            pairs = enumerate(zip(min(own), max(own), strict=False))
            start = next((n for n, (one, other) in pairs if one != other), len(min(own)))
            for way in own:
                for n in range(start, len(way)):
                    nexts[at, tuple(way[:n])].add(way[n])
        forks = {fork: sorted(tokens) for fork, tokens in nexts.items() if len(tokens) > 1}
        weights = {at: [1 / own.count(way) for way in own] for at, own in ways.items()}
        rows = self._logits([(at, list(reply)) for at, reply in forks])
        for ((at, reply), tokens), row in zip(forks.items(), rows, strict=True):
            shares = dict(zip(tokens, row[tokens].double().softmax(-1).tolist(), strict=True))
            for n, way in enumerate(ways[at]):
                if len(way) > len(reply) and tuple(way[: len(reply)]) == reply:
                    weights[at][n] *= shares[way[len(reply)]]
        return weights

    def write(self, begun: Mapping[int, str], limit: int) -> dict[int, str]:
        """The likeliest end of a quotation that each reply has opened. "…" marks a cut one."""
        starts = dict(zip(begun, self._tokens(list(begun.values())), strict=True))
        if self.tree is None:
            whole = [self.prompts[at] + start for at, start in starts.items()]
            settings = replace(self.settings, max_tokens=limit)
            replies = self.bot.complete(whole, settings, lambda *_: self.report())
            return {at: _ended(r.text, r.cut_off) for at, r in zip(starts, replies, strict=True)}
        written: dict[int, Tokens] = {at: [] for at in starts}
        texts: dict[int, str] = {}
        while written:
            rows = self._logits([(at, starts[at] + tokens) for at, tokens in written.items()])
            for (at, tokens), row in zip(list(written.items()), rows, strict=True):
                tokens.append(int(row.argmax()))
                text = self.bot.tokenizer.decode(tokens, skip_special_tokens=True)
                stopped = tokens[-1] in self.bot.end_tokens
                if stopped or len(tokens) >= limit or not _is_open(text):
                    texts[at] = _ended(text, not stopped)
                    del written[at]
        return texts

    def _tokens(self, texts: Sequence[str]) -> list[Tokens]:
        safe = [self.bot.as_text(text) for text in texts]
        return self.bot.tokenizer(safe, add_special_tokens=False).input_ids if safe else []

    def _logits(self, replies: Sequence[tuple[int, Tokens]]) -> list[torch.Tensor]:
        with self.bot.lock, torch.inference_mode():
            if self.tree and replies:
                own = [self.prompts[at][self.shared :] + reply for at, reply in replies]
                return list(self.tree.logits(own).cpu())
            return [self._alone(self.prompts[at], reply) for at, reply in replies]

    def _alone(self, prompt: Tokens, reply: Tokens) -> torch.Tensor:
        model, inputs = self.bot.model, {"input_ids": prompt + reply}
        if model.config.is_encoder_decoder:
            start = model.generation_config.decoder_start_token_id
            inputs = {"input_ids": prompt, "decoder_input_ids": [start, *reply]}
        tensors = {name: torch.tensor([ids], device=model.device) for name, ids in inputs.items()}
        takes = inspect.signature(model.forward).parameters
        last = {"logits_to_keep": 1} if "logits_to_keep" in takes else {}
        output, _ = halving(lambda _: model(**tensors, **last, use_cache=False), 1)
        self.report()
        logits: torch.Tensor = output.logits[0, -1].cpu()
        return logits


def _is_open(quotation: str) -> bool:
    return bool(
        _QUOTATION.fullmatch(quotation.removesuffix("\\")) or _QUOTATION.fullmatch(quotation)
    )


def _ended(quotation: str, cut_off: bool) -> str:
    inside = _QUOTATION.findall(quotation)[0]
    text = re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nt" else escape[1], inside).strip()
    return f"{text}…" if cut_off and _is_open(quotation) else text
