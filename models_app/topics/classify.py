"""Turns in, topics out.

>>> [p.subtopic for p in classify([Turn("Will it rain?"), Turn("Set an alarm")])]
['weather/raining', None]
"""

from collections.abc import Sequence

from analysis.progress import Progress, part_of, silent
from annotation.taxonomy import Taxonomy, default_taxonomy
from models_app.embeddings import Encoder
from models_app.nli import load_nli
from models_app.topics import paper
from models_app.topics.head import Head
from models_app.topics.method import DEFAULT_METHOD, Method
from models_app.topics.nearest import decide
from models_app.topics.reader import STAGE, Reader, load_nearest
from models_app.topics.turns import TopicPrediction, Turn

__all__ = ["Method", "TopicPrediction", "Turn", "classify", "load_nearest", "warm_up"]

CHUNK = 512
"""Turns read at once, so that memory stays flat."""


def classify(
    turns: Sequence[Turn],
    taxonomy: Taxonomy | None = None,
    method: Method = DEFAULT_METHOD,
    *,
    encoder: Encoder | None = None,
    head: Head | None = None,
    progress: Progress = silent,
) -> list[TopicPrediction]:
    """A prediction for each turn. `encoder` stands in for the default method's model."""
    if not turns:
        return []
    taxonomy = taxonomy or default_taxonomy()
    predictions: list[TopicPrediction] = []
    if method.name == "paper":
        logits = load_nli(method.model_name).logits
        for turn in turns:
            progress(len(predictions), len(turns), STAGE)
            predictions.append(paper.classify_turn(turn, taxonomy, logits, method.threshold))
        return predictions
    model = (
        load_nearest(taxonomy, encoder, progress)
        if encoder
        else Reader(taxonomy, method.model_name)
    )
    for start in range(0, len(turns), CHUNK):
        chunk = turns[start : start + CHUNK]
        reading = model.read(chunk, part_of(progress, start, len(chunk), len(turns), STAGE))
        predictions += decide(head.apply(reading) if head else reading, taxonomy, method.threshold)
    return predictions


def warm_up(taxonomy: Taxonomy, method: Method, turns: Sequence[Turn] = ()) -> None:
    """Load what `classify` needs for such turns, so that a timing leaves it out."""
    if method.name == "paper":
        load_nli(method.model_name)
    else:
        Reader(taxonomy, method.model_name).warm_up(turns)
