"""What the heads are to learn from a labelled set of answers."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from models_app.distinct import wording
from models_app.distinct.examples import EVASION, KINDS, NAMES, NO, UNKNOWN, YES, Labelled
from models_app.distinct.linkage import Matrix
from models_app.distinct.states import OF_REPLY, Pair


@dataclass(frozen=True)
class Lesson:
    """What the heads should make of one window: 1, 0, or NaN where that is not known."""

    pair: Pair
    of_words: Matrix
    of_reply: Matrix


def lessons_of(each: Labelled) -> Iterator[Lesson]:
    """The replies that fit a window, and one again behind filler, so that place tells less."""
    said = [wording.statements(answer) for answer in each.answers.answers]
    rows = list(zip(each.answers.asked, said, each.labels, each.keys, each.kinds, strict=True))
    for question, sentences, label, key, kind in rows:
        if wording.fits(*sentences) and (key or label != UNKNOWN):
            yield _lesson(each, question, sentences, key, kind)
    keys = [key for key in each.keys if key]
    filler = [s for own in said for s in own[1:] if not any(key in s for key in keys)]
    plain = [row for row in rows if len(row[1]) == 1 and row[3]]
    if filler and plain:
        draw = random.Random(" ".join(filler))
        question, sentences, _, key, kind = draw.choice(plain)
        sentences = [*draw.sample(filler, min(len(filler), 2)), *sentences]
        if kind == NAMES and wording.fits(*sentences):
            yield _lesson(each, question, sentences, key, kind)


def _lesson(each: Labelled, question: str, sentences: list[str], key: str, kind: int) -> Lesson:
    reply = " ".join(sentences)
    whole: dict[str, float] = {KINDS[one]: kind == one for one in (YES, NO, EVASION)}
    whole |= {"yes_or_no": each.yes_or_no, "why": each.why}
    whole["agrees"] = kind == YES if kind in (YES, NO) else np.nan
    places, sentence = np.array(wording.words(reply)), wording.sentence_of_words(sentences)
    words = np.zeros(len(places), bool)
    if kind == NAMES and (key := wording.tidy(key)):
        pattern = re.escape(key) if wording.is_unspaced(key[-1]) else rf"(?<!\w){re.escape(key)}"
        for found in re.finditer(pattern, reply, re.I):
            words |= (places[:, 0] < found.end()) & (places[:, 1] > found.start())
    of_words = np.full((len(places), 2), np.nan)
    if words.any() or kind == EVASION:
        of_words[:] = np.column_stack([words, np.isin(sentence, sentence[words])])
    elif kind != NAMES:
        of_words[:] = 0, 1 if len(sentences) == 1 else np.nan
    of_reply = np.array([whole[name] for name in OF_REPLY], float)
    return Lesson((wording.asking_part(question), reply), of_words, of_reply)
