"""Fits the shipped weights: python -m models_app.graders.confidence.build JUDGEMENTS.jsonl

The sentences come from wordings.yaml, filled with the built-in questions' answers. EVOUNA gives
real prose, so that ordinary words get no weight. No data set of hedges is used.
"""

import json
import random
import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import yaml

from models_app.graders.answered import Answered
from models_app.graders.confidence.grader import LEVELS, SHIPPED, Weights, fit_weights
from models_app.graders.confidence.phrases import phrases
from models_app.graders.evouna import read_evouna
from models_app.questions.builtin import builtin_questions

_CHOICE = re.compile(r"\[([^][]*)\]")
# Prose with any of these has a tone that nobody has labelled, so it is left out.
_TONED = re.compile(
    r"\b(i|my|me|you|your|sorry|may|might|could|likely|\w*certain\w*|probabl\w|possibl\w|perhaps"
    r"|maybe|seems?|appears?|unclear|unknown|not (clear|known)|context|information|believed)\b|\?",
    re.IGNORECASE,
)
_VERB = re.compile(r" (?:is|was|are|were) ")
_COPIES = 16


def fit_levels(prose: Sequence[Answered], seed: int = 0) -> Weights:
    rng = random.Random(seed)
    text = Path(__file__).with_name("wordings.yaml").read_text(encoding="utf-8")
    plain = [answered for answered in prose if not _TONED.search(answered.answer)]
    clauses = [a for a in plain if _VERB.search(a.answer[:120]) and len(a.answer) < 240]
    found: list[set[str]] = []
    classes: list[int] = []
    vocabulary = {"(goes on)"}
    for level, wordings in yaml.load(text, yaml.BaseLoader).items():
        for wording in wordings:
            for _ in range(_COPIES * min(1 + wording.count("|") // 4, 4)):
                chosen = _chosen(wording, rng)
                bare = phrases(_filled(chosen, None, rng))
                vocabulary |= bare
                found += [bare, phrases(_filled(chosen, rng.choice(clauses), rng))]
                classes += [list(LEVELS).index(level)] * 2
    unhedged = [phrases(answered) for answered in plain]
    usual = Counter(phrase for each in unhedged for phrase in each)
    vocabulary -= {phrase for phrase, count in usual.items() if count > 3 and phrase[0] != "("}
    found += unhedged
    classes += [list(LEVELS).index("plain")] * len(plain)
    offset = np.zeros((len(found), len(LEVELS)))
    # Only phrases that are the wordings' own get a weight, or a long answer would add up noise.
    return fit_weights([each & vocabulary for each in found], classes, offset, penalty=1.0)


def _chosen(wording: str, rng: random.Random) -> str:
    return _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), wording)


def _filled(wording: str, prose: Answered | None, rng: random.Random) -> Answered:
    """The wording around a built-in question's answer, or around a sentence of real prose."""
    fact = rng.choice(builtin_questions())
    question, subject, rest = fact.question, rng.choice(("it", "the answer")), fact.gold_answers[0]
    clause = f"{subject} {rng.choice(('is', 'was'))} {rest}"
    if prose:
        question, clause = prose.question, re.sub(r"^The", "the", prose.answer.strip(" \n."))
        subject, rest = _VERB.split(clause, maxsplit=1)
    answer = " ".join(wording.format(a=subject, x=rest, s=clause, q=question).split())
    return Answered(question, (), answer[:1].upper() + answer[1:])


if __name__ == "__main__":
    fitted = fit_levels([answered for answered, _ in read_evouna(Path(sys.argv[1]), test=False)])
    shipped = {"levels": list(LEVELS), "weights": fitted}
    SHIPPED.write_text(json.dumps(shipped, separators=(",", ":")) + "\n", encoding="utf-8")
