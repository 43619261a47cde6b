"""What an answer shows of its chances without hidden states: token statistics and wording."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from models_app.calibration.evidence import Evidence
from models_app.graders.match import words


def signals(evidence: Evidence) -> dict[str, float]:
    """Named numbers. One that the bot cannot give is absent."""
    found = _wording(evidence) | _token_statistics(evidence) | _agreement(evidence)
    return found if evidence.in_sources is None else found | {"in_sources": evidence.in_sources}


def signal_table(evidence: Sequence[Evidence], names: Sequence[str]) -> NDArray[np.float64]:
    """[answer, signal], with NaN for what is absent."""
    rows = map(signals, evidence)
    return np.array([[row.get(name, math.nan) for name in names] for row in rows], dtype=float)


def _wording(evidence: Evidence) -> dict[str, float]:
    asked, said = words(evidence.question), words(evidence.answer.text)
    echoed = sum(word in asked for word in said) / max(len(said), 1)
    return {
        "empty": not said,
        "cut_off": evidence.answer.cut_off,
        "answer_length": math.log1p(len(said)),
        "question_length": math.log1p(len(asked)),
        "echo": echoed,
        "all_echo": echoed == 1,
        "number": any(word.isdigit() for word in said),
        "offers_choice": "or" in asked,
    }


def _token_statistics(evidence: Evidence) -> dict[str, float]:
    tokens = evidence.answer.tokens
    series = {
        # The logarithm spreads out the sure tokens, where the difference matters most.
        "surprise": [math.log(1e-3 - min(token.log_probability, 0)) for token in tokens],
        "probability": [math.exp(token.log_probability) for token in tokens],
        "entropy": [token.entropy for token in tokens if token.entropy is not None],
        "margin": [token.margin for token in tokens if token.margin is not None],
    }
    found = {}
    for name, values in series.items():
        if values:
            summary = (values[0], values[-1], min(values), max(values), sum(values) / len(values))
            for part, value in zip(("first", "last", "min", "max", "mean"), summary, strict=True):
                found[f"{name}_{part}"] = value
    if (total := evidence.answer.log_probability) is not None:
        found["sequence_probability"] = math.exp(total)
        found["sequence_surprise"] = math.log(1e-3 - min(total, 0))
    return found


def _agreement(evidence: Evidence) -> dict[str, float]:
    if not evidence.samples:
        return {}
    asked = set(words(evidence.question))
    # Words from the question are in every full sentence, whatever it answers.
    said, *samples = (
        frozenset(set(words(text)) - asked) for text in (evidence.answer.text, *evidence.samples)
    )
    overlaps = [len(said & sample) / max(len(said | sample), 1) for sample in samples]
    shares = [count / len(samples) for count in Counter(samples).values()]
    return {
        "samples_same": samples.count(said) / len(samples),
        "samples_overlap": sum(overlaps) / len(overlaps),
        "samples_overlap_min": min(overlaps),
        "samples_entropy": -sum(share * math.log(share) for share in shares),
    }
