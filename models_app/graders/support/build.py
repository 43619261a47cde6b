"""Fits the shipped heads: python -m models_app.graders.support.build DATA_FOLDER

The folder holds mtrag/answers.jsonl and begin/answers.jsonl. Half of each is left for testing.
"""

import json
import random
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.svm import SVC

from analysis.progress import silent
from models_app.graders.softmax import Matrix
from models_app.graders.support import heads
from models_app.graders.support.examples import (
    Example,
    read_examples,
    written_cases,
    written_sentences,
)
from models_app.graders.support.judge import by_models, by_words
from models_app.nli import DEFAULT_NLI
from models_app.sentences import split_plain

WRITTEN_WEIGHT = 0.5
"""Of the model-written cases, against 1 for each kind of label by people. They are too easy to
show what the words add, but alone have other languages."""


def fit_claims(mtrag: Sequence[Example], begin: Sequence[Example]) -> None:
    """A support-vector machine, whose margin is calibrated on patterns that it has not seen."""
    sources = sorted({source for example in mtrag for source in example.sourced.sources})
    said = [one.text for source in sources for one in split_plain(source)]
    facts = random.Random(0).sample([t for t in said if 25 < len(t) < 160 and t[-1] == "."], 300)
    facts += [e.sourced.answer for e in begin if e.supported and len(e.sourced.answer) < 120][:120]
    plain = [*facts, *(case.sourced.answer for case in written_cases())]
    examples = [*written_sentences(facts), *((fact, True, fact) for fact in plain)]
    texts, truth, patterns = zip(*examples, strict=True)
    vectors, machine = heads.sentence_vectors(texts), SVC(C=3, gamma=heads.WIDTH)
    margins = cross_val_predict(
        machine,
        vectors,
        np.array(truth),
        groups=patterns,
        cv=GroupKFold(),
        method="decision_function",
    )
    scale = LogisticRegression().fit(margins[:, None], truth)
    machine.fit(vectors, truth)
    np.savez_compressed(
        heads.CLAIMS,
        examples=machine.support_vectors_.astype(np.float16),
        weights=machine.dual_coef_[0] * scale.coef_[0, 0],
        bias=machine.intercept_ * scale.coef_[0, 0] + scale.intercept_,
    )


class _Read:
    """Examples as the cascade reads them, ready to be scored with any head."""

    def __init__(self, examples: Sequence[Example]) -> None:
        answers = [by_words(example.sourced) for example in examples]
        by_models(answers, DEFAULT_NLI, silent)
        self.rows, self.settled, self.examples = [], [], []
        for example, readings in zip(examples, answers, strict=True):
            claims = [one for one in readings if one.p_claims >= 0.5]
            if rows := [heads.features(part) for one in claims for part in one.for_the_model]:
                self.rows.append(np.array(rows))
                self.settled.append([one.settled for one in claims if not one.for_the_model])
                self.examples.append(example)
        self.supported = np.array([example.supported for example in self.examples])

    def odds(self, head: heads.Head) -> Matrix:
        each = zip(self.rows, self.settled, strict=True)
        return np.asarray(logit([heads.of_answer([*head.of_claims(r), *s]) for r, s in each]))


def _loss(odds: Matrix, truth: NDArray[np.bool_]) -> float:
    return float(np.logaddexp(0, np.where(truth, -odds, odds)).mean())


def fit_head(mtrag: _Read, begin: _Read, written: _Read) -> heads.Head:
    """People labelled whole answers, so the head for claims is fitted through `of_answer`."""
    rows = np.array([each[0] for each in written.rows])
    across = rows[:, 0] == 1
    line = LogisticRegression().fit(rows[across, 3:4], written.supported[across])
    translated = [round(float(line.intercept_[0]), 3), round(float(line.coef_[0, 0]), 3)]
    wholly = np.array([example.row["faithfulness"] == 4 for example in mtrag.examples])

    def loss(values: Matrix) -> float:
        # "3 or more" forgives small faults, so that label has a leniency of its own.
        *weights, leniency = values
        head = heads.Head(weights, translated)
        odds = mtrag.odds(head)
        return float(
            _loss(begin.odds(head), begin.supported)
            + _loss(odds, wholly)
            + _loss(odds + leniency, mtrag.supported)
            + WRITTEN_WEIGHT * _loss(written.odds(head), written.supported)
            + 0.002 * np.square(weights).sum()
        )

    best = minimize(loss, np.zeros(5), method="L-BFGS-B", tol=1e-6)
    return heads.Head(best.x[:-1].round(3).tolist(), translated)


def main(data: Path) -> None:
    mtrag, begin = (read_examples(data, name, held_out=False) for name in ("mtrag", "begin"))
    fit_claims(mtrag, begin)
    head = fit_head(_Read(mtrag), _Read(begin[::2]), _Read(written_cases()))
    heads.WEIGHTS.write_text(json.dumps(asdict(head)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
