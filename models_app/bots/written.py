"""From the tokens that a local model wrote to its reply, with the reasoning set apart."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from annotation.tasks.reasoning import Separated, opens_reasoning, separate_reasoning
from models_app.bots.decoding import Row
from models_app.bots.protocol import THOUGHT_TOO_LONG, Reply


@dataclass(frozen=True)
class Reader:
    tokenizer: Any
    end_tokens: frozenset[int]
    special: re.Pattern[str]
    one_line: bool

    def opens(self, prompt: list[int]) -> bool:
        """Whether the template has opened the reasoning."""
        return opens_reasoning(self.tokenizer.decode(prompt[-24:]))

    def reasons(self, row: Row) -> bool:
        return bool(self._separate(row).start)

    def thinking(self, row: Row) -> bool:
        """Whether it has reasoned, and not yet begun to answer."""
        parts = self._separate(row)
        return bool(parts.start) and not parts.answer

    def reply(self, row: Row) -> tuple[Reply, int]:
        """The reply, and how many tokens came before its answer."""
        parts, spoken = self._separate(row), self._spoken(row)
        first, problem = 0, ""
        if parts.start:
            ends = range(1, len(spoken) + 1)
            first = bisect_right(ends, parts.start, key=lambda n: len(self._spelt(spoken[:n])))
            text = self.special.sub("", parts.answer).strip()
            if not text and row.cut_off:
                problem = THOUGHT_TOO_LONG
            elif parts.unfinished:
                problem = "The model stopped within its reasoning, and gave no answer."
        else:
            text = self.tokenizer.decode(spoken, skip_special_tokens=True).strip()
        reply = Reply(
            text.partition("\n")[0].strip() if self.one_line else text,
            () if problem else tuple(row.stats[first:]),
            row.cut_off,
            problem,
            reasoning=self.special.sub("", parts.reasoning).strip(),
            seconds=row.seconds,
            prompt_tokens=len(row.prompt),
            completion_tokens=len(row.tokens),
        )
        return reply, first

    def _separate(self, row: Row) -> Separated:
        return separate_reasoning(self._spelt(self._spoken(row)), opened=self.opens(row.prompt))

    def _spoken(self, row: Row) -> list[int]:
        return [token for token in row.tokens if token not in self.end_tokens]

    def _spelt(self, tokens: list[int]) -> str:
        """With special tokens, since the tags of some models are."""
        return str(self.tokenizer.decode(tokens, skip_special_tokens=False))
