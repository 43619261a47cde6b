"""Fits the default counter on the development sets, and scores it on questions left out.

python -m benchmarks.fit_distinct

The regressions learn from what the heads make of questions that the heads were not fitted on, as
is so in use.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from annotation.files.console import print_json
from benchmarks.distinct_sets import Labelled, bot_answers, score
from models_app.distinct import wording
from models_app.distinct.claims import Claims, as_read, claims_of
from models_app.distinct.count import ENCODERS
from models_app.distinct.features import kind_features, pair_features
from models_app.distinct.grouping import EVASION, KINDS, NAMES, NO, YES, group_answers
from models_app.distinct.linkage import Indices, Matrix
from models_app.distinct.states import States, read_states
from models_app.distinct.weights import HEADS, WEIGHTS, Heads, Weights
from models_app.embeddings import load_encoder

FOLDS = 5


@dataclass(frozen=True)
class Example:
    fold: int
    states: States
    kind: int
    words: Matrix | None
    """1 for each word of the answer. None where that is not known."""


def kinds_of(each: Labelled) -> Indices:
    return np.array(
        [
            EVASION if label == "-" else {"+": YES, "!": NO}.get(key, NAMES)
            for label, key in zip(each.labels, each.keys, strict=True)
        ]
    )


def examples_of(each: Labelled, fold: int, states: Sequence[States]) -> list[Example]:
    pairs = as_read(each.answers)
    polar = wording.asked_for([question for question, _ in pairs]).yes_or_no
    examples = []
    for (_, reply), key, kind, own in zip(pairs, each.keys, kinds_of(each), states, strict=True):
        places = np.array(wording.words(reply))
        words = np.zeros(len(places))
        for found in re.finditer(rf"(?<!\w){re.escape(key)}(?!\w)", reply) if key else ():
            words[(places[:, 0] < found.end()) & (places[:, 1] > found.start())] = kind == NAMES
        known = bool(key) if kind == NAMES else kind == EVASION or not polar
        examples.append(Example(fold, own, kind, words if known else None))
    return examples


def fit_heads(examples: Sequence[Example]) -> dict[str, list[float]]:
    tagged = [(e.states.words, e.words) for e in examples if e.words is not None]
    whole, kinds = (
        np.array([e.states.whole for e in examples]),
        np.array([e.kind for e in examples]),
    )
    sided = np.isin(kinds, (YES, NO))
    return {
        "words": _ridge(*map(np.concatenate, zip(*tagged, strict=True)), penalty=5000),
        **{KINDS[kind]: _ridge(whole, kinds == kind, penalty=3000) for kind in (YES, NO, EVASION)},
        "side": _ridge(whole[sided], np.where(kinds[sided] == YES, 1, -1), penalty=1000),
    }


def _ridge(*data: Matrix, penalty: float) -> list[float]:
    states, outcomes = data
    spread = states.std(axis=0) + 1e-6
    model = Ridge(penalty, copy_X=False).fit(states / spread, outcomes.astype(np.float32))
    return [float(f"{weight:.4g}") for weight in (*model.coef_ / spread, model.intercept_)]


def fit_weights(sets: Sequence[tuple[Labelled, Claims]]) -> Weights:
    replies, pairs = [], []
    for each, claims in sets:
        replies.append((kind_features(claims), kinds := kinds_of(each)))
        if len(named := np.flatnonzero(kinds == NAMES)) > 1 and not claims.asks.yes_or_no:
            labels, (i, j) = np.array(list(each.labels))[named], np.triu_indices(len(named), 1)
            features = {name: value[i, j] for name, value in pair_features(claims, named).items()}
            pairs.append((features, labels[i] == labels[j]))
    return dict(zip((*KINDS, "same"), (*_regress(replies), *_regress(pairs)), strict=True))


def _regress(parts: Sequence[tuple[Mapping[str, Matrix], Indices]]) -> list[dict[str, float]]:
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=1000).fit(
        np.vstack([np.column_stack(list(features.values())) for features, _ in parts]),
        np.concatenate([outcomes for _, outcomes in parts]),
    )
    return [dict(zip(parts[0][0], row, strict=True)) for row in model.coef_.round(3).tolist()]


def main() -> None:
    sets = bot_answers("development")
    questions = sorted({each.question for each in sets})
    folds = [questions.index(each.question) % FOLDS for each in sets]
    read = [as_read(each.answers) for each in sets]
    states = iter(read_states([pair for pairs in read for pair in pairs], lambda states: states))
    examples = [
        example
        for each, fold in zip(sets, folds, strict=True)
        for example in examples_of(each, fold, [next(states) for _ in each.labels])
    ]
    lines = [f'"{name}": {json.dumps(head)}' for name, head in fit_heads(examples).items()]
    HEADS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    heads = [Heads(fit_heads([e for e in examples if e.fold != out])) for out in range(FOLDS)]
    readings = [heads[example.fold].read(example.states) for example in examples]
    claims = claims_of(read, readings, load_encoder(ENCODERS["default"]))
    both = list(zip(sets, claims, strict=True))
    WEIGHTS.write_text(json.dumps(fit_weights(both), indent=2) + "\n", encoding="utf-8")

    weights = [
        fit_weights([one for one, fold in zip(both, folds, strict=True) if fold != out])
        for out in range(FOLDS)
    ]
    real = [at for at, each in enumerate(sets) if each.bot != "written"]
    counts = [group_answers(sets[a].answers.answers, claims[a], weights[folds[a]]) for a in real]
    print_json(score([sets[at] for at in real], counts))


if __name__ == "__main__":
    main()
