"""Which encoder reads a turn.

The default is multilingual. On English it is less accurate than the English encoder of the same
size, so that one reads English turns, unless the taxonomy itself is in another language.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from analysis.progress import Progress, part_of, silent
from annotation.taxonomy import Taxonomy, default_taxonomy
from models_app.embeddings import Encoder, load_encoder
from models_app.languages import is_english, which_are_english
from models_app.pretrained import MULTILINGUAL_ENCODER, pinned
from models_app.topics.groups import Groups, make_groups
from models_app.topics.method import ENGLISH_ENCODER
from models_app.topics.nearest import Nearest, Reading
from models_app.topics.shipped import corrected
from models_app.topics.turns import Turn

STAGE = "Classifying topics"


@dataclass(frozen=True)
class Reader:
    taxonomy: Taxonomy
    model: str
    """An encoder's name. Any but the default reads every turn alone, with no shipped head."""

    @property
    def is_default(self) -> bool:
        return pinned(self.model) == pinned(MULTILINGUAL_ENCODER)

    def nearest_for(self, texts: Sequence[str], progress: Progress = silent) -> Nearest:
        """One model that can read all of these."""
        return self._nearest(all(self._in_english(texts)), progress)

    def warm_up(self, turns: Sequence[Turn] = ()) -> None:
        for english in set(self._in_english([turn.dialogue for turn in turns] or [""])):
            self._nearest(english, silent)

    def _nearest(self, english: bool, progress: Progress) -> Nearest:
        encoder = load_encoder(ENGLISH_ENCODER if english and self.is_default else self.model)
        return load_nearest(self.taxonomy, encoder, progress)

    def read(self, turns: Sequence[Turn], progress: Progress = silent) -> Reading:
        if not self.is_default:
            return self._nearest(False, progress).read(turns, progress)
        english = np.array(self._in_english([turn.dialogue for turn in turns]))
        parts, done = [], 0
        for side, rows in enumerate((np.flatnonzero(english), np.flatnonzero(~english))):
            if own := [turns[row] for row in rows.tolist()]:
                model = self._nearest(not side, progress)
                reading = model.read(own, part_of(progress, done, len(own), len(turns), STAGE))
                parts.append((side, rows, corrected(reading) if side else reading))
                done += len(own)

        # The two encoders' vectors cannot be compared, so each has columns of its own.
        features = np.zeros((len(turns), 2, parts[0][2].features.shape[1]), np.float32)
        scores = {node.id: np.zeros(len(turns), np.float32) for node in self.taxonomy.walk()}
        for side, rows, reading in parts:
            features[rows, side] = reading.features
            for node_id, column in reading.log_scores.items():
                scores[node_id][rows] = column
        return Reading(features.reshape(len(turns), -1), scores, [not t.dialogue for t in turns])

    def _in_english(self, texts: Sequence[str]) -> list[bool]:
        default = default_taxonomy()
        own = [node for node in self.taxonomy.walk() if node != default.get(node.id)]
        said = [text for node in own for text in (node.name, node.description, *node.examples)]
        usable = is_english(", ".join(filter(None, said)))
        return which_are_english(texts) if usable else [False] * len(texts)


def load_nearest(taxonomy: Taxonomy, encoder: Encoder, progress: Progress = silent) -> Nearest:
    """The default method with one encoder, ready to read turns. The last two made are kept."""
    kept = _kept(taxonomy, encoder.name)
    if not kept:
        kept.append(make_groups(taxonomy, encoder, progress))
    return Nearest(taxonomy, encoder, kept[0])


@lru_cache(maxsize=2)
def _kept(taxonomy: Taxonomy, encoder: str) -> list[Groups]:
    return []
