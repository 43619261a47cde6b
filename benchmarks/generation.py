"""Answers a second, against the transformers pipeline called one question at a time.

python -m benchmarks.generation SHARED_FOLDER [MODEL]
"""

import json
import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import transformers

from models_app.bots import huggingface
from models_app.bots.protocol import DEFAULT_SETTINGS, BotSettings
from models_app.device import hardware

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
QUESTIONS = 1000
BASELINE_QUESTIONS = 50


def against_the_pipeline(
    bot: huggingface.HuggingFaceBot, questions: Sequence[str], settings: BotSettings, sample: int
) -> dict[str, Any]:
    """The same weights, precision, prompt and stopping rule. The pipeline gets an even sample."""
    transformers.logging.set_verbosity_error()
    pipeline = transformers.pipeline(
        "text-generation", bot.model, tokenizer=bot.tokenizer, device=bot.model.device
    )

    def stock(question: str) -> str:
        (output,) = pipeline(
            bot.prompt(question.strip(), settings),
            max_new_tokens=settings.token_limit,
            eos_token_id=sorted(bot.end_tokens | bot.line_breaks),
            begin_suppress_tokens=sorted(bot.line_breaks),
            do_sample=False,
            return_full_text=False,
        )
        return str(output["generated_text"]).strip()

    stock("Ready?")
    bot.answer(["Ready?"], settings)
    start = time.perf_counter()
    answers = bot.answer(questions, settings)
    ours = len(questions) / (time.perf_counter() - start)
    step = len(questions) // sample
    start = time.perf_counter()
    texts = [stock(question) for question in questions[::step]]
    theirs = len(texts) / (time.perf_counter() - start)
    same = [text == answer.text for text, answer in zip(texts, answers[::step], strict=True)]
    return {
        "questions": len(questions),
        "answers_a_second": round(ours, 2),
        "pipeline_answers_a_second": round(theirs, 2),
        "times_faster": round(ours / theirs, 1),
        "same_answers": f"{sum(same)} of {len(same)}",
    }


def main(shared: str, model: str = MODEL) -> None:
    lines = (Path(shared) / "data/triviaqa/dev.jsonl").read_text().splitlines()
    questions = [json.loads(line)["question"] for line in random.Random(0).sample(lines, QUESTIONS)]
    bot = huggingface.load(model)
    result = against_the_pipeline(bot, questions, DEFAULT_SETTINGS, BASELINE_QUESTIONS)
    print(json.dumps({"model": model} | hardware().describe() | result, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
