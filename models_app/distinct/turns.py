"""What kind of turn a user's message is: a question that stands alone, or something else."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import yaml
from sklearn.linear_model import LogisticRegression

from analysis.progress import Progress, silent
from models_app.distinct import wording
from models_app.distinct.linkage import Matrix
from models_app.embeddings import Encoder, unit

PERSONAL, FACTUAL, FOLLOW_UP, STATEMENT = range(4)
"""In the order of turns.yaml."""
MARKED, BARE, STOPPED = 0.2, 0.55, 0.65
"""The chance of standing alone that a turn needs: with a question mark, with no mark at its end as
in a transcript, and with a full stop as in a request."""

_latest: dict[str, tuple[Encoder, Matrix, LogisticRegression]] = {}
"""The last encoder's regressions. An encoder need not be hashable."""


def stand_alone(turns: Sequence[str], encoder: Encoder, progress: Progress = silent) -> list[bool]:
    """False for "Nice weather", and for "Who directed it?", which differs in each chat."""
    if not turns:
        return []
    texts = [wording.asking_part(turn) or "…" for turn in turns]
    chances = _chances("kind", encoder.encode(texts, progress), encoder)
    marked = np.array(list(map(wording.has_question_mark, texts)))
    chances[marked, STATEMENT] = 0
    needed = np.where(marked, MARKED, [BARE if text[-1].isalnum() else STOPPED for text in texts])
    alone = chances[:, [PERSONAL, FACTUAL]].sum(axis=1) / chances.sum(axis=1)
    return list(map(bool, alone > needed))


def factual(vectors: Matrix, encoder: Encoder) -> Matrix:
    """The chance that each question is about the world, and not about the bot."""
    chances = _chances("kind", vectors, encoder)
    return np.asarray(chances[:, FACTUAL] / chances[:, [PERSONAL, FACTUAL]].sum(axis=1))


def wants(vectors: Matrix, encoder: Encoder) -> Matrix:
    """The chances that each question asks for a person, a time, a place and so on."""
    return _chances("wants", vectors, encoder)


def _chances(of: str, vectors: Matrix, encoder: Encoder) -> Matrix:
    if of not in _latest or _latest[of][0] is not encoder:
        _latest[of] = encoder, *_fitted(of, encoder)
    _, centre, model = _latest[of]
    return np.asarray(model.predict_proba(unit(vectors - centre)))


def _fitted(of: str, encoder: Encoder) -> tuple[Matrix, LogisticRegression]:
    """On this encoder's vectors of the examples, so that any encoder will do."""
    written = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))[of]
    classes = [number for number, texts in enumerate(written.values()) for _ in texts]
    vectors = encoder.encode([text for texts in written.values() for text in texts])
    centre = vectors.mean(axis=0)
    return centre, LogisticRegression(C=30, max_iter=500).fit(unit(vectors - centre), classes)
