"""Distinct answers before and after a bot is given a persona drafted from its own answers.

python -m benchmarks.persona BOT [PROBES]     on so many of the built-in probes, evenly spaced
"""

import sys
from collections.abc import Sequence

from analysis.paired import paired_difference
from analysis.rates import mean
from annotation.files.console import print_json
from models_app.bots.loading import load_bot
from models_app.bots.prompts import SHORT_ANSWERS
from models_app.bots.protocol import Bot, BotSettings
from models_app.distinct.count import count_distinct
from models_app.distinct.persona import as_prompt, draft_persona
from models_app.distinct.probes import Probe, builtin_probes
from models_app.distinct.sets import AnswerSet, Count


def counted(bot: Bot, probes: Sequence[Probe], system: str) -> list[Count]:
    wordings = [wording for probe in probes for wording in probe.paraphrases]
    answers = iter(bot.answer(wordings, BotSettings("chat", system, max_tokens=32)))
    return count_distinct(
        [AnswerSet(p.paraphrases, [next(answers).text for _ in p.paraphrases]) for p in probes]
    )


def main(name: str, size: str = "12") -> None:
    bot, every = load_bot(name), builtin_probes()
    probes = every[:: max(len(every) // int(size), 1)][: int(size)]
    first = counted(bot, probes, SHORT_ANSWERS)
    persona = draft_persona(zip((probe.question for probe in probes), first, strict=True))
    second = counted(bot, probes, as_prompt(persona, SHORT_ANSWERS))
    before, after = ([count.distinct for count in counts] for counts in (first, second))
    figures = {
        "before": mean(before, source="model", within=(1, 8)),
        "after": mean(after, source="model", within=(1, 8)),
        "change": paired_difference(after, before, source="model"),
    }
    print_json({key: figure.as_json() for key, figure in figures.items()})


if __name__ == "__main__":
    main(*sys.argv[1:])
