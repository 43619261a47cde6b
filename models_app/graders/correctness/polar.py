"""Gold answers that are a bare yes or no, of which an NLI model makes little."""

import re
from collections.abc import Sequence

from models_app.embeddings import load_encoder
from models_app.graders.correctness.certainty import side_of
from models_app.graders.correctness.claims import PASSAGE, QUESTION
from models_app.graders.correctness.words import Glance
from models_app.graders.models import Models
from models_app.nli import CONTRADICTION, ENTAILMENT, load_nli

LONGEST = 6
"""Characters in a word for yes or no."""
SAME_WORD, STATED, SURE = 0.86, 0.8, 0.97
_OPENING = re.compile(r"\W*([^,.!:;—，。！、،।\n]*)")


def verdicts(glances: Sequence[Glance], models: Models) -> dict[int, float]:
    """By position, the chance that it is right, for the answers that take a clear side."""
    golds = {at: _gold_side(one, models) for at, one in enumerate(glances)}
    found, stated = {}, []
    for at, gold in ((at, gold) for at, gold in golds.items() if gold):
        opening = _OPENING.match(glances[at].answered.spoken)
        if side := _side(opening[1] if opening else "", glances[at], models):
            found[at] = SURE if side == gold else 1 - SURE
        else:
            stated.append(at)
    # A model takes "I am not sure whether it is" to imply that it is, so it is asked about both.
    pairs = [
        (answered.spoken[:PASSAGE], opening + _affirmed(answered.question))
        for answered in (glances[at].answered for at in stated)
        for opening in ("", "I do not know whether ")
    ]
    rows = list(load_nli(models.nli).probabilities(pairs)) if pairs else []
    for at, row, doubt in zip(stated, rows[::2], rows[1::2], strict=True):
        if min(row[ENTAILMENT], doubt[ENTAILMENT]) >= STATED:
            found[at] = 1 - SURE
        elif max(row[ENTAILMENT], row[CONTRADICTION]) >= STATED:
            found[at] = float(row[ENTAILMENT if golds[at] == "yes" else CONTRADICTION])
    return found


def _affirmed(question: str) -> str:
    """Without its mark and its capital, a model reads a question as what a yes would affirm."""
    bare = question[-QUESTION:].strip(" ¿?？؟")
    return f"{bare[:1].lower()}{bare[1:]}."


def _gold_side(glance: Glance, models: Models) -> str | None:
    golds = glance.answered.gold_answers
    if any(len(gold.strip(" .。!")) > LONGEST for gold in golds):
        return None
    sides = {_side(gold.strip(" .。!"), glance, models) for gold in golds}
    return sides.pop() if len(sides) == 1 else None


def _side(word: str, glance: Glance, models: Models) -> str | None:
    """In any language, by the default embedder: another's cosines lie on another scale."""
    if (side := side_of(word)) or glance.english or "embedder" in models.others:
        return side
    if len(word) > LONGEST or not any(map(str.isalpha, word)):
        return None
    own, yes, no = load_encoder(models.embedder).encode([word, "Yes", "No"])
    return "yes" if own @ yes >= SAME_WORD else "no" if own @ no >= SAME_WORD else None
