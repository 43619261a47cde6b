"""Whether an answer is backed by its sources, sentence by sentence."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from analysis.errors import advice
from analysis.progress import Progress, silent
from models_app.graders.support.claims import statements
from models_app.graders.support.passages import Passages
from models_app.graders.support.words import wording
from models_app.nli import CONTRADICTION, DEFAULT_NLI, ENTAILMENT, load_nli


@dataclass(frozen=True)
class Sourced:
    answer: str
    sources: Sequence[str]
    question: str = ""


@dataclass(frozen=True)
class Backing:
    text: str
    p_supported: float | None
    """None for a sentence that claims nothing."""
    source: int | None
    """A position in the sources, from 0. None where nothing backs the sentence."""
    passage: str | None
    start: int
    end: int


@dataclass(frozen=True)
class Support:
    p_supported: float | None
    """The chance that the sources back all that it claims. None, with a `reason`, if unread."""
    sentences: list[Backing] = field(default_factory=list)
    reason: str = ""
    share: float = 0.0
    """The share of its claims that is backed."""
    p_contradicted: float = 0.0
    """The chance that the sources deny one of its claims."""
    p_claims: float = 0.0
    """The chance that it claims anything."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def judge_support(
    answers: Sequence[Sourced], model: str = DEFAULT_NLI, progress: Progress = silent
) -> list[Support]:
    results = []
    for sourced in answers:
        try:
            results.append(_judge(sourced, model))
        except ModuleNotFoundError as error:
            results.append(Support(None, reason=advice(error)))
        progress(len(results), len(answers), "Reading the sources")
    return results


def _judge(sourced: Sourced, model: str) -> Support:
    passages, backings, chances, denied = Passages(sourced.sources), [], [], 0.0
    for statement in statements(sourced.answer, sourced.question):
        said, read = statement.sentence, []
        for claim in statement.claims:
            if (copy := passages.copies.get(wording(claim))) is not None:
                read.append((0.99, copy))
            elif not passages.pieces:
                read.append((0.0, 0))
            else:
                chosen = passages.covering(claim, 800) or passages.filled([], [0], 800)
                row = load_nli(model).probabilities([(passages.premise(chosen), claim)])[0]
                read.append((float(row[ENTAILMENT]), chosen[0]))
                denied = max(denied, float(row[CONTRADICTION]))
        p, best = min(read) if read else (None, 0)
        source, passage = passages.quote(best) if p and p >= 0.5 else (None, None)
        backings.append(Backing(said.text, p, source, passage, said.start, said.end))
        chances += [] if p is None else [p]
    share = sum(chances) / max(1, len(chances))
    return Support(min(chances, default=1.0), backings, "", share, denied, float(bool(chances)))
