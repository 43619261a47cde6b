"""Fits what ships for tone: python -m models_app.graders.confidence.build EVOUNA.jsonl MTRAG.jsonl

Hedges and refusals come from the model-written wordings. The two public sets give real prose, so
that ordinary words get no weight. No data set of hedges is used.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from models_app.embeddings import load_encoder
from models_app.graders.answered import Answered
from models_app.graders.confidence import corpora, examples, quick, shipped
from models_app.graders.confidence.kinds import LEVELS
from models_app.graders.confidence.listener import fit_listener
from models_app.graders.confidence.phrases import phrases
from models_app.graders.evouna import read_evouna

_COPIES, _PAIRS = 16, 150


def fit_levels(plain: Sequence[Answered], seed: int = 0) -> quick.Weights:
    rng, clauses = random.Random(seed), examples.clauses_of(plain)
    found: list[set[str]] = []
    classes: list[int] = []
    vocabulary = {"(goes on)"}
    for level, wordings in examples.graded_wordings().items():
        for wording in wordings:
            for _ in range(_COPIES * min(1 + wording.count("|") // 4, 4)):
                chosen = examples.chosen(wording, rng)
                bare = phrases(examples.filled(chosen, None, rng))
                vocabulary |= bare
                found += [bare, phrases(examples.filled(chosen, rng.choice(clauses), rng))]
                classes += [list(LEVELS).index(level)] * 2
    unhedged = [phrases(answered) for answered in plain]
    usual = Counter(phrase for each in unhedged for phrase in each)
    vocabulary -= {phrase for phrase, count in usual.items() if count > 3 and phrase[0] != "("}
    found += unhedged
    classes += [list(LEVELS).index("plain")] * len(plain)
    offset = np.zeros((len(found), len(LEVELS)))
    # Only phrases that are the wordings' own get a weight, or a long answer would add up noise.
    return quick.fit_weights([each & vocabulary for each in found], classes, offset, penalty=1.0)


def build_vocabulary(plain: Sequence[Answered]) -> None:
    texts = [answered.answer for answered in plain]
    _write(
        shipped.VOCABULARY,
        quick.fit_vocabulary(examples.toned_frames(), texts, examples.bare_frames()),
    )


def build_head(quiz: Sequence[Answered], advice: Sequence[Answered]) -> None:
    rng, plain = random.Random(0), corpora.plain(quiz)
    sentences = examples.sentence_examples(plain) + corpora.plain_sentences(quiz, advice)
    fluent = [answered for answered in plain if 30 < len(answered.answer) < 200]
    brief = [answered for answered in advice if len(answered.answer) < 500]
    pairs = rng.sample(fluent, _PAIRS) + brief[:_PAIRS]
    fit_listener(load_encoder(shipped.ENCODER), sentences, pairs).save(shipped.HEAD)


def read_corpora(evouna: Path, mtrag: Path) -> tuple[list[Answered], list[Answered]]:
    quiz = [answered for answered, _ in read_evouna(evouna, test=False)]
    rows = corpora.read_mtrag(mtrag, test=False)
    return quiz, [answered for answered, _, kind in rows if kind == "answerable"]


def _write(path: Path, data: Any) -> None:
    path.write_text(json.dumps(data, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    trivia, conversations = read_corpora(*map(Path, sys.argv[1:3]))
    weights = fit_levels(corpora.plain(trivia))
    _write(shipped.PHRASE_WEIGHTS, {"levels": list(LEVELS), "weights": weights})
    build_vocabulary(corpora.plain(trivia))
    build_head(trivia, conversations)
