"""Counts the different things that a bot says in each set of answers."""

from collections.abc import Callable, Sequence

from analysis.progress import Progress, silent
from models_app.distinct.claims import as_read, claims_of
from models_app.distinct.grouping import group_answers
from models_app.distinct.linkage import most_central
from models_app.distinct.sets import AnswerSet, Count, check_method
from models_app.distinct.silhouette import silhouette_count
from models_app.distinct.states import read_states
from models_app.distinct.weights import fitted_heads, fitted_weights
from models_app.embeddings import DEFAULT_ENCODER, SMALL_ENCODER, Encoder, load_encoder

ENCODERS = {"default": SMALL_ENCODER, "paper": DEFAULT_ENCODER}
CHUNK_ANSWERS = 512


def count_distinct(
    sets: Sequence[AnswerSet],
    method: str = "default",
    encoder: Encoder | None = None,
    progress: Progress = silent,
) -> list[Count]:
    """One count for each set, in order. Hand over all the sets at once: they share batches."""
    check_method(method)
    total, done = sum(len(each.answers) for each in sets), 0
    counter = _as_published if method == "paper" else _by_claims
    counts: list[Count] = []
    chunk: list[AnswerSet] = []
    size = 0

    def report(*_: object) -> None:
        progress(done, total, "Counting distinct answers")

    for number, each in enumerate(sets, 1):
        chunk.append(each)
        size += len(each.answers)
        if size >= CHUNK_ANSWERS or number == len(sets):
            report()
            counts += counter(chunk, encoder or load_encoder(ENCODERS[method]), report)
            done, chunk, size = done + size, [], 0
    report()
    return counts


def _by_claims(sets: list[AnswerSet], encoder: Encoder, report: Callable[..., None]) -> list[Count]:
    read = [as_read(each) for each in sets]
    readings = read_states([pair for pairs in read for pair in pairs], fitted_heads().read, report)
    return [
        group_answers(each.answers, claims, fitted_weights())
        for each, claims in zip(sets, claims_of(read, readings, encoder, report), strict=True)
    ]


def _as_published(
    sets: list[AnswerSet], encoder: Encoder, report: Callable[..., None]
) -> list[Count]:
    vectors = encoder.encode([a.strip() or "…" for each in sets for a in each.answers], report)
    counts, start = [], 0
    for each in sets:
        own = vectors[start : start + len(each.answers)]
        start += len(own)
        counts.append(Count(*silhouette_count(own), each.answers[most_central(own)]))
        report()
    return counts
