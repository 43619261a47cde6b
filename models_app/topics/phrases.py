"""The phrases that stand for each node of a taxonomy, and their vectors."""

import hashlib
import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from uuid import uuid4

import numpy as np

from analysis.progress import Progress, silent
from annotation import plain_yaml
from annotation.taxonomy import OTHER, Node, Taxonomy
from models_app.embeddings import Encoder, Vectors

logger = logging.getLogger(__name__)


@cache
def builtin_phrases() -> dict[str, list[str]]:
    """By node id of the default taxonomy, and by theme under `other/`."""
    text = Path(__file__).with_name("phrases.yaml").read_text(encoding="utf-8")
    return dict(plain_yaml.load(text))


def own_phrases(node: Node, taxonomy: Taxonomy) -> list[str]:
    """What the taxonomy itself says about a node."""
    *above, _ = taxonomy.path(node.id)
    name = f"{node.name} ({above[-1].name})" if above else node.name
    is_new_topic = not above and node.id not in (*builtin_phrases(), OTHER)
    spoken = f"Let us talk about {name}." if is_new_topic else ""
    return list(filter(None, [name, spoken, node.description, *node.examples]))


def cached_vectors(encoder: Encoder, texts: Sequence[str], progress: Progress = silent) -> Vectors:
    """Vectors of Sayso's own phrases, kept beside the downloaded models between runs."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    key = hashlib.sha256("\n".join([encoder.name, *texts]).encode()).hexdigest()[:32]
    path = Path(HF_ASSETS_CACHE, "sayso", f"{key}.npy")
    try:
        kept: Vectors = np.load(path)
    except (OSError, ValueError, EOFError):
        pass
    else:
        # The model behind a name or a folder can change.
        fresh = encoder.encode(texts[:1])[0]
        if kept.shape == (len(texts), len(fresh)) and kept[0] @ fresh > 0.999:
            return kept
    vectors = encoder.encode(texts, lambda done, total, _: progress(done, total, "Reading topics"))
    draft = path.with_name(f"{uuid4().hex}.npy")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(draft, vectors)
        draft.replace(path)
    except OSError as error:
        logger.info("The topics' vectors are not kept for the next run: %s", error)
    return vectors
