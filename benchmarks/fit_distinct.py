"""Fits the default counter's weights on the development sets, and scores it by leaving out
one question at a time.

python -m benchmarks.fit_distinct
"""

import json
from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from annotation.files.console import print_json
from benchmarks.distinct_sets import Labelled, bot_answers, score
from models_app.distinct.claims import Claims, read_claims
from models_app.distinct.count import ENCODERS
from models_app.distinct.features import evasion_features, pair_features
from models_app.distinct.grouping import WEIGHTS, Weights, group_answers
from models_app.distinct.linkage import Matrix
from models_app.embeddings import load_encoder


def fit(examples: Sequence[tuple[Labelled, Claims]]) -> Weights:
    evasions, pairs = [], []
    for each, claims in examples:
        labels = np.array(list(each.labels))
        evasions.append((evasion_features(claims), labels == "-"))
        if len(kept := np.flatnonzero(labels != "-")) > 1:
            i, j = np.triu_indices(len(kept), 1)
            features = {name: value[i, j] for name, value in pair_features(claims, kept).items()}
            pairs.append((features, labels[kept][i] == labels[kept][j]))
    return {"evasion": _regress(evasions), "same": _regress(pairs)}


def _regress(parts: Sequence[tuple[Mapping[str, Matrix], Matrix]]) -> dict[str, float]:
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=1000).fit(
        np.vstack([np.column_stack(list(features.values())) for features, _ in parts]),
        np.concatenate([outcomes for _, outcomes in parts]),
    )
    return dict(zip(parts[0][0], model.coef_[0].round(3).tolist(), strict=True))


def main() -> None:
    sets = bot_answers("development")
    claims = read_claims([each.answers for each in sets], load_encoder(ENCODERS["default"]))
    examples = list(zip(sets, claims, strict=True))
    WEIGHTS.write_text(json.dumps(fit(examples), indent=2) + "\n", encoding="utf-8")
    without = {
        question: fit([example for example in examples if example[0].question != question])
        for question in {each.question for each in sets}
    }
    counts = [group_answers(s.answers.answers, read, without[s.question]) for s, read in examples]
    print_json(score(sets, counts))


if __name__ == "__main__":
    main()
